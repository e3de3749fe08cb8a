package transcript

import "strings"

// LinesOf gives the lines of what VTT wrote.
func LinesOf(vtt []byte) ([]Line, error) {
	cues, err := splitCues(string(vtt))
	lines := make([]Line, len(cues))
	for i, c := range cues {
		lines[i] = Line{c.start, c.end, plain(strings.Join(c.rows, " "))}
	}
	return lines, err
}
