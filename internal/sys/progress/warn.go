package progress

import (
	"fmt"
	"io"
)

// Warn writes each warning on a line of its own.
func Warn(w io.Writer, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "benchcut: warning:", warning)
	}
}
