package release

import (
	"encoding/json"
	"strings"
)

// LabelTexts gives each of the clip's labels as text: a string as it is, any other value as its
// JSON, and a list as one text for each member. A null has none.
func (c *Clip) LabelTexts() map[string][]string {
	var labels map[string]json.RawMessage
	if json.Unmarshal(c.Labels, &labels) != nil {
		return nil
	}
	texts := make(map[string][]string, len(labels))
	for name, value := range labels {
		var members []json.RawMessage
		if !strings.HasPrefix(string(value), "[") || json.Unmarshal(value, &members) != nil {
			members = []json.RawMessage{value}
		}
		for _, member := range members {
			var text string
			if json.Unmarshal(member, &text) != nil {
				text = string(member)
			}
			if string(member) != "null" {
				texts[name] = append(texts[name], text)
			}
		}
	}
	return texts
}
