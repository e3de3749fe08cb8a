package prediction

import (
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// A Failure is a request that got no answer. Failures are kept in a file of their own, since any
// tool that read one among the predictions would score it as wrong.
type Failure struct {
	RequestID string     `json:"custom_id"`
	Run       string     `json:"run"`      // its Identity
	ItemIDs   []string   `json:"item_ids"` // those with a gold answer
	Cause     chat.Cause `json:"cause"`
	Message   string     `json:"message"`

	// What came of the reply, and what it cost.
	Raw       string     `json:"raw,omitempty"`
	Reasoning string     `json:"reasoning,omitempty"`
	Usage     chat.Usage `json:"usage,omitzero"`
}

// FailuresPath names the file of failures that goes with a predictions file.
func FailuresPath(predictions string) string { return predictions + ".failures" }

// LastFailures gives the last failure of each of a run's requests, by request id. A request may
// have been answered since.
func LastFailures(predictions string, run *Run) (map[string]Failure, error) {
	all, err := runner.Read[Failure](FailuresPath(predictions))
	identity := run.Identity()
	last := map[string]Failure{}
	for _, failure := range all {
		if failure.Run == identity {
			last[failure.RequestID] = failure
		}
	}
	return last, err
}

func countFailures(predictions string, sets []*Set) error {
	for _, set := range sets {
		failures, err := LastFailures(predictions, set.Run)
		if err != nil {
			return err
		}
		if len(failures) == 0 {
			continue
		}
		for _, record := range set.Records {
			delete(failures, record.RequestID)
		}
		causes := map[string]chat.Cause{} // by item, which a circular run asks several times
		for _, failure := range failures {
			for _, id := range failure.ItemIDs {
				causes[id] = max(causes[id], failure.Cause)
			}
		}
		set.FailedBy = map[string]int{}
		for _, cause := range causes {
			set.FailedBy[string(cause)]++
		}
	}
	return nil
}
