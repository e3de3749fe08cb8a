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

// An assignment says who rates which clips. Clips that are added later change nothing for the earlier ones.
type assignment struct {
	Person
	plan    rating.Plan
	batches [][]string
	turns   map[string]int
	blind   map[string]bool
	own     *rating.File   // nil before the rater's first session
	others  []*rating.File // those of the team that are in the same folder
}

// newAssignment assigns the clips of a set that ids names.
func newAssignment(p Person, plan rating.Plan, set *label.Set, ids []string) *assignment {
	a := &assignment{Person: p, plan: plan}
	a.findRatings(set.Kind)
	for _, f := range a.files() {
		f.AssumeFootage(set)
	}
	// The drafts know the batches, unless they were written by hand or made anew since raters began.
	a.batches = set.History.Batches
	if earlier := a.earlierBatches(ids); !startsWith(a.batches, earlier) {
		a.batches = earlier
	}
	if len(a.batches) == 0 {
		a.batches = [][]string{ids}
	}
	a.turns, a.blind = assign(plan, a.batches, ids)
	return a
}

// findRatings skips files that cannot be read. If the rater's own is one, opening it says why.
func (a *assignment) findRatings(kind label.Kind) {
	ofThisPlan := func(path string) *rating.File {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !rating.IsFile(path) {
			return nil
		}
		f, err := rating.Read(path)
		if err != nil || f.Adjudicates || f.Labels.Kind != kind || f.Plan.String() != a.plan.String() {
			return nil
		}
		return f
	}
	a.own = ofThisPlan(a.Out)
	entries, _ := os.ReadDir(filepath.Dir(a.Out)) // a first session makes the folder
	for _, entry := range entries {
		if entry.Name() == filepath.Base(a.Out) || filepath.Ext(entry.Name()) != filepath.Ext(a.Out) {
			continue
		}
		switch f := ofThisPlan(filepath.Join(filepath.Dir(a.Out), entry.Name())); {
		case f == nil:
		case strings.EqualFold(f.Rater, a.Name):
			a.others = nil // the folder holds another round too, such as a pilot, which must not count
			return
		default:
			a.others = append(a.others, f)
		}
	}
}

// earlierBatches gives the batches of the rater's last session or, failing that, of another rater's.
// Batches that have none of ids are about other work.
func (a *assignment) earlierBatches(ids []string) [][]string {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	for _, f := range a.files() {
		var batches [][]string
		if data, err := os.ReadFile(beside(f.Path, "dealt")); err == nil && json.Unmarshal(data, &batches) == nil &&
			slices.ContainsFunc(slices.Concat(batches...), func(id string) bool { return wanted[id] }) {
			return batches
		}
	}
	return nil
}

func (a *assignment) files() []*rating.File {
	if a.own == nil {
		return a.others
	}
	return append([]*rating.File{a.own}, a.others...)
}

// record keeps the batches for later sessions.
func (a *assignment) record() error {
	data, err := json.Marshal(a.batches)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(beside(a.Out, "dealt"), data)
}

func startsWith(batches, first [][]string) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return len(batches) >= len(first) && slices.EqualFunc(batches[:len(first)], first, same)
}

// clipsOfRater lists the rater's clips among ids. After those come any that the rater has begun and that
// have left the drafts, to which they are added again.
func (a *assignment) clipsOfRater(ids []string, drafts map[string]label.Clip) (mine []string) {
	files, me := a.files(), strings.ToLower(a.Name)
	for _, id := range ids {
		var begun []string
		for _, f := range files {
			if name := strings.ToLower(f.Rater); f.Clips[id] != nil && !slices.Contains(begun, name) {
				begun = append(begun, name)
			}
		}
		if a.plan.PerClip == 0 || slices.Contains(ratersOf(a.plan, a.turns[id], begun), me) {
			mine = append(mine, id)
		}
	}
	if a.own == nil {
		return mine
	}
	for _, id := range slices.Sorted(maps.Keys(a.own.Clips)) {
		draft, entry := a.own.Clips[id].Draft, a.Build.Lock.Clip(id)
		if _, listed := drafts[id]; !listed && matchesBuild(entry, draft.Video) {
			drafts[id], mine = draft, append(mine, id)
		}
	}
	return mine
}

// useOthersDrafts puts back the draft that another rater has answered, where the clip was drafted again
// since. Their answers could not be merged otherwise.
func (a *assignment) useOthersDrafts(drafts map[string]label.Clip) {
	for _, f := range a.others {
		for id, work := range f.Clips {
			if current, listed := drafts[id]; listed && work.HasAnswers() && !rating.IsUndrafted(work.Draft) &&
				matchesBuild(a.Build.Lock.Clip(id), work.Draft.Video) && !rating.Compatible(current, work.Draft) {
				drafts[id] = work.Draft
			}
		}
	}
}

// hadDrafts reports whether the rater's earlier sessions had drafts.
func (a *assignment) hadDrafts() bool {
	return a.own != nil && slices.ContainsFunc(slices.Collect(maps.Values(a.own.Clips)), func(work *rating.Work) bool {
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
// goes by its own hash, since raters cannot know which others came with it.
func assign(plan rating.Plan, batches [][]string, ids []string) (turns map[string]int, blind map[string]bool) {
	hashes := map[string]string{}
	for _, id := range append(slices.Concat(batches...), ids...) {
		hash := sha256.Sum256(fmt.Append(nil, plan.Seed, " ", id))
		hashes[id] = string(hash[:])
	}
	byHash := func(a, b string) int { return strings.Compare(hashes[a], hashes[b]) }
	blindOf := func(clips int) int { return int(math.Round(plan.Blind * float64(clips))) }
	turns, blind = map[string]int{}, map[string]bool{}
	before := 0
	for _, batch := range batches {
		for i, id := range slices.SortedFunc(slices.Values(batch), byHash) {
			turns[id], blind[id] = before+i, i < blindOf(before+len(batch))-blindOf(before)
		}
		before += len(batch)
	}
	for _, id := range ids {
		if _, assigned := turns[id]; !assigned {
			hash := []byte(hashes[id])
			turns[id] = int(binary.BigEndian.Uint16(hash[4:]))
			blind[id] = float64(binary.BigEndian.Uint32(hash)) < plan.Blind*(1<<32)
		}
	}
	return turns, blind
}
