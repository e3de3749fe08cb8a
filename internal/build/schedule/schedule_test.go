package schedule

import (
	"context"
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
		err := Run(t.Context(), jobs, Limits{Cores: 2, Fill: fill}, func() Worker {
			return &recorder{closed: func(batches string) { workers <- batches }}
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
