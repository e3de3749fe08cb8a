package choice

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// Submitted reads a submission's JSON value: an option's position from 0, or null for no answer.
func Submitted(value []byte, options int) (letters []string, err error) {
	if string(value) == "null" {
		return nil, nil
	}
	at, isNumber := WholeNumber(strings.Trim(string(value), `"`))
	if !isNumber || at < 0 || at >= options {
		return nil, fmt.Errorf("found %s, expected an option's position from 0 to %d, or null for no answer",
			release.Printable(cmp.Or(fmt.Sprintf("%.40s", value), "nothing")), options-1)
	}
	return []string{release.Letter(at)}, nil
}
