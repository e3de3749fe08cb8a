// Package importer converts replies that another program collected to predictions.
//
// Each line of the input becomes an entry. Entries are assigned to runs, and within a run to the
// requests that eval would have made, whose records they answer.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Result says what was imported.
type Result struct {
	Runs     []Counts
	Notes    []string // what was chosen for the caller
	Warnings []string // what was left out, and why

	out      string
	replaced bool
}

// Counts are of the items of one task under one set of conditions.
type Counts struct {
	Task, Setting, Split string
	Variations           []string // such as "shuffle-1"

	Items      int // that have a reply
	Unparsed   int // of those; they count as wrong
	Failed     int // whose request failed; they are not scored
	Unanswered int // the rest of those that could be asked
}

type importer struct {
	Options
	Result
	keys    []*gold.Key       // of all splits, for each task that replies may be of
	pack    []*prediction.Set // of Gold
	runs    []*run
	skipped skipped
}

// Files imports the replies in some files, and writes their predictions.
func Files(ctx context.Context, paths []string, opts Options) (*Result, error) {
	im := &importer{Options: opts, skipped: skipped{}}
	if err := im.prepare(paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		entries, err := im.read(ctx, path)
		if err == nil {
			err = im.assign(entries)
		}
		if err != nil {
			return nil, err
		}
		if entries == nil { // as a batch's file of errors may be
			im.warn("%s holds no reply", path)
		}
	}
	var lines []*prediction.Record
	var failures []prediction.Failure
	for _, r := range im.runs {
		if err := im.answer(r); err != nil {
			return nil, err
		}
		if len(r.records)+len(r.failures) > 0 {
			im.count(r)
		}
		lines, failures = append(lines, r.records...), append(failures, r.failures...)
	}
	im.Warnings = append(im.skipped.messages(im.Release.OtherFilesAdvice()), im.Warnings...)
	if len(lines) == 0 {
		return nil, fmt.Errorf("nothing was imported from %s for the release in %s:\n  %s",
			strings.Join(paths, ", "), im.Release.Root, strings.Join(im.Warnings, "\n  "))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := im.write(lines, failures); err != nil {
		return nil, err
	}
	return &im.Result, nil
}

// prepare checks the call, and reads what replies are matched with.
func (im *importer) prepare(paths []string) error {
	switch {
	case len(paths) == 0:
		return option.Errorf("name a file of replies")
	case im.Release == nil || strings.TrimSpace(im.Model) == "" || im.Out == "":
		return option.Errorf("%s, %s and %s are needed", releaseOption, option.Model, option.Out)
	case len(im.Release.Tasks()) == 0:
		return fmt.Errorf("%s has clips but no questions; name a benchmark's release", im.Release.Root)
	}
	if err := im.Release.CheckAnswers(); err != nil {
		return err
	}
	if err := im.checkNotAnInput(paths); err != nil {
		return err
	}
	tasks := im.Release.Tasks()
	if im.Task != "" {
		task, err := gold.FindTask(im.Release, im.Task)
		if err != nil {
			return err
		}
		im.Task, tasks = task.Name, []release.Task{task}
	}
	var unusable error // such a task must not stop the import of another
	for _, task := range tasks {
		if key, err := gold.KeyOf(im.Release, task, ""); err == nil {
			im.keys = append(im.keys, key)
		} else if unusable = err; !errors.As(err, new(*option.Error)) {
			im.warn("task %s cannot be imported: %v", task.Name, err)
		}
	}
	if im.keys == nil {
		return unusable
	}
	return im.readPack()
}

func (im *importer) readPack() error {
	if im.Gold == "" {
		return nil
	}
	var err error
	switch im.pack, err = prediction.ReadGold(im.Gold); {
	case err != nil:
		return fmt.Errorf("%s takes a pack's gold.jsonl: %w", goldOption, err)
	case len(im.pack) == 0 || im.pack[0].Records[0].Answered:
		return option.Errorf("%s takes a pack's gold.jsonl, and %s is not one", goldOption, im.Gold)
	case !im.pack[0].Records[0].HasQuestionDigest():
		im.warn("%s does not record its questions, so changes to them cannot be detected", im.Gold)
	}
	return nil
}

// key is nil for a task that is not imported.
func (im *importer) key(task string) *gold.Key {
	if i := slices.IndexFunc(im.keys, func(k *gold.Key) bool { return k.Task.Name == task }); i >= 0 {
		return im.keys[i]
	}
	return nil
}

func (r *Result) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// count counts items, though a circular run has several records for each.
func (im *importer) count(r *run) {
	answered, unparsed, served := set{}, set{}, set{}
	for _, record := range r.records {
		answered[record.ItemID] = true
		if record.Pred == nil {
			unparsed[record.ItemID] = true
		}
		if record.ServedBy != "" {
			served[record.ServedBy] = true
		}
	}
	c := Counts{
		Task: r.stored.Task.Name, Setting: r.stored.Setting, Split: r.stored.Split, Variations: r.stored.Variations(),
		Items: len(answered), Unparsed: len(unparsed), Failed: r.failed, Unanswered: r.unanswered,
	}
	im.Runs = append(im.Runs, c)

	task := r.stored.Task.Name
	if len(r.failures) > 0 {
		first := r.failures[0]
		im.warn("task %s: %s failed, and will not be scored; the first is %s: %s", task,
			plural.Count(len(r.failures), "request"), release.Printable(first.RequestID),
			release.Printable(first.Message))
	}
	if c.Items > 1 && !slices.ContainsFunc(r.records, func(rec *prediction.Record) bool { return rec.Pred != nil }) {
		im.warn("task %s: no reply could be read as an answer; check %s and %s, and that a reply is the model's text",
			task, option.Task, config.Setting)
	}
	if len(served) > 1 {
		im.warn("task %s: the replies come from several models (%s), and all are imported as %s", task,
			release.Printable(strings.Join(served.sorted(), ", ")), im.Model)
	}
}

// Print writes a line for each run, and where they went.
func (r *Result) Print(w io.Writer) error {
	var text strings.Builder
	for _, c := range r.Runs {
		name := []string{"task " + c.Task, "setting " + c.Setting}
		if c.Split != "" {
			name = append(name, "split "+c.Split)
		}
		fmt.Fprintf(&text, "%s: %s imported (%d unparsed), %d failed, %d unanswered\n",
			release.Printable(strings.Join(append(name, c.Variations...), ", ")),
			plural.Count(c.Items, "item"), c.Unparsed, c.Failed, c.Unanswered)
	}
	verb := "Wrote"
	if r.replaced {
		verb = "Replaced"
	}
	_, err := fmt.Fprintf(w, "%s%s %s\n", &text, verb, r.out)
	return err
}
