package annotate

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A deal says who rates which clips. Clips that are added later change nothing for the earlier ones.
type deal struct {
	Person
	plan    rating.Plan
	batches [][]string
	turns   map[string]int
	blind   map[string]bool
	own     *rating.File   // nil before the rater's first session
	others  []*rating.File // those of the team that are in the same folder
}

// newDeal deals out the clips ids of a set.
func newDeal(p Person, plan rating.Plan, set *label.Set, ids []string) *deal {
	d := &deal{Person: p, plan: plan}
	d.findRatings(set.Kind)
	// The drafts know the batches, unless they were written by hand or made anew since raters began.
	d.batches = set.History.Batches
	if dealt := d.dealtBefore(ids); !startsWith(d.batches, dealt) {
		d.batches = dealt
	}
	if len(d.batches) == 0 {
		d.batches = [][]string{ids}
	}
	d.turns, d.blind = assign(plan, d.batches, ids)
	return d
}

// findRatings passes over files that cannot be read. If the rater's own is one, opening it says why.
func (d *deal) findRatings(kind label.Kind) {
	ofThisPlan := func(path string) *rating.File {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !rating.IsFile(path) {
			return nil
		}
		f, err := rating.Read(path)
		if err != nil || f.Adjudicates || f.Labels.Kind != kind || f.Plan.String() != d.plan.String() {
			return nil
		}
		return f
	}
	d.own = ofThisPlan(d.Out)
	entries, _ := os.ReadDir(filepath.Dir(d.Out)) // a first session makes the folder
	for _, entry := range entries {
		if entry.Name() == filepath.Base(d.Out) || filepath.Ext(entry.Name()) != filepath.Ext(d.Out) {
			continue
		}
		switch f := ofThisPlan(filepath.Join(filepath.Dir(d.Out), entry.Name())); {
		case f == nil:
		case strings.EqualFold(f.Rater, d.Name):
			d.others = nil // the folder holds another round too, such as a pilot, which must not count
			return
		default:
			d.others = append(d.others, f)
		}
	}
}

// dealtBefore gives the batches of the rater's last session or, failing that, of another rater's.
// Batches that have none of ids are about other work.
func (d *deal) dealtBefore(ids []string) [][]string {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	for _, f := range d.files() {
		var batches [][]string
		if data, err := os.ReadFile(beside(f.Path, "dealt")); err == nil && json.Unmarshal(data, &batches) == nil &&
			slices.ContainsFunc(slices.Concat(batches...), func(id string) bool { return wanted[id] }) {
			return batches
		}
	}
	return nil
}

func (d *deal) files() []*rating.File {
	if d.own == nil {
		return d.others
	}
	return append([]*rating.File{d.own}, d.others...)
}

// record keeps the batches for later sessions.
func (d *deal) record() error {
	data, err := json.Marshal(d.batches)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(beside(d.Out, "dealt"), data)
}

func startsWith(batches, first [][]string) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return len(batches) >= len(first) && slices.EqualFunc(batches[:len(first)], first, same)
}

// hand lists the rater's clips among ids. After those come any that the rater has begun and that
// have left the drafts, to which they are added again.
func (d *deal) hand(ids []string, drafts map[string]label.Clip) (mine []string) {
	files, me := d.files(), strings.ToLower(d.Name)
	for _, id := range ids {
		var begun []string
		for _, f := range files {
			if name := strings.ToLower(f.Rater); f.Clips[id] != nil && !slices.Contains(begun, name) {
				begun = append(begun, name)
			}
		}
		if d.plan.PerClip == 0 || slices.Contains(ratersOf(d.plan, d.turns[id], begun), me) {
			mine = append(mine, id)
		}
	}
	if d.own == nil {
		return mine
	}
	for _, id := range slices.Sorted(maps.Keys(d.own.Clips)) {
		draft, entry := d.own.Clips[id].Draft, d.Build.Lock.Clip(id)
		if _, listed := drafts[id]; !listed && isOf(entry, draft.Video) {
			drafts[id], mine = draft, append(mine, id)
		}
	}
	return mine
}

// followOthers puts back the draft that another rater has answered, where the clip was drafted again
// since. Their answers could not be merged otherwise.
func (d *deal) followOthers(drafts map[string]label.Clip) {
	for _, f := range d.others {
		for id, work := range f.Clips {
			if current, listed := drafts[id]; listed && len(work.Answers) > 0 && !rating.IsUndrafted(work.Draft) &&
				isOf(d.Build.Lock.Clip(id), work.Draft.Video) && !rating.Compatible(current, work.Draft) {
				drafts[id] = work.Draft
			}
		}
	}
}

// hadDrafts reports whether the rater's earlier sessions had drafts.
func (d *deal) hadDrafts() bool {
	return d.own != nil && slices.ContainsFunc(slices.Collect(maps.Values(d.own.Clips)), func(work *rating.Work) bool {
		return !rating.IsUndrafted(work.Draft)
	})
}

// ratersOf gives a clip's raters: those who have begun it, and then those whose turn it is.
func ratersOf(plan rating.Plan, turn int, begun []string) []string {
	raters, seats := slices.Clone(begun), len(plan.Raters)
	for i := 0; i < seats && len(raters) < plan.PerClip; i++ {
		if name := plan.Raters[(i+seats-turn%seats)%seats]; !slices.Contains(raters, name) {
			raters = append(raters, name)
		}
	}
	return raters
}

// assign numbers the clips batch by batch, each in an order that the seed decides. The first of a
// batch are blind, so that every rater gets their share of those. One of ids that is in no batch
// goes by its own lot, since raters cannot know which others came with it.
func assign(plan rating.Plan, batches [][]string, ids []string) (turns map[string]int, blind map[string]bool) {
	lots := map[string]string{}
	for _, id := range append(slices.Concat(batches...), ids...) {
		lot := sha256.Sum256(fmt.Append(nil, plan.Seed, " ", id))
		lots[id] = string(lot[:])
	}
	byLot := func(a, b string) int { return strings.Compare(lots[a], lots[b]) }
	blindOf := func(clips int) int { return int(math.Round(plan.Blind * float64(clips))) }
	turns, blind = map[string]int{}, map[string]bool{}
	before := 0
	for _, batch := range batches {
		for i, id := range slices.SortedFunc(slices.Values(batch), byLot) {
			turns[id], blind[id] = before+i, i < blindOf(before+len(batch))-blindOf(before)
		}
		before += len(batch)
	}
	for _, id := range ids {
		if _, dealt := turns[id]; !dealt {
			lot := []byte(lots[id])
			turns[id] = int(binary.BigEndian.Uint16(lot[4:]))
			blind[id] = float64(binary.BigEndian.Uint32(lot)) < plan.Blind*(1<<32)
		}
	}
	return turns, blind
}
