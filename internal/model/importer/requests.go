package importer

import (
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// expected holds the requests of a run, as a pack or the release gives them.
type expected struct {
	run      *prediction.Run
	order    []string                        // of the requests' ids
	requests map[string][]*prediction.Record // one whose items all lack gold may have none
	byItem   map[string]string               // the id of each item's first request
}

func newExpected(run *prediction.Run) *expected {
	return &expected{run: run, requests: map[string][]*prediction.Record{}, byItem: map[string]string{}}
}

func (a *expected) add(id string, records ...*prediction.Record) {
	if _, known := a.requests[id]; !known {
		a.order = append(a.order, id)
	}
	a.requests[id] = append(a.requests[id], records...)
	for _, record := range records {
		if record.Rotation == 0 {
			a.byItem[record.ItemID] = id
		}
	}
}

// find gives the id of the request that an entry answers.
func (a *expected) find(e *entry) (id string, found bool) {
	if id = e.request; id == "" {
		id = a.byItem[e.item]
	}
	_, found = a.requests[id]
	return id, found
}

// expectedRequests gives a run's requests, in all the splits that its replies could be of.
func (im *importer) expectedRequests(r *run) (*expected, error) {
	if im.pack != nil {
		packed := im.packed(r.key.Task.Name)
		if packed == nil || !prediction.SameVariant(packed.Run.Conditions, r.conditions) {
			return newExpected(nil), nil
		}
		a := newExpected(packed.Run)
		for _, record := range packed.Records {
			a.add(record.RequestID, record)
		}
		return a, nil
	}
	c := r.conditions
	plan, err := request.Unbuilt(im.Release, request.Options{
		Task: r.key.Task.Name, Setting: c.Setting, Shuffle: c.Shuffle, Circular: c.Circular,
	})
	if err != nil {
		return nil, err
	}
	plan.Run.Conditions = c
	plan.Run.ClearRequestDetails()
	a := newExpected(plan.Run)
	for i := range plan.Len() {
		a.add(plan.ID(i), plan.Records(i)...)
	}
	return a, nil
}

// chooseSplit gives the key of the split that was evaluated. It infers one other than the task's default only if
// the replies cover most of it, since a trial of a few items often lies in one split by chance.
func (im *importer) chooseSplit(r *run, a *expected, replies map[string]*entry) (*gold.Key, string, error) {
	split := a.run.Split
	if im.Split != nil {
		split = *im.Split
	} else if im.pack == nil {
		split = inferSplit(r.key, a, replies)
		if split != "" {
			im.note("Assumed the split %s, which has all the replies to task %s; %s \"\" selects all splits.",
				split, r.key.Task.Name, option.Split)
		}
	}
	if split == "" {
		return r.key, "", nil
	}
	key, err := gold.KeyOf(im.Release, r.key.Task, split)
	return key, split, err
}

func inferSplit(key *gold.Key, a *expected, replies map[string]*entry) (best string) {
	answered := set{}
	for id := range replies {
		for _, record := range a.requests[id] {
			answered[record.ItemID] = true
		}
	}
	splits, sizes, hits := set{}, map[string]int{}, map[string]int{}
	for _, item := range key.Items {
		for _, split := range key.SplitsOf(item) {
			if splits[split] = true; a.byItem[item.ID] != "" {
				sizes[split]++
			}
			if answered[item.ID] {
				hits[split]++
			}
		}
	}
	if usual := key.Task.Split; usual != "" && hits[usual] == len(answered) {
		return usual
	}
	for _, split := range splits.sorted() {
		isLikely := len(splits) > 1 && hits[split] == len(answered) && 2*hits[split] > sizes[split]
		if isLikely && (best == "" || sizes[split] < sizes[best]) {
			best = split
		}
	}
	return best
}
