package rating

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// A Writer is a ratings file that one session has to itself, and adds each change to.
type Writer struct {
	*File
	journal *runner.Journal // nil after a write that failed, until the next
	closed  bool
}

// Open starts the file at path, or resumes it if it holds the same work.
func Open(path string, header Header) (*Writer, error) {
	journal, err := runner.OpenJournal(path, nil)
	if err != nil {
		return nil, err
	}
	w := &Writer{journal: journal}
	header.Format, header.Labels.Format = Format, label.Format
	w.File, err = Read(path)
	switch {
	case err != nil:
		err = fmt.Errorf("%w\nThe file is left as it is. Fix it, or give %s a new one", err, option.Out)
	case w.Format == 0:
		w.Header, err = header, w.add(header)
	default:
		err = w.checkSameWork(header)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) checkSameWork(h Header) error {
	switch {
	case w.Rater != h.Rater:
		return option.Errorf("%s holds the work of %s; give each rater their own %s",
			w.Path, records.Quote(w.Rater), option.Out)
	case w.Adjudicates != h.Adjudicates:
		return option.Errorf("%s cannot hold both ratings and an adjudication; give %s a new file", w.Path, option.Out)
	case w.Labels.Kind != h.Labels.Kind || !reflect.DeepEqual(w.Labels.Rubric, h.Labels.Rubric):
		return option.Errorf("%s was started with another pipeline or rubric; give %s a new file", w.Path, option.Out)
	case w.Plan.String() != h.Plan.String():
		return option.Errorf("%s was started with %s; give the same options to resume it", w.Path, w.Plan)
	}
	return nil
}

// Restart makes those of the clips whose stored draft no longer fits start again. Their answers stay
// in the file, and count until the person gives another.
func (w *Writer) Restart(ids []string, fits func(draft label.Clip) bool) (notes []string) {
	for _, id := range ids {
		if work := w.Clips[id]; work != nil && !fits(work.Draft) {
			delete(w.Clips, id)
			notes = append(notes, fmt.Sprintf("clip %s has changed since you started it, so it starts again",
				records.Quote(id)))
		}
	}
	return notes
}

// ErrBadAnswer is wrapped by the error for an answer that the file cannot hold.
var ErrBadAnswer = errors.New("the answer is not valid")

// Save returns once a change is on disk. The change's draft is stored only if it starts the clip.
func (w *Writer) Save(change Change) error {
	if err := w.checkAnswers(change); err != nil {
		return fmt.Errorf("%w: %w", ErrBadAnswer, err)
	}
	if w.Clips[change.Clip] != nil {
		change.Draft, change.Blind = nil, false
	}
	if err := w.add(change); err != nil {
		return err
	}
	w.apply(change)
	return nil
}

// add returns once the line is on disk. Opening the journal anew after a failure cuts off
// whatever part of a line a full disk took.
func (w *Writer) add(line any) (err error) {
	if w.closed {
		return os.ErrClosed
	}
	if w.journal == nil {
		if w.journal, err = runner.OpenJournal(w.Path, nil); err != nil {
			return err
		}
	}
	if err = cmp.Or(w.journal.Add(line), w.journal.Sync()); err != nil {
		_ = w.journal.Close() // it would only repeat the error
		w.journal = nil
	}
	return err
}

// Close frees the file for other sessions.
func (w *Writer) Close() error {
	if w.closed = true; w.journal == nil {
		return nil
	}
	return w.journal.Close()
}
