package publish

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

func (p *publication) withholds(split string) bool { return slices.Contains(p.WithholdGold, split) }

func splitOf(item release.Item) string {
	for _, group := range item.Groups {
		if group.By == "split" {
			return group.Name
		}
	}
	return ""
}

func withoutGold(rel *release.Release, splits []string) ([]release.File, error) {
	var known []string
	for item := range rel.Items() {
		if split := splitOf(item); split != "" && !slices.Contains(known, split) {
			known = append(known, split)
		}
	}
	withholder, can := rel.Benchmark.(release.GoldWithholder)
	if !can || len(known) == 0 {
		return nil, option.Errorf("%s: this release has no splits", optionWithhold)
	}
	for _, split := range splits {
		if !slices.Contains(known, split) {
			return nil, option.Errorf("%s %s: the release has no such split; it has %q", optionWithhold, split, known)
		}
	}
	return withholder.WithoutGold(rel.Files, splits)
}

// checkSameItems fails unless the published release asks what the other does, and has the same
// answers but for those withheld, of which it has none.
func (p *publication) checkSameItems(other *release.Release) error {
	wording := func(item release.Item) string { return fmt.Sprintln(item.ClipID, item.Question, item.Options) }
	type key struct{ task, id string }
	published, answered := map[key]release.Item{}, map[string]bool{}
	for item := range p.release.Items() {
		published[key{item.Task, item.ID}] = item
		if len(p.WithholdGold) > 0 && len(item.Gold) > 0 {
			answered[wording(item)] = true
		}
	}
	count, toldElsewhere := 0, 0
	for item := range other.Items() {
		count++
		ours, withheld := published[key{item.Task, item.ID}], p.withholds(splitOf(item))
		if withheld && len(item.Gold) > 0 && answered[wording(item)] {
			toldElsewhere++
		}
		if withheld {
			item.Gold = nil
		}
		if wording(ours) != wording(item) || !slices.Equal(ours.Gold, item.Gold) {
			return fmt.Errorf("nothing was published, since item %s would read differently in the published folder",
				release.Printable(item.ID))
		}
	}
	if count != len(published) || len(other.Clips) != len(p.release.Clips) {
		return fmt.Errorf("nothing was published, since the folder would have other items or clips than the release")
	}
	if toldElsewhere > 0 {
		p.note("Another split gives the answer to %s that you withhold.", plural.Count(toldElsewhere, "item"))
	}
	return nil
}
