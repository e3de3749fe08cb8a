package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// selected is the build with only the clips that the study chooses. The folder may hold others from
// an earlier choice of splits or limit, which a study from nothing would not have.
func (s *study) selected(b *manifest.Build) (*manifest.Build, error) {
	clips, err := s.build.Select(b.Release)
	if err != nil {
		return nil, err
	}
	own := *b
	own.Lock = &manifest.Lock{Header: b.Lock.Header}
	for _, clip := range clips {
		if entry := b.Lock.Clip(clip.ID); entry != nil {
			own.Lock.Clips = append(own.Lock.Clips, *entry)
		}
	}
	return &own, nil
}

// A sharedRequest is one that several runs make alike, so that one reply serves all.
type sharedRequest struct {
	family, endpoint, digest string
	item                     prediction.Key
}

func (r *run) keyOf(req *request.Request) sharedRequest {
	first := req.Records[0]
	return sharedRequest{r.identity.Family(), r.endpoint, first.Digest, first.Key()}
}

// familySizes counts the runs that could share requests.
func familySizes(runs []*run) map[string]int {
	sizes := map[string]int{}
	for _, r := range runs {
		sizes[r.identity.Family()]++
	}
	return sizes
}

// survey finds what each run has yet to send. A run that is not to be asked gets its refusal, unless
// the build is only a preview.
func (s *study) survey(b *manifest.Build, cache *inputs.Cache, preview bool) (notes []string, err error) {
	var problems []error
	senders := map[sharedRequest]*run{}
	families := familySizes(s.runs)
	for _, r := range s.runs {
		job, err := r.job(b, cache)
		if err == nil {
			// A preview does not know its keyframes, and so makes the requests of exact frames.
			alone := families[r.identity.Family()] == 1 || preview && r.identity.FrameSampling == release.Keyframes
			r.left, err = eval.Remaining(job, r.options, func(req *request.Request) bool {
				req.Expect()
				return alone || r.sends(req, senders)
			})
		}
		if err != nil {
			problems = append(problems, errors.New(s.at(r.line)+err.Error()))
			continue
		}
		if err := job.Plan.Check(); err != nil && !preview {
			r.refusal, r.left = errors.New(s.at(r.line)+err.Error()), eval.Estimate{}
			continue
		}
		r.leftOut = job.Plan.LeftOut
		planNotes := job.Plan.Notes
		if job.Plan.Len() == 0 {
			planNotes = append(planNotes, "there is nothing to ask in "+job.Plan.Summary())
		}
		for _, note := range planNotes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes, errors.Join(problems...)
}

// sends reports whether the run is the first to make a request. If not, it waits for that one's reply.
func (r *run) sends(req *request.Request, senders map[sharedRequest]*run) bool {
	key := r.keyOf(req)
	if sender := senders[key]; sender != nil {
		r.shared, r.turn = r.shared+1, max(r.turn, sender.turn+1)
		return false
	}
	senders[key] = r
	return true
}

// askedAgain refuses to ask very many answered requests again, unless the user has agreed.
func (s *study) askedAgain() error {
	var again eval.Again
	cost, priced := 0.0, 0
	for _, r := range s.runs {
		if r.options.AskAgain || s.AskAgain {
			continue
		}
		again.Add(r.left.Again)
		if cost += r.price.of(r.expected(r.left.Again.Size)); r.price != nil {
			priced += r.left.Again.Requests
		}
	}
	switch {
	case priced == 0:
		return again.Check("")
	case priced < again.Requests:
		return again.Check(", which would cost about " + money(cost) + " for the models that have a price")
	}
	return again.Check(", which would cost about " + money(cost))
}

// changes says what has changed since the last run, once for all the runs that it is the same for.
func (s *study) changes() []string {
	var lines []string
	changed := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return r.left.Changes == "" })
	change := func(r *run) [2]string { return [2]string{r.identity.Task.Name, r.left.Changes} }
	for _, runs := range groupBy(changed, change) {
		first := runs[0]
		who := first.identity.Model + ", " + first.condition()
		if len(runs) > 1 {
			who = plural.Count(len(runs), "run")
		}
		lines = append(lines, progress.Plain(
			fmt.Sprintf("Changed in task %s (%s): %s.", first.identity.Task.Name, who, first.left.Changes)))
	}
	return lines
}

// refresh brings each run's file up to date before any request, so that the report is right whatever
// becomes of those.
func (s *study) refresh(b *manifest.Build, cache *inputs.Cache) error {
	for _, r := range s.runs {
		if !r.left.Outdated {
			continue
		}
		job, err := r.job(b, cache)
		if err == nil {
			err = eval.Refresh(job, r.options)
		}
		if err != nil {
			return errors.New(s.at(r.line) + err.Error())
		}
	}
	return nil
}
