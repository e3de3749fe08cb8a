package verify

import (
	"fmt"
	"io"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// ownLock is what a build is verified against when no other lock is given.
const ownLock = "the build's own lock"

// A Verdict is what a clip turned out to be.
type Verdict string

// The verdicts.
const (
	Identical Verdict = "identical" // the same bytes
	Same      Verdict = "same"      // another encoding of the same moments
	Shifted   Verdict = "shifted"
	Different Verdict = "different"
	Damaged   Verdict = "damaged" // a file is not what the build wrote, or read in place
	Missing   Verdict = "missing"
)

var verdicts = []Verdict{Identical, Same, Shifted, Different, Damaged, Missing}

// A Report has a verdict for each clip that the lock in question says was built.
type Report struct {
	Passed    bool            `json:"passed"` // every clip is identical or the same
	Counts    map[Verdict]int `json:"counts"`
	Clips     []Clip          `json:"clips"`
	Unchecked []Unchecked     `json:"unchecked"`

	against string
}

// A Clip is the verdict on one clip.
type Clip struct {
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict"`
	// Shift is positive where ours starts later, and nil where the clips were not aligned.
	Shift  *release.Seconds `json:"shift_sec"`
	Weak   bool             `json:"weak"` // the content does not allow a sure verdict
	Reason string           `json:"reason,omitempty"`
	Files  []BadFile        `json:"files,omitempty"`
	// Source is what is wrong with a source that is read in place: it is missing, altered or unreadable.
	Source string `json:"source,omitempty"`
}

// A BadFile is a file that is not as the build's own lock records it.
type BadFile struct {
	Path    string `json:"path"`
	Problem string `json:"problem"` // missing, truncated, altered or unreadable
}

// Unchecked is a clip with nothing to compare it with.
type Unchecked struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

func (c Clip) passes() bool { return c.Verdict == Identical || c.Verdict == Same }

// Print writes a line for each clip of which there is something to say, and a summary.
func (r *Report) Print(w io.Writer) {
	weak := 0
	for _, c := range r.Clips {
		if c.Reason == "" {
			continue
		}
		label := string(c.Verdict)
		if c.Weak {
			label += " (weak)"
			weak++
		}
		fmt.Fprintf(w, "%-16s %s: %s\n", label, progress.Plain(c.ID), progress.Plain(c.Reason))
	}
	var counts []string
	for _, verdict := range verdicts {
		if r.Counts[verdict] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", r.Counts[verdict], verdict))
		}
	}
	summary := "No clip was built"
	if len(r.Clips) > 0 {
		clips := plural.Count(len(r.Clips), "clip")
		summary = fmt.Sprintf("%s against %s: %s", clips, r.against, strings.Join(counts, ", "))
	}
	if weak > 0 {
		summary += fmt.Sprintf(" (%d weak)", weak)
	}
	if len(r.Unchecked) > 0 {
		where := ""
		if r.against != ownLock {
			where = " in the other lock"
		}
		summary += fmt.Sprintf("; %d not built%s, so not checked", len(r.Unchecked), where)
	}
	fmt.Fprintln(w, summary+".")
}
