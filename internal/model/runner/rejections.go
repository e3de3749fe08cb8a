package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// errRejections is wrapped by the error of a run whose server took none of its requests.
var errRejections = errors.New("the server rejects every request")

const (
	// After this many rejections and no success, the server is suspected of rejecting everything.
	manyRejections = 16
	// So many of the other jobs are then tried, since the first ones may be the only bad ones.
	sampleSize = 8
)

func (r *run) countRejection(err error) {
	if r.result.Done > 0 {
		return
	}
	r.rejected, r.rejection = r.rejected+1, err
	if r.rejected >= manyRejections && r.Unproven && !r.lastPass && r.stop == nil {
		r.stop = errRejections
	}
}

// sampleTheRest tries jobs from all over what is left. If one succeeds, the others are run too.
func (r *run) sampleTheRest(ctx context.Context, jobs []Job) {
	left := func() []Job {
		r.postponed = nil
		return slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool { return r.ended[job.place] })
	}
	r.stop, r.Unproven = nil, false
	rest := left()
	sample := make([]Job, min(sampleSize, len(rest)))
	for i := range sample {
		sample[i] = rest[(i+1)*len(rest)/len(sample)-1]
	}
	r.pass(ctx, sample)
	if rest = left(); r.result.Done == 0 && len(rest) > 0 {
		r.end(fmt.Errorf("%w: %d were rejected and none was answered; the last: %w", errRejections, r.rejected, r.rejection))
	}
	r.pass(ctx, rest)
}
