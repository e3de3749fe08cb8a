package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// jobsOf makes 40 jobs for each clip, which end with the error that the clip has.
func jobsOf(clips ...error) []Job {
	var jobs []Job
	for clip, err := range clips {
		jobs = append(jobs, slices.Repeat([]Job{{Group: fmt.Sprint("clip ", clip), Do: func(context.Context) error { return err }}}, 40)...)
	}
	return jobs
}

func TestWhatEndsARun(t *testing.T) {
	outage, refused, key := &chat.Error{Cause: chat.Outage}, &chat.Error{Cause: chat.Refused}, &chat.Error{Cause: chat.WrongKey}
	rejected := &chat.Error{Cause: chat.Rejected, Message: "too much media"}
	budget := errors.New("the budget is spent")
	for name, c := range map[string]struct {
		clips            []error
		done, mostFailed int
		want             error
	}{
		"nothing but a bad clip": {[]error{outage}, 0, 40, errDown},
		"a bad clip":             {[]error{outage, nil, nil}, 80, 40, nil},
		"three bad clips":        {[]error{outage, outage, outage, nil}, 40, 120, nil},
		"refusals":               {[]error{refused, nil}, 40, 40, nil},
		"an outage":              {slices.Repeat([]error{outage}, 50), 0, 50, errDown},
		"a wrong key":            {[]error{key, nil}, 0, 8, key},
		"only rejections":        {slices.Repeat([]error{rejected}, 50), 0, 32, rejected},
		"rejections first":       {[]error{rejected, rejected, nil, rejected}, 40, 120, nil},
		"rejections later":       {[]error{nil, rejected, rejected}, 40, 80, nil},
		"a budget":               {[]error{nil, Stop(budget), nil}, 40, 0, budget},
	} {
		for _, concurrency := range []int{1, 8} {
			got, err := Run(t.Context(), jobsOf(c.clips...), Options{Concurrency: concurrency, Unproven: true, Progress: progress.New(io.Discard, "jobs", 0)})
			// Beside others, a job that was admitted just before a stop may be missing or extra.
			exact := concurrency == 1 || !errors.Is(c.want, budget)
			if !errors.Is(err, c.want) || exact && got.Done != c.done || got.Failed > c.mostFailed {
				t.Errorf("%s, %d at once: got %+v, %v", name, concurrency, got, err)
			}
		}
	}
}

func TestEachJobRunsOnceAfterRejections(t *testing.T) {
	for _, concurrency := range []int{1, 8} {
		runs := make([]atomic.Int32, 100)
		var jobs []Job
		for i := range runs {
			jobs = append(jobs, Job{Do: func(context.Context) error {
				if runs[i].Add(1); i < 90 {
					return &chat.Error{Cause: chat.TooLarge}
				}
				return nil
			}})
		}
		got, err := Run(t.Context(), jobs, Options{Concurrency: concurrency, Unproven: true, Progress: progress.New(io.Discard, "jobs", 0)})
		if err != nil || got != (Result{Done: 10, Failed: 90}) {
			t.Errorf("%d at once: got %+v, %v", concurrency, got, err)
		}
		for i := range runs {
			if n := runs[i].Load(); n != 1 {
				t.Errorf("%d at once: job %d ran %d times", concurrency, i, n)
			}
		}
	}
}

type entry struct{ ID, Text string }

func openWith(t *testing.T, content string) (*Journal, string) {
	t.Helper()
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "journal.jsonl"), content)
	j, err := OpenJournal(path, func(line []byte) string { id, _, _ := strings.Cut(string(line), ","); return id })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	return j, path
}

func wantEntries(t *testing.T, path string, want ...entry) {
	t.Helper()
	if got, err := Read[entry](path); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

const earlier = `{"ID":"old","Text":""}`

func TestJournalMendsItsEnd(t *testing.T) {
	for _, content := range []string{earlier, earlier + "\r\n", "\ufeff" + earlier + "\n", earlier + "\n" + `{"ID":"to`} {
		j, path := openWith(t, content)
		wantEntries(t, path, entry{ID: "old"})
		if _, err := OpenJournal(path, nil); !errors.Is(err, ErrBusy) {
			t.Errorf("a second writer got %v", err)
		}
		if err := errors.Join(j.Add(entry{ID: "new"}), j.Close()); err != nil {
			t.Fatal(err)
		}
		wantEntries(t, path, entry{ID: "old"}, entry{ID: "new"})
	}
}

func TestJournalFollowsItsName(t *testing.T) {
	replace := func(content string) func(string) error {
		return func(path string) error { return os.Rename(testenv.WriteFile(t, path+".new", content), path) }
	}
	old, a, b := entry{ID: "old"}, entry{ID: "a"}, entry{ID: "b"}
	for name, c := range map[string]struct {
		change func(path string) error
		want   []entry
	}{
		"removed":               {os.Remove, []entry{old, a, b}},
		"edited":                {replace(`{"ID":"a","Text":"edited"}`), []entry{{"a", "edited"}, b}},
		"replaced by an older":  {replace(earlier + "\n"), []entry{old, a, b}},
		"overwritten, in place": {func(path string) error { return os.WriteFile(path, []byte(earlier), 0o666) }, []entry{old, b}},
	} {
		t.Run(name, func(t *testing.T) {
			j, path := openWith(t, earlier+"\n")
			if err := errors.Join(j.Add(a), c.change(path), j.Add(b), j.Close()); err != nil || !j.Changed() {
				t.Fatalf("changed: %v, %v", j.Changed(), err)
			}
			wantEntries(t, path, c.want...)
		})
	}
	j, path := openWith(t, "")
	if err := errors.Join(j.Add(a), os.Remove(path), j.Close()); err != nil {
		t.Fatal(err)
	}
	wantEntries(t, path, a)
}
