package prediction

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider/openai"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// goldOption names the gold.jsonl of a batch's pack.
const goldOption option.Name = "gold"

// batchResults are the outcomes of one model's requests, by request id.
type batchResults struct {
	name    string // of its files
	model   string
	replies map[string]chat.Reply
}

// ReadBatch joins the output and error files of batches with the gold.jsonl of their pack.
// Files are parts of one run unless they come from different models or answer the same request.
// A task with no result at all is taken not to have been sent.
func ReadBatch(goldPath string, resultPaths []string) ([]*Set, error) {
	gold, err := ReadGold(goldPath)
	if err != nil {
		return nil, err
	}
	failed := map[string]chat.Cause{} // has every request of the pack
	for _, set := range gold {
		for _, rec := range set.Records {
			failed[rec.RequestID] = ""
		}
	}

	var runs []*batchResults
	for _, path := range resultPaths {
		file, err := readResults(path, goldPath, failed)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(runs, file.continues); i >= 0 {
			runs[i].join(file)
		} else {
			runs = append(runs, file)
		}
	}
	var sets []*Set
	for _, run := range runs {
		for _, asked := range gold {
			if set := run.answer(asked, failed); len(set.Records)+set.Failed > 0 {
				sets = append(sets, set)
			}
		}
	}
	return sets, nil
}

func readResults(path, goldPath string, failed map[string]chat.Cause) (*batchResults, error) {
	file := &batchResults{name: path, replies: map[string]chat.Reply{}}
	for record, err := range records.Named(path).AnyLength().Lines() {
		var l struct {
			CustomID string          `json:"custom_id"`
			Error    json.RawMessage `json:"error"`
			Reply    *string         `json:"reply"` // for those who ran a pack with a script of their own
			Response *struct {
				Status int             `json:"status_code"`
				Body   json.RawMessage `json:"body"`
			} `json:"response"`
		}
		if err == nil {
			err = record.Decode(&l)
		}
		if err != nil {
			return nil, err
		}
		at := fmt.Sprintf("%s:%d", path, record.Pos.Line)
		if l.CustomID == "" || l.Response == nil && l.Error == nil && l.Reply == nil {
			return nil, fmt.Errorf(
				"%s: this is not a batch result, which has a custom_id and a response or an error; "+
					"%s is for a batch's output and error files only", at, goldOption)
		}
		if _, asked := failed[l.CustomID]; !asked {
			return nil, fmt.Errorf(
				"%s: %s has no request %s; use the gold.jsonl of the pack that this batch was sent from",
				at, goldPath, records.Quote(l.CustomID))
		}
		var completion chat.Reply
		if l.Reply != nil {
			completion.Text = *l.Reply
		} else if l.Response != nil {
			completion, err = openai.DecodeResult(l.Response.Status, l.Response.Body)
		}
		if l.Reply == nil && (l.Response == nil || err != nil) {
			failed[l.CustomID] = cmp.Or(chat.CauseOf(err), chat.Outage)
			continue
		}
		if _, repeated := file.replies[l.CustomID]; repeated {
			return nil, fmt.Errorf("%s: request %s already has a reply; keep two runs in two files",
				at, records.Quote(l.CustomID))
		}
		file.replies[l.CustomID], file.model = completion, completion.Model
	}
	return file, nil
}

// continues reports whether r can be a further part of run.
func (r *batchResults) continues(run *batchResults) bool {
	for id := range r.replies {
		if _, answered := run.replies[id]; answered {
			return false
		}
	}
	return r.model == run.model || len(r.replies) == 0 || len(run.replies) == 0
}

func (r *batchResults) join(part *batchResults) {
	r.name += " + " + part.name
	for id, completion := range part.replies {
		r.replies[id], r.model = completion, completion.Model
	}
}

func (r *batchResults) answer(asked *Set, failed map[string]chat.Cause) *Set {
	run := *asked.Run
	if r.model != "" {
		run.Model = r.model
	}
	set := &Set{Name: r.name, Run: &run, FailedBy: map[string]int{}}
	counted := map[string]bool{} // a circular run has several requests for an item
	for _, gold := range asked.Records {
		if completion, ok := r.replies[gold.RequestID]; ok {
			rec := *gold
			rec.Run = &run
			rec.Answer(completion)
			rec.Reasoning = completion.Reasoning
			set.Records = append(set.Records, &rec)
		} else if cause := failed[gold.RequestID]; cause != "" && len(gold.Gold) > 0 && !counted[gold.ItemID] {
			counted[gold.ItemID] = true
			set.Failed++
			set.FailedBy[string(cause)]++
		}
	}
	return set
}
