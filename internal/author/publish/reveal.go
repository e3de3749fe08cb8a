package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// withheldLine matches what the card's template says.
var withheldLine = regexp.MustCompile(`(?m)^The answers of these splits are withheld: (.*)\.\r?$`)

// checkRevealsNothing refuses to add answers that the folder's earlier publication withheld. The
// folder itself is the record, so that a fresh clone of it is guarded too.
func (p *publication) checkRevealsNothing() error {
	for _, split := range p.RevealGold {
		if p.withholds(split) {
			return option.Errorf("%s and %s both name %s; give one", optionWithhold, optionReveal, split)
		}
	}
	revealed := p.answered(withheldIn(p.target))
	for split, items := range p.revealedByItems() {
		if p.withholds(split) {
			return fmt.Errorf("nothing was published: %s withholds the answer of %s, which has left the split %s "+
				"and would gain it; move it back, or publish into a new folder",
				p.Dir, listOf(items), release.Printable(split))
		}
		revealed = append(revealed, split)
	}
	err := p.checkRevealIntended(p.target, revealed)
	// A folder is uploaded with all that is below it.
	for dir := filepath.Dir(p.target); err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		err = p.checkRevealIntended(dir, p.answered(withheldIn(dir)))
	}
	return err
}

// checkRevealIntended refuses to give dir the answers of splits that the author has not chosen to reveal.
func (p *publication) checkRevealIntended(dir string, revealed []string) error {
	splits := release.Printable(strings.Join(p.unlessRevealed(revealed), ","))
	if splits == "" {
		return nil
	}
	return option.Errorf("nothing was published: %s withholds answers of %s, and this would add them; "+
		"give %s %s to withhold them, or %s %s to publish them",
		dir, splits, optionWithhold, splits, optionReveal, splits)
}

// withheldListPath names a file beside a folder that lists its withheld splits, for when its own files have
// been removed or replaced.
func withheldListPath(dir string) string {
	return filepath.Join(filepath.Dir(dir), ".benchcut-withheld-"+filepath.Base(dir))
}

// withheldIn lists the splits that a folder's withheld list or card names. The card also serves a clone.
func withheldIn(dir string) []string {
	note, _ := os.ReadFile(withheldListPath(dir))        // there is none where nothing is withheld
	card, _ := os.ReadFile(filepath.Join(dir, cardName)) // the author may have moved it
	splits := strings.Split(string(note), "\n")
	if found := withheldLine.FindSubmatch(card); found != nil {
		splits = append(splits, strings.Split(strings.ReplaceAll(string(found[1]), `\`, ""), ", ")...)
	}
	return splits
}

// unlessRevealed sorts some splits, and leaves out those that the author has chosen to reveal.
func (p *publication) unlessRevealed(splits []string) []string {
	splits = slices.Compact(slices.Sorted(slices.Values(splits)))
	return slices.DeleteFunc(splits, func(s string) bool { return s == "" || slices.Contains(p.RevealGold, s) })
}

// recordWithheld keeps a split in the list until it is revealed, also through a publication that lacks it.
func (p *publication) recordWithheld(before []string) error {
	if splits := p.unlessRevealed(slices.Concat(before, p.WithholdGold)); len(splits) > 0 {
		return atomicfile.WriteBytes(withheldListPath(p.target), []byte(strings.Join(splits, "\n")))
	}
	if err := os.Remove(withheldListPath(p.target)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// answered keeps those of some splits that this publication has, and does not withhold.
func (p *publication) answered(splits []string) []string {
	known := splitsOf(p.release)
	return slices.DeleteFunc(splits, func(s string) bool { return p.withholds(s) || !slices.Contains(known, s) })
}

// revealedByItems follows each item, so that a split's new name or an item's move hides nothing. It
// gives the ids that would gain an answer, by the split that withheld them.
func (p *publication) revealedByItems() map[string][]string {
	earlier, err := benchmarks.Open(p.Dir, release.Options{})
	if err != nil {
		return nil
	}
	answered := map[string]bool{}
	unanswered := map[string]string{} // each item's split, by its id and by its question
	for item := range earlier.Items() {
		if len(item.Gold) > 0 {
			answered[item.Group("split")] = true
		} else {
			split := item.Group("split")
			unanswered[item.Task+"\n"+item.ID], unanswered[questionKey(item)] = split, split
		}
	}
	// Another split may have given the same answer all along.
	for item := range earlier.Items() {
		if len(item.Gold) > 0 {
			delete(unanswered, questionKey(item))
		}
	}
	revealed := map[string][]string{}
	for item := range p.release.Items() {
		split := cmp.Or(unanswered[item.Task+"\n"+item.ID], unanswered[questionKey(item)])
		if split != "" && !answered[split] && len(item.Gold) > 0 {
			revealed[split] = append(revealed[split], item.ID)
		}
	}
	return revealed
}
