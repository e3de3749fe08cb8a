package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// A run is what a report keeps of a score.Run, whose records would fill the memory in a large
// study.
type run struct {
	*prediction.Run
	file    string
	order   [2]int // its file's place among the files, and its own in that file
	metrics []measure
	covered *score.Coverage
	kinds   []string // of the groups that its items are in
	columns []column
	// figures has an entry for each metric and column. It is nil where the run has no unit.
	figures    map[cellKey]*figure
	items      int
	counts     score.Counts
	byItem     stat.Sample // for pairing its items with another run's
	grading    score.Grading
	provenance provenance
	splits     []string // of its items
	askable    string   // see askableItems
	condition  *condition

	judge       string // whose verdicts the task's own judged metrics count
	awaitsJudge bool   // those metrics have no figure yet
	reading     *score.Reading

	confusion *confusion // of ratings
	answers   string     // for the page, packed
	shown     *shown
	// full is kept for the largest run of each condition, on whose items the baselines are given.
	full *score.Run
}

type cellKey struct{ metric, judge, column string }

// ErrWithheld says that the only replies are to questions whose gold is withheld.
var ErrWithheld = errors.New("there is nothing to report, since the gold for all the answers is withheld; " +
	"`benchcut score` can write them as a submission")

const noReleaseWarning = "predictions whose build cannot be found are graded by the gold in their own lines, " +
	"which may be out of date; give %s to grade them by a release"

func (r *Report) load(ctx context.Context, paths []string) error {
	batches := slices.Collect(slices.Chunk(paths, 1))
	if r.opts.Score.Gold != "" {
		batches = [][]string{paths} // the files of a batch make one run together
	}
	l := &loader{Report: r, replyBytes: pageReplyBytes / len(paths), largest: map[string]*run{}}
	runs, warnings := make([][]*run, len(batches)), make([][]string, len(batches))
	var anyWithheld atomic.Bool
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, batch := range batches {
		group.Go(func() error {
			read, err := r.reader.Read(ctx, batch...)
			for j, full := range read {
				if len(full.Items) > 0 {
					runs[i] = append(runs[i], l.summarize(ctx, full, [2]int{i, j}))
				} else if r.reader.Subset == nil {
					warning := fmt.Sprintf("%s has no scored item of task %s, and is left out",
						full.Name, full.Task.Name)
					warnings[i] = append(warnings[i], warning)
				}
				if full.Withheld() > 0 {
					anyWithheld.Store(true)
				}
				if full.Key == nil && !full.FromOtherTool() {
					warnings[i] = append(warnings[i], fmt.Sprintf(noReleaseWarning, option.Name("release")))
				}
				warnings[i] = append(warnings[i], full.Warnings...)
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), r.reader.Conflict()); err != nil {
		return err
	}
	r.runs, r.Warnings = slices.Concat(runs...), distinct(slices.Concat(warnings...), strings.Clone)
	if len(r.runs) == 0 && anyWithheld.Load() && r.reader.Subset == nil {
		return ErrWithheld
	}
	if len(r.runs) == 0 {
		return errors.New("there is nothing to report: " + strings.Join(r.Warnings, "; "))
	}
	return nil
}

// A loader summarizes runs, from several goroutines.
type loader struct {
	*Report
	shown      memo.Map[shownKey, *shown]
	replyBytes int // of one run, on the page

	mu      sync.Mutex
	largest map[string]*run
}

func (l *loader) summarize(ctx context.Context, full *score.Run, order [2]int) *run {
	r := &run{
		Run: full.Run, file: full.Name, order: order, metrics: measuresOf(full), covered: full.Covered,
		items: len(full.Items), figures: map[cellKey]*figure{},
		counts: full.Count(), grading: full.Grading, provenance: provenanceOf(full), reading: full.Reading,
	}
	if judges := full.Judges(); len(judges) > 0 {
		r.judge = judges[0]
	}
	for _, it := range full.Items {
		r.awaitsJudge = r.awaitsJudge || it.HasRubric && r.judge == ""
		for _, group := range it.Groups {
			r.kinds = appendNew(r.kinds, group.By)
			if group.By == gold.BySplit {
				r.splits = appendNew(r.splits, group.Name)
			}
		}
	}
	r.askable = r.askableItems()

	selections := selectionsOf(full, l.opts.By)
	for _, s := range selections {
		r.columns = append(r.columns, s.column)
		for _, m := range r.metrics {
			if !r.awaitsJudge || !m.lacksJudge() { // or the groups that need no judge would pass for the task
				r.figures[m.cell(s.key)] = scoreOf(m, s.items, totalOf(full, m.Metric, s, l.reader.Subset))
			}
		}
	}
	// The headline's outcomes serve, and save memory, only if they are one for each item and depend on no other.
	first := r.metrics[0]
	if f := r.figures[first.cell(allItems)]; f != nil && f.n == r.items && first.Pool == release.Mean &&
		!metric.IsCorpus(first.Metric) {
		r.byItem = f.outcomes
	} else {
		r.byItem = full.ItemSample()
	}
	if l.format.Name == HTML.Name {
		r.confusion = confusionOf(full)
		var err error
		if r.shown, err = l.shownOf(ctx, full); err != nil {
			full.Warnings = append(full.Warnings, err.Error())
		}
		r.answers = packAnswers(full, selections, r.shown, l.replyBytes)
	}
	l.keepIfLargest(r, full)
	return r
}

func (l *loader) keepIfLargest(r *run, full *score.Run) {
	key := fmt.Sprint([]any{
		r.Benchmark, r.Title, r.Task.Name, r.Split, r.Setting, variationsOf(r.Run), r.Stills, r.Wording, r.Inputs,
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.largest[key]; old != nil {
		if !r.isLarger(old) {
			return
		}
		old.full = nil
	}
	r.full, l.largest[key] = full, r
}

func (r *run) pairing(other *run) score.Pairing {
	return score.PairingOf(r.Run, other.Run, r.byItem, other.byItem)
}

// isLarger is a strict order, so that the choice does not depend on which file was read first.
func (r *run) isLarger(other *run) bool {
	return r.items > other.items || r.items == other.items && slices.Compare(r.order[:], other.order[:]) < 0
}
