package rating

import (
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
)

func TestWhichDraftsCanBeMerged(t *testing.T) {
	powerOf := func(c *label.Clip) *label.Score { return c.Pairs[0].Scores["P"] }
	for name, c := range map[string]struct {
		change func(*label.Clip)
		want   bool
	}{
		"footage in another folder": {func(c *label.Clip) { c.Video.Footage = "/elsewhere/desk.mp4" }, true},
		"no labels":                 {func(c *label.Clip) { c.Cast, c.Pairs = nil, nil }, true},
		"a score corrected by hand": {func(c *label.Clip) {
			powerOf(c).Value, powerOf(c).Provenance.Status = new(2), label.Changed
		}, true},
		"another score by the model": {func(c *label.Clip) { powerOf(c).Value = new(2) }, false},
		"another prompt":             {func(c *label.Clip) { powerOf(c).Provenance.Prompt = "xyz" }, false},
		"one more score":             {func(c *label.Clip) { c.Pairs[0].Scores["V"] = powerOf(c) }, false},
		"only the cast":              {func(c *label.Clip) { c.Pairs = nil }, false},
		"another span":               {func(c *label.Clip) { c.Video.End /= 2 }, false},
		"another video":              {func(c *label.Clip) { c.Video.File = "door.mp4" }, false},
	} {
		changed := draft()
		c.change(changed)
		if Compatible(*draft(), *changed) != c.want || Compatible(*changed, *draft()) != c.want {
			t.Errorf("%s: want %v both ways", name, c.want)
		}
	}
}
