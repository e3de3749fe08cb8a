package schedule

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A recorder notes what it was given, as "1,2 3" for two batches.
type recorder struct {
	mu      sync.Mutex
	batches []string
	closed  func(string)
}

func (r *recorder) Do(_ context.Context, batch []Job) error {
	var clips []string
	for _, job := range batch {
		clips = append(clips, strconv.Itoa(job.Clip))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batches = append(r.batches, strings.Join(clips, ","))
	return nil
}

func (r *recorder) Close() { r.closed(strings.Join(slices.Sorted(slices.Values(r.batches)), " ")) }

func TestNearSpansOfAVideoAreOneBatch(t *testing.T) {
	var jobs []Job
	for i, j := range [][3]time.Duration{{0, 100, 105}, {1, 0, 5}, {0, 0, 60}, {0, 10, 12}, {0, 65, 70}, {2, 0, 1}, {3, 0, 1}} {
		jobs = append(jobs, Job{Clip: i, Upload: int(j[0]), Start: j[1] * time.Second, End: j[2] * time.Second})
	}
	for fill, want := range map[int][]string{
		0:  {"0 2,3,4", "1", "5", "6"},
		32: {"0 2,3,4", "1,5,6"}, // three for each core
	} {
		workers := make(chan string, len(jobs))
		err := Run(t.Context(), jobs, 2, fill, func() (func(context.Context, []Job) error, func()) {
			r := &recorder{closed: func(batches string) { workers <- batches }}
			return r.Do, r.Close
		})
		close(workers)
		var got []string
		for batches := range workers {
			got = append(got, batches)
		}
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("with a fill of %d, the workers got %q (%v), want %q", fill, got, err, want)
		}
	}
}

func TestEachCoversEveryNumberUntilAFailure(t *testing.T) {
	calls := make([]int, 100)
	err := Each(t.Context(), len(calls), 3, func(_ context.Context, i int) error {
		calls[i]++
		return nil
	})
	if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("the calls for each number are %v (%v), want one", calls, err)
	}

	failure, last := errors.New("failure"), 0
	err = Each(t.Context(), 100, 1, func(_ context.Context, i int) error {
		if last = i; i == 5 {
			return failure
		}
		return nil
	})
	if !errors.Is(err, failure) || last != 5 {
		t.Errorf("after a failure at 5, it ended at %d with %v", last, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Each(ctx, 1, 1, func(context.Context, int) error { return failure }); !errors.Is(err, context.Canceled) {
		t.Errorf("once the context has ended: %v", err)
	}
}

func TestABulkySourceSharesNoBatch(t *testing.T) {
	jobs := []Job{{Upload: 0}, {Upload: 1}, {Upload: 2, Bulky: true}, {Upload: 2, Bulky: true}, {Upload: 3}}
	if before, with := shareEnd(jobs, 32), shareEnd(jobs[2:], 32); before != 2 || with != 2 {
		t.Errorf("the shares have %d and %d jobs, want 2 and 2", before, with)
	}
}
