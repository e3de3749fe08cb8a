package rating

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
)

// The options that messages name.
const (
	RaterOption   option.Name = "rater"
	ratersOption  option.Name = "raters"
	perClipOption option.Name = "per-clip"
	blindOption   option.Name = "blind"
	seedOption    option.Name = "seed"
)

// A Plan says who rates which clips, and which are shown with no draft. All raters have the same.
type Plan struct {
	Seed    uint64   `json:"seed"`
	Blind   float64  `json:"blind"` // a share of the clips
	Raters  []string `json:"raters,omitempty"`
	PerClip int      `json:"per_clip,omitempty"`
}

// Check checks that a rater can follow the plan. It also normalizes the names, so that all raters
// have the same plan however they typed it.
func (p *Plan) Check(rater string) error {
	names := make([]string, len(p.Raters))
	for i, name := range p.Raters {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
	slices.Sort(names)
	p.Raters = names
	switch n := len(names); {
	case !(p.Blind >= 0 && p.Blind <= 1):
		return option.Errorf("%s is %v, expected a share from 0 to 1", blindOption, p.Blind)
	case (n == 0) != (p.PerClip == 0):
		return option.Errorf("to split the work, give both %s and %s", ratersOption, perClipOption)
	case n == 0:
		return nil
	case p.PerClip < 1 || p.PerClip > n:
		return option.Errorf("%s is %d, expected 1 to %d, the number of names in %s",
			perClipOption, p.PerClip, n, ratersOption)
	case names[0] == "" || len(slices.Compact(slices.Clone(names))) < n:
		return option.Errorf("%s must name each rater once", ratersOption)
	case !slices.Contains(names, strings.ToLower(rater)):
		return option.Errorf("%s is %q, who is not among %s", RaterOption, rater, ratersOption)
	}
	return nil
}

// String gives the plan as the options that make it.
func (p Plan) String() string {
	text := fmt.Sprintf("%s %v %s %d", blindOption, p.Blind, seedOption, p.Seed)
	if p.PerClip > 0 {
		text += fmt.Sprintf(" %s %s %s %d", ratersOption, strings.Join(p.Raters, ","), perClipOption, p.PerClip)
	}
	return text
}
