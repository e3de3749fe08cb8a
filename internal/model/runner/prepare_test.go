package runner

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestJobsArePreparedAheadAndComeInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jobs []Job
		var begun atomic.Int64
		var want, got []string
		for n := range 400 {
			name, wanted := fmt.Sprint(n), n%7 != 0
			jobs = append(jobs, Job{Name: name, Group: fmt.Sprint(n / 2), Prepare: func(context.Context) bool {
				begun.Add(1)
				time.Sleep(time.Duration(5-n%5) * time.Second) // later ones often finish first
				return wanted
			}})
			want = append(want, fmt.Sprint(name, wanted))
		}
		furthest := 0
		for job, wanted := range prepared(t.Context(), jobs, func() time.Duration { return time.Minute }) {
			got = append(got, fmt.Sprint(job.Name, wanted))
			time.Sleep(time.Minute)
			furthest = max(furthest, int(begun.Load())-len(got))
		}
		if !slices.Equal(got, want) || furthest != 2*Lookahead-1 {
			t.Errorf("at most %d jobs were ahead, and they came as %v", furthest, got)
		}
	})
}
