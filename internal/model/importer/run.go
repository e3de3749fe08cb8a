package importer

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
)

// A run is the replies to one task under one set of conditions.
type run struct {
	key        *gold.Key // of all splits
	conditions prediction.Conditions
	entries    []*entry

	// answer sets the rest.
	stored             *prediction.Run
	records            []*prediction.Record
	failures           []prediction.Failure
	failed, unanswered int // items whose request failed, and those with a request that has no entry
}

func (r *run) isReordered() bool { return r.conditions.Shuffle != nil || r.conditions.Circular }

// answer makes a run's records and failures, in the order that eval asks.
func (im *importer) answer(r *run) error {
	a, err := im.expectedRequests(r)
	if err != nil {
		return err
	}
	replies, err := im.join(r, a)
	if err != nil || len(replies) == 0 {
		return err
	}
	key, split, err := im.chooseSplit(r, a, replies)
	if err != nil {
		return err
	}
	if key.Task.Answer.Kind != a.run.Task.Answer.Kind {
		return fmt.Errorf("task %s has a different answer type in %s than in the release; name the pack's own release",
			key.Task.Name, im.Gold)
	}
	outside := func(record *prediction.Record) bool {
		_, inRelease := r.key.Item(record.ItemID)
		_, inSplit := key.Item(record.ItemID)
		return inRelease && !inSplit
	}
	var answered []*prediction.Record
	var failed []string
	unanswered, failedItems := set{}, set{}
	for _, id := range a.order {
		records, e := slices.DeleteFunc(a.requests[id], outside), replies[id]
		switch {
		case e == nil:
			for _, record := range records {
				unanswered[record.ItemID] = true
			}
		case len(records) == 0:
			im.skipped.add(otherSplit, e)
		case e.cause != "":
			failed = append(failed, id)
			for _, record := range records {
				failedItems[record.ItemID] = true
			}
		case e.submitted != nil:
			records[0].Answered, records[0].Pred = true, e.answer
			answered = append(answered, records[0])
		default:
			prediction.AnswerAll(records, e.reply)
			answered = append(answered, records...)
		}
		a.requests[id] = records
	}
	r.failed, r.unanswered = len(failedItems), len(unanswered)
	im.grade(r, key, split, &prediction.Set{Run: a.run, Records: answered}, replies)
	for _, id := range failed {
		r.failures = append(r.failures, failureOf(r.stored, replies[id], a.requests[id]))
	}
	return nil
}

// join gives each request its reply. A reply wins over an earlier or later failure of the same request.
func (im *importer) join(r *run, a *expected) (map[string]*entry, error) {
	replies := map[string]*entry{}
	for _, e := range r.entries {
		id, found := a.find(e)
		_, inRelease := r.key.Item(e.item)
		switch earlier := replies[id]; {
		case !found && im.pack != nil:
			im.skipped.add(notInPack, e)
		case !found && !inRelease:
			im.skipped.add(unknownID, e)
		case len(a.requests[id]) == 0:
			im.skipped.add(noGold, e)
		case im.pack == nil && r.isReordered() && r.key.HasPinnedOptions(a.requests[id][0].ItemID):
			im.skipped.add(unknownOrder, e)
		case earlier == nil || earlier.cause != "":
			replies[id] = e
		case e.cause != "" || e.repeats(earlier):
		case e.item != earlier.item && e.item != "" && earlier.item != "":
			return nil, fmt.Errorf("%s: %s and %s (%s) have different replies, but the setting %s asks them in one "+
				"request; give each the whole reply, or choose another %s",
				e.pos, e.name(), earlier.name(), earlier.pos, r.conditions.Setting, config.Setting)
		default:
			return nil, fmt.Errorf("%s: %s has another reply at %s; keep one, or import two runs into two files",
				e.pos, e.name(), earlier.pos)
		}
	}
	return replies, nil
}

// grade grades the answered records by the release, which may be newer than their pack.
func (im *importer) grade(r *run, key *gold.Key, split string, answered *prediction.Set, replies map[string]*entry) {
	graded, _ := key.Regrade(answered, nil)
	r.stored, r.records = graded.Run, graded.Records
	r.stored.Model, r.stored.Split, r.stored.Imported = im.Model, split, true
	// What the pack's build could not ask is not unanswered.
	if stated := answered.Run.Coverage; stated != nil && split == answered.Run.Split {
		r.stored.Coverage.AddUnbuilt(stated)
	}
	kept := map[string]int{} // by request
	for _, record := range r.records {
		record.Run = r.stored
		kept[record.RequestID]++
	}
	named := set{}
	for _, record := range answered.Records {
		id := record.RequestID
		if kept[id]--; kept[id] < 0 && !named[id] {
			named[id] = true
			im.skipped.add(changed, replies[id])
		}
	}
}

func failureOf(run *prediction.Run, e *entry, records []*prediction.Record) prediction.Failure {
	failure := prediction.Failure{
		RequestID: records[0].RequestID, Run: run.Identity(), Digest: records[0].Digest,
		Cause: e.cause, Message: e.message, Raw: e.reply.Text, Reasoning: e.reply.Reasoning, Usage: e.reply.Usage,
	}
	for _, record := range records {
		if len(record.Gold) > 0 {
			failure.ItemIDs = append(failure.ItemIDs, record.ItemID)
		}
	}
	return failure
}
