package records

import (
	"encoding/json"
	"fmt"
)

// An ID is a JSON string, or the digits of a number: files differ in which they write.
type ID string

// UnmarshalJSON reads anything but an array or an object. null is the empty ID.
func (id *ID) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(id))
	case '[', '{':
		return fmt.Errorf("found %.40s, expected text or a number", data)
	}
	*id = ID(data)
	return nil
}
