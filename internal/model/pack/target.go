package pack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/release"
)

// markedExample matches a prompt's example of a reply, such as ###C### or ###[1,0],[2,1]###.
var markedExample = regexp.MustCompile(`###([\w\-−+,.…\[\] ]{1,200})###`)

// target formats the gold answer as the prompt asks, so that a model which learns it is scored as correct.
func target(r *request.Request) (string, error) {
	if len(r.Records) < r.Records[0].Slots {
		return "", errNoGold
	}
	var values []string
	for _, record := range r.Records {
		if len(record.Gold) == 0 {
			return "", errNoGold
		}
		values = append(values, strings.Join(record.Gold, ","))
	}
	if r.Plan.Run.Task.Answer.Kind == release.Open {
		return r.Records[0].Gold[0], nil
	}

	var example string // the prompt's last, since a transcript comes before its closing instruction
	for _, part := range r.Parts {
		if found := markedExample.FindAllStringSubmatch(part.Text, -1); found != nil {
			example = found[len(found)-1][1]
		}
	}
	text := strings.Join(values, ",")
	if lists := max(1, strings.Count(example, "[")); len(values) > 1 && len(values)%lists == 0 {
		var rows []string
		for row := range slices.Chunk(values, len(values)/lists) {
			rows = append(rows, "["+strings.Join(row, ",")+"]")
		}
		text = strings.Join(rows, ",")
	}
	if example != "" {
		text = "###" + text + "###"
	}
	for _, record := range r.Records {
		again := *record
		if again.Answer(chat.Reply{Text: text}); !slices.Equal(slices.Sorted(slices.Values(again.Pred)),
			slices.Sorted(slices.Values(record.Gold))) {
			return "", fmt.Errorf("the training target %s would not be scored as correct; "+
				"check the item's gold answer with `benchcut validate`", text)
		}
	}
	return text, nil
}
