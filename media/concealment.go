package media

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// A decoder with several threads can hand a frame on before it has patched it up and marked it as corrupt, so
// ffmpeg may not fail. The decoder does always log the patching, at level info. That level goes to a report file:
// on standard error, its lines would run into the errors, and would quote the source's metadata.

const reportFile = "report.log"

// errConcealed says that the decoder patched some frame up. It may be one that ffmpeg only probed or read ahead.
var errConcealed = errors.New("the decoder concealed errors")

var concealing = regexp.MustCompile(`concealing \d+ DC, \d+ AC, \d+ MV errors`)

// reporting has ffmpeg write a report in the command's folder.
func (c command) reporting() command {
	c.env = append(os.Environ(), "FFREPORT=file="+reportFile+":level=32")
	return c
}

// checkReport gives errConcealed unless the report in dir rules it out. A wrapper that drops the environment
// leaves no report.
func checkReport(dir string) error {
	report, err := os.ReadFile(filepath.Join(dir, reportFile))
	if err != nil || concealing.Match(report) {
		return errConcealed
	}
	return nil
}
