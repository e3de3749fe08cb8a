package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/version"
)

const (
	// EndpointMoved is the option that lets a run go on at another address.
	EndpointMoved option.Name = "endpoint-moved"
	// AskRefused is the option that asks again what the service refused.
	AskRefused option.Name = "ask-refused"
)

// backlog is what is left of a plan, given a predictions file.
type backlog struct {
	toAsk   []int
	failed  map[string]prediction.Failure // by request id
	earlier int
	refused int // earlier, and not to be asked again
	// recovered are the lines that a killed run lost of a reply whose other lines it wrote.
	recovered []*prediction.Record
}

// backlogOf also completes the identity of the job's run.
func backlogOf(job Job, opts Options) (*backlog, error) {
	plan := job.Plan
	plan.Run.Endpoint, plan.Run.Version = opts.Endpoint.URL.String(), version.String()
	stored, err := storedRun(job, opts)
	if err != nil {
		return nil, err
	}
	b := &backlog{}
	done := map[prediction.Key]*prediction.Record{}
	if stored != nil {
		for _, record := range stored.Records {
			done[record.Key()] = record
		}
	}
	if _, err := os.Stat(job.Output); err == nil {
		if b.failed, err = prediction.LastFailures(job.Output, plan.Run); err != nil {
			return nil, fmt.Errorf("%w\nIt only tells of failed requests, so it can be removed", err)
		}
	}
	for i := range plan.Len() {
		answered, err := b.reconcile(job, i, done)
		switch {
		case err != nil:
			return nil, err
		case answered:
			b.earlier++
		case opts.Limit > 0 && i >= opts.Limit:
		case !opts.AskRefused && len(b.failed) > 0 && b.failed[plan.ID(i)].Cause == chat.Refused:
			b.refused++
		default:
			b.toAsk = append(b.toAsk, i)
		}
	}
	return b, nil
}

// reconcile reports whether request i has its reply, and refuses one that answers another question.
func (b *backlog) reconcile(job Job, i int, done map[prediction.Key]*prediction.Record) (bool, error) {
	if len(done) == 0 {
		return false, nil
	}
	r, err := job.Plan.Outline(i)
	if err != nil {
		return false, err
	}
	var known *prediction.Record
	var lost []*prediction.Record
	for _, record := range r.Records {
		old := done[record.Key()]
		if old == nil {
			lost = append(lost, record)
			continue
		}
		if old.Digest != record.Digest {
			return false, fmt.Errorf(
				"%s answers %s as it was asked with other stills or text, so the build or the prompts have changed; "+
					"give %s a new file, or remove the lines that are to be asked again",
				job.Output, record.ItemID, option.Out)
		}
		known = old
	}
	if known == nil {
		return false, nil
	}
	for _, record := range lost {
		record.Answer(chat.Reply{Text: known.Raw, CutOff: known.CutOff})
	}
	b.recovered = append(b.recovered, lost...)
	return true, nil
}

// storedRun reads what earlier runs left in the job's file, if they were this run. It returns nil
// if they left nothing.
func storedRun(job Job, opts Options) (*prediction.Set, error) {
	info, err := os.Stat(job.Output)
	if job.Output == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no regular file, which a run needs in order to resume; give %s a file's name",
			job.Output, option.Out)
	}
	file, err := prediction.Read(job.Output, nil)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe file is left as it is. Mend it, or give %s a new one", err, option.Out)
	}
	run := job.Plan.Run
	for _, set := range file.Sets {
		if set.Run.String() == run.String() && set.Run.Wording != "" && set == file.Sets[0] {
			// A release may gain items and a build clips, which can change these two. Each stored
			// reply is held to its own request's digest, which is the stricter check.
			run.Wording, run.Stills = set.Run.Wording, set.Run.Stills
			if opts.EndpointMoved {
				run.Endpoint = set.Run.Endpoint
			}
		}
		if set.Run.Same(run) && set.Records[0].Answered {
			continue
		}
		advice := fmt.Sprintf("give %s a new file", option.Out)
		if set.Run.String() == run.String() && set.Run.Endpoint != run.Endpoint && set.Records[0].Answered {
			advice += fmt.Sprintf(", or add %s if the same server now has another address", EndpointMoved)
		}
		return nil, fmt.Errorf("%s holds another run, and runs are not mixed; %s\n  in the file: %s\n  asked for:   %s",
			job.Output, advice, set.Run.Identity(), run.Identity())
	}
	if len(file.Sets) == 0 {
		return nil, nil
	}
	return file.Sets[0], nil
}
