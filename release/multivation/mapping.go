package multivation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

func mappingName(dataset string) string { return "mappings/" + dataset + "_mapping.json" }

// A storyMapping is described by schemas/multivation-mapping.schema.json.
type storyMapping struct {
	Dataset   string                   `json:"dataset"`
	StoryID   records.ID               `json:"source_story_id"`
	Overrides map[string]string        `json:"text_overrides"` // by passage.number
	Formats   map[string]contextFormat `json:"question_context_format"`

	Split    string       `json:"source_split"` // SSID's
	ImageIDs []records.ID `json:"image_ids"`

	Numbers []int `json:"source_image_numbers"` // StoryReasoning's; once read, in the story's order
	Orders  []int `json:"benchmark_image_orders"`

	pos release.Position
}

// A contextFormat says how a point's text is put together.
type contextFormat struct {
	Prefix     string   `json:"prefix"`
	Separators []string `json:"separators"`
	Suffix     string   `json:"suffix"`
	Sources    []string `json:"text_sources"`
	Positions  []int    `json:"included_positions"` // among the point's images; StoryReasoning's
}

// A passage is the text of one image, as its own dataset has it.
type passage struct {
	number int // SSID's image_order, or StoryReasoning's image number
	text   string
}

func (r *reader) readMappings(file records.File, dataset string) map[string]*storyMapping {
	mappings := map[string]*storyMapping{}
	whole, err := file.JSON()
	if err != nil {
		r.report(records.Finding(err))
		return nil
	}
	schema := records.OwnSchema("multivation-mapping.schema.json")
	for record, err := range whole.Elements() {
		o := &storyMapping{pos: record.Pos}
		switch {
		case err != nil:
			r.report(records.Finding(err))
		case !r.decode(record, schema, o):
		case o.Dataset != dataset:
			r.report(o.pos.Errorf(records.RuleBadValue, "dataset", "found %q, expected %q in this file",
				o.Dataset, dataset))
		case len(o.Numbers) != len(o.Orders):
			r.report(o.pos.Errorf(records.RuleBadValue, "benchmark_image_orders",
				"found %d, expected one for each of the %d source_image_numbers", len(o.Orders), len(o.Numbers)))
		default:
			order := map[int]int{}
			for i, number := range o.Numbers {
				order[number] = o.Orders[i]
			}
			slices.SortStableFunc(o.Numbers, func(a, b int) int { return cmp.Compare(order[a], order[b]) })
			mappings[record.Key] = o
		}
	}
	return mappings
}

// images are the names of the story's images, in its order.
func (o *storyMapping) images() (names []string) {
	if o.Dataset == ssid {
		for _, id := range o.ImageIDs {
			names = append(names, string(id)+".jpg")
		}
		return names
	}
	for _, number := range o.Numbers {
		names = append(names, fmt.Sprintf("%s_image_%d.jpg", o.StoryID, number))
	}
	return names
}

// context puts a point's text together from the passages of all the story's images.
func (o *storyMapping) context(p *point, passages []passage) string {
	format, places := o.Formats[p.id], p.images
	if o.Dataset == storyReasoning {
		places = nil
		for _, n := range format.Positions {
			places = append(places, p.images[n])
		}
	}
	var text strings.Builder
	text.WriteString(format.Prefix)
	for i, place := range places {
		if i > 0 {
			text.WriteString(at(format.Separators, i-1, " "))
		}
		override, overridden := o.Overrides[strconv.Itoa(passages[place].number)]
		if overridden && at(format.Sources, i, "benchmark") == "benchmark" {
			text.WriteString(override)
		} else {
			text.WriteString(passages[place].text)
		}
	}
	return text.String() + format.Suffix
}

func at(list []string, i int, beyond string) string {
	if i < len(list) {
		return list[i]
	}
	return beyond
}
