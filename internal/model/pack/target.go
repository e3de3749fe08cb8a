package pack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/release"
)

// markedExample matches a prompt's example of a reply, such as ###C### or ###[1,0],[2,1]###.
var markedExample = regexp.MustCompile(`###([\w\-−+,.…\[\] ]{1,200})###`)

// target formats the gold answer as the prompt asks, so that a model which learns it is scored as correct.
func target(r *request.Request) (string, error) {
	lacksGold := func(record *prediction.Record) bool { return len(record.Gold) == 0 }
	if len(r.Records) < r.Records[0].Slots || slices.ContainsFunc(r.Records, lacksGold) {
		return "", errNoGold
	}
	var example string // the prompt's last, since a transcript comes before its closing instruction
	for _, part := range r.Parts {
		if found := markedExample.FindAllStringSubmatch(part.Text, -1); found != nil {
			example = found[len(found)-1][1]
		}
	}
	if kind := r.Records[0].Form().Kind; kind != release.Letters && kind != release.Rating {
		return freeTarget(r.Records[0], example != "" && kind != release.Caption)
	}

	var values []string
	for _, record := range r.Records {
		values = append(values, written(record, record.Gold))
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
		text = marked(text)
	}
	for _, record := range r.Records {
		if !readsAs(record, text, record.Gold) {
			return "", fmt.Errorf("the training target %s would not be scored as correct; "+
				"check the item's gold answer with `benchcut validate`", text)
		}
	}
	return text, nil
}

// freeTarget writes the first right answer that is read back as it is. Published gold has a few that no reply could
// match, such as a span that ends before it starts, and those must not stop a pack.
func freeTarget(record *prediction.Record, mark bool) (string, error) {
	for _, answer := range rightAnswers(record) {
		text := written(record, answer)
		if mark {
			text = marked(text)
		}
		if readsAs(record, text, answer) {
			return text, nil
		}
	}
	return "", errNoGold
}

func marked(text string) string { return "###" + text + "###" }

func readsAs(record *prediction.Record, text string, answer []string) bool {
	again := *record
	again.Answer(chat.Reply{Text: text})
	return again.Pred != nil && record.Form().Show(again.Pred) == record.Form().Show(answer)
}
