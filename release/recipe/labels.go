package recipe

import (
	"bytes"
	"encoding/json"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A labelSet joins the labels that several records give one clip. Where they differ, the label
// becomes a list of its values, and then it is a list in every clip, so that a pack's column has
// one type. Labels are kept as JSON, which takes a tenth of the memory of jq's values.
type labelSet struct {
	later   map[*release.Clip][]json.RawMessage // of the records after a clip's first
	lists   map[string]bool                     // the labels that are a list somewhere
	singles map[string]bool                     // those that are something else somewhere
}

func (s *labelSet) add(clip *release.Clip, labels map[string]any) {
	if s.later == nil {
		s.later, s.lists, s.singles = map[*release.Clip][]json.RawMessage{}, map[string]bool{}, map[string]bool{}
	}
	given := make(map[string]any, len(labels))
	for name, value := range labels {
		if _, isList := value.([]any); isList {
			s.lists[name], given[name] = true, value
		} else if value != nil {
			s.singles[name], given[name] = true, value
		}
	}
	if len(given) == 0 {
		return
	}
	encoded := bytes.Clone(encode(given)) // without the spare room of the encoder's buffer
	if clip.Labels == nil {
		clip.Labels = encoded
	} else if !bytes.Equal(clip.Labels, encoded) {
		s.later[clip] = append(s.later[clip], encoded)
	}
}

func (s *labelSet) finish(clips []*release.Clip) {
	for clip, later := range s.later {
		clip.Labels = s.join(append([]json.RawMessage{clip.Labels}, later...))
	}
	mixed := false
	for name := range s.lists {
		mixed = mixed || s.singles[name]
	}
	for _, clip := range clips {
		if mixed && clip.Labels != nil {
			clip.Labels = s.join([]json.RawMessage{clip.Labels})
		}
	}
}

// join merges objects of labels, and drops the values that an earlier object gave.
func (s *labelSet) join(objects []json.RawMessage) json.RawMessage {
	values := map[string][]any{}
	firstIn := map[[2]string]int{} // by label and value, the object that first has it
	for i, object := range objects {
		parsed, _ := records.Record{Data: object}.Value() // encode wrote it
		labels, _ := parsed.(map[string]any)
		for name, label := range labels {
			if values[name] == nil {
				values[name] = []any{}
			}
			for _, value := range listOf(label) {
				key := [2]string{name, string(encode(value))}
				if first, seen := firstIn[key]; !seen || first == i {
					firstIn[key], values[name] = i, append(values[name], value)
				}
			}
		}
	}
	joined := make(map[string]any, len(values))
	for name, list := range values {
		if len(list) == 1 && !s.lists[name] {
			joined[name] = list[0]
		} else {
			joined[name], s.lists[name] = list, true
		}
	}
	return bytes.Clone(encode(joined))
}
