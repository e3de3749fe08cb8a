package gold

import (
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
)

// QuestionChanged is the reason for leaving out an item whose reply was to another version of it.
const QuestionChanged = "question_changed"

// Regrade grades a set's replies by this key. A reply counts only for the exact question that it answered, even if
// that has another id in this release. retired are replies to earlier versions of the release, which are used
// where the set has none. The result's coverage is that of Stamp, and also counts the items whose question has
// changed.
func (k *Key) Regrade(set *prediction.Set, retired []*prediction.Record) (*prediction.Set, Changes) {
	g := &regrading{Key: k, runs: map[*prediction.Run]*prediction.Run{}, taken: map[prediction.Key]bool{}}
	g.run = *set.Run
	k.FillRun(&g.run)

	unused := g.assign(g.assign(set.Records, g.byID), g.byQuestion)
	reassigned := maps.Clone(g.taken) // the ids of unused replies that other questions now have
	g.assign(g.assign(retired, g.scored(g.byID)), g.scored(g.byQuestion))

	for _, record := range unused {
		item, exists := k.Item(record.ItemID)
		switch {
		case record.Rotation > 0:
		case !exists || reassigned[record.Key()]:
			g.changes.Removed++
		default:
			if g.changes.Edited++; len(item.Gold) > 0 && !g.taken[record.Key()] {
				g.run.Coverage.LeftOut[QuestionChanged]++
			}
		}
	}
	regraded := *set
	regraded.Run, regraded.Records = &g.run, g.records
	return &regraded, g.changes
}

type regrading struct {
	*Key
	run     prediction.Run
	runs    map[*prediction.Run]*prediction.Run // the regraded run of each that the lines have
	records []*prediction.Record
	taken   map[prediction.Key]bool
	changes Changes

	byDigest map[string][]int // made when it is first needed
}

// A finder gives the index of the item that a record answers.
type finder func(*prediction.Record) (index int, found bool)

// scored finds only items that have gold. A reply is also retired when its item loses that, and must
// not come back until the gold does.
func (g *regrading) scored(find finder) finder {
	return func(record *prediction.Record) (int, bool) {
		index, found := find(record)
		return index, found && len(g.Items[index].Gold) > 0
	}
}

// assign grades each record as the item that find gives it, and returns those for which it has none.
func (g *regrading) assign(records []*prediction.Record, find finder) (unused []*prediction.Record) {
	for _, was := range records {
		index, found := find(was)
		if !found {
			unused = append(unused, was)
			continue
		}
		if g.runs[was.Run] == nil {
			run := g.run
			run.Version = was.Run.Version
			g.runs[was.Run] = &run
		}
		now := *was
		now.Run = g.runs[was.Run]
		g.Describe(&now, g.Items[index])
		if was.Labels != nil && was.Options == now.Options { // they are what the model saw
			now.Labels, now.Texts = was.Labels, was.Texts
		}
		// An item's type can be corrected, and its options can gain labels.
		readsOtherwise := now.Form() != was.Form() || !slices.Equal(now.Labels, was.Labels)
		if now.Form().Kind != was.Form().Kind || readsOtherwise && was.Raw != "" && !was.Run.FromOtherTool() {
			now.Reread()
		}
		g.changes.Compare(was, &now)
		g.taken[now.Key()], g.records = true, append(g.records, &now)
	}
	return unused
}

func (g *regrading) isFree(index int, record *prediction.Record) bool {
	return !g.taken[prediction.Key{ItemID: g.Items[index].ID, Rotation: record.Rotation}]
}

func (g *regrading) byID(record *prediction.Record) (int, bool) {
	index, found := g.indexes[record.ItemID]
	return index, found && g.isFree(index, record) && record.IsReplyTo(g.Items[index], g.questions[index])
}

func (g *regrading) byQuestion(record *prediction.Record) (int, bool) {
	if g.byDigest == nil {
		g.byDigest = map[string][]int{}
		for index, digest := range g.questions {
			g.byDigest[digest] = append(g.byDigest[digest], index)
		}
	}
	for _, index := range g.byDigest[record.Sources.Question] {
		if g.isFree(index, record) && len(g.Items[index].Options) == record.Options {
			return index, true
		}
	}
	return 0, false
}
