package media

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Each job of a group has an encoder's memory, and a filter on ffmpeg's command line that grows
// with its length.
const (
	maxGroupJobs   = 16
	maxGroupPixels = 16 * 1280 * 720
	maxGroupLength = 5 * time.Minute
)

// An Outcome is how one job of several ended: what Cut would have returned.
type Outcome struct {
	Result *Result
	Err    error
}

// CutAll does each job as Cut would, to the byte, but decodes the frames that several need only
// once. It does one of its Groups at a time. A job that fails does not stop the others.
func (s *Source) CutAll(ctx context.Context, jobs []Job) []Outcome {
	outcomes := make([]Outcome, len(jobs))
	for _, group := range s.Groups(jobs) {
		s.cutGroup(ctx, jobs, group, outcomes)
	}
	return outcomes
}

// Groups divides jobs, by their indexes, into those that CutAll decodes together: spans that
// overlap, or that need frames from the same keyframe on. Groups can be cut in parallel with no repeated work.
func (s *Source) Groups(jobs []Job) [][]int {
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(jobs[a].Start, jobs[b].Start) })

	var groups [][]int
	var end, total time.Duration // of the last group
	for _, i := range order {
		job := jobs[i]
		start, shareable := s.decodingStarts(job)
		length := min(job.End, s.Length) - job.Start
		last := len(groups) - 1
		if shareable && start < end && total+length <= maxGroupLength && s.fitsGroup(jobs, groups[last], job) {
			groups[last] = append(groups[last], i)
			end, total = max(end, job.End), total+length
			continue
		}
		groups = append(groups, []int{i})
		end, total = 0, length
		if shareable {
			end = job.End
		}
	}
	return groups
}

// decodingStarts is the time of the keyframe that a job's first frame needs.
func (s *Source) decodingStarts(job Job) (start time.Duration, found bool) {
	if job.Whole {
		return 0, false
	}
	sp, err := s.locate(job.Start, job.End, job.EndIsLimit, 0)
	if err != nil {
		return 0, false // the job will fail, alone
	}
	return max(sp.timeOf(sp.keyFor(sp.frames[0])), 0), true
}

func (s *Source) fitsGroup(jobs []Job, group []int, job Job) bool {
	width, height := s.format.size(job.MaxHeight)
	count := len(group) + 1
	return job.MaxHeight == jobs[group[0]].MaxHeight && count <= maxGroupJobs && count*width*height <= maxGroupPixels
}

func (s *Source) cutGroup(ctx context.Context, jobs []Job, group []int, outcomes []Outcome) {
	var cutters []*cutter
	var pending []*Outcome
	for _, i := range group {
		c := s.newCutter(jobs[i])
		defer c.cleanUp()
		if outcomes[i].Err = c.prepare(ctx); outcomes[i].Err == nil {
			cutters, pending = append(cutters, c), append(pending, &outcomes[i])
		}
	}
	together := len(cutters) > 1 && attempt(ctx, cutters, spliceAndSkip) == nil
	for i, c := range cutters {
		if together {
			pending[i].Result = c.result
		} else { // alone, each job gets the result or the error that is its own
			pending[i].Result, pending[i].Err = c.tryStrategies(ctx)
		}
	}
}
