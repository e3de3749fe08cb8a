// Package plural words counts.
package plural

import "fmt"

// Count words a number of things whose plural ends in s: "1 clip", "2 clips".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
