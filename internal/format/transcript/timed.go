package transcript

import (
	"bytes"
	"fmt"
	"strings"
)

// Timed turns what VTT wrote into a caption line per line, each followed by its start and end in
// seconds.
func Timed(vtt []byte) ([]byte, error) {
	cues, err := splitCues(string(vtt))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, c := range cues {
		fmt.Fprintf(&text, "%s (%.2f-%.2f s)\n", plain(strings.Join(c.rows, " ")), c.start.Seconds(), c.end.Seconds())
	}
	return text.Bytes(), nil
}
