package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Failure is a clip that was left out because its video could not be decoded.
type Failure struct {
	ClipID string
	Source string // the file that was decoded, for people
	Err    error
}

// fail lists a clip, once.
func (r *Result) fail(entry *manifest.Entry, cause error) {
	if !slices.ContainsFunc(r.Failed, func(f Failure) bool { return f.ClipID == entry.ID }) {
		r.Failed = append(r.Failed, Failure{entry.ID, inputs.Origin(entry), cause})
	}
}

// undecodableLines correct the tasks' summaries, which were counted before any decoding.
func (p *packer) undecodableLines() []string {
	if p.undecodable == 0 {
		return nil
	}
	return []string{"Of those, left out for video that cannot be decoded: " + plural.Count(p.undecodable, "request")}
}

func describeFailures(failed []Failure) string {
	lines := []string{"Left out because the video cannot be decoded:"}
	for _, f := range failed {
		lines = append(lines, release.Printable(fmt.Sprintf("  clip %s, from %s: %v", f.ClipID, f.Source, f.Err)))
	}
	return strings.Join(append(lines, "Replace each source with an undamaged copy, then build and pack again."), "\n")
}

// checkNotAllFailed keeps an empty pack from replacing an earlier one.
func (r Result) checkNotAllFailed() error {
	if r.Samples > 0 || len(r.Failed) == 0 {
		return nil
	}
	return fmt.Errorf("there is nothing to pack. %s", describeFailures(r.Failed))
}
