package score

import (
	"fmt"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A conflictFinder finds runs of one task that were graded by different versions of its release, so that
// the same replies would get different scores. It is safe for concurrent use.
type conflictFinder struct {
	mu       sync.Mutex
	tasks    []*taskGold
	conflict error
}

type taskGold struct {
	first *prediction.Run
	file  string
	items map[string]itemGold
}

type itemGold struct {
	file    string
	version stat.Version
	groups  []metric.Group // nil for another toolkit's line
}

func (b *conflictFinder) add(run *Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.tasks, func(t *taskGold) bool { return SameTask(t.first, run.Run) })
	if i < 0 {
		i = len(b.tasks)
		b.tasks = append(b.tasks, &taskGold{first: run.Run, file: run.Name, items: map[string]itemGold{}})
	}
	if file, what := b.tasks[i].add(run); what != "" && b.conflict == nil {
		b.conflict = fmt.Errorf("%s and %s were graded by different versions of task %s (%s); "+
			"use %s to grade both by one release", min(file, run.Name), max(file, run.Name), run.Task.Name, what,
			releaseOption)
	}
}

// add says what differs between a run and an earlier one, if anything does.
func (t *taskGold) add(run *Run) (file, what string) {
	if !slices.Equal(t.first.Task.Metrics, run.Task.Metrics) {
		return t.file, "their metrics differ"
	}
	for _, item := range run.Items {
		now := itemGold{file: run.Name, version: item.Version}
		if !run.FromOtherTool() {
			now.groups = item.Groups
		}
		was, known := t.items[item.ID]
		a, b := was.version[questionHash], now.version[questionHash]
		switch {
		case !known:
			t.items[item.ID] = now
		case a != b && a != 0 && b != 0: // another question, which no comparison pairs
		case was.version[goldHash] != now.version[goldHash]:
			return was.file, "item " + release.Printable(item.ID) + " has a different answer"
		case was.groups != nil && now.groups != nil && !metric.SameGroups(was.groups, now.groups):
			return was.file, "item " + release.Printable(item.ID) + " is in other groups"
		}
	}
	return "", ""
}
