// Package plural formats counts and lists.
package plural

import (
	"fmt"
	"strings"
)

// Count formats a number of things whose plural ends in s: "1 clip", "2 clips".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// List joins at most limit names, and counts the rest: "a, b and 3 more".
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
