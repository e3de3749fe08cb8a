package prediction

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// AsidePath names the file that keeps the replies which a predictions file no longer needs, such as
// those to a question that was edited. Its lines are a predictions file's, and an item may have several.
func AsidePath(predictions string) string { return predictions + ".aside" }

// ReadAside reads the replies that were set aside from a predictions file, if there are any.
func ReadAside(predictions string) ([]*Record, error) {
	path := AsidePath(predictions)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r := newReader(path, nil)
	r.keepLines, r.repeats = true, true
	file, err := r.read()
	if err != nil {
		return nil, fmt.Errorf("%w\nThis file holds replies to earlier requests. Fix it, or move it away", err)
	}
	var all []*Record
	for _, set := range file.Sets {
		all = append(all, set.Records...)
	}
	return all, nil
}
