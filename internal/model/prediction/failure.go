package prediction

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// A Failure is a request that got no answer. Failures are kept in a file of their own, since any
// tool that read one among the predictions would score it as wrong.
type Failure struct {
	RequestID string   `json:"custom_id"`
	Run       string   `json:"run"`      // its Identity
	ItemIDs   []string `json:"item_ids"` // those with a gold answer
	// Digest is the request's. Stale says that the run no longer makes that request.
	Digest  string     `json:"digest,omitempty"`
	Stale   bool       `json:"stale,omitempty"`
	Cause   chat.Cause `json:"cause"`
	Message string     `json:"message"`

	// The part of the reply that arrived, and what it cost.
	Raw       string     `json:"raw,omitempty"`
	Reasoning string     `json:"reasoning,omitempty"`
	Usage     chat.Usage `json:"usage,omitzero"`
}

// FailuresPath names the file of failures that goes with a predictions file.
func FailuresPath(predictions string) string { return predictions + ".failures" }

// ReadFailures reads all the failures that go with a predictions file, the earliest first.
func ReadFailures(predictions string) ([]Failure, error) {
	all, err := runner.Read[Failure](FailuresPath(predictions))
	if err != nil {
		err = fmt.Errorf("%w\nThis file only lists failed requests, so it is safe to delete", err)
	}
	return all, err
}

// WriteFailures replaces the failures that go with a predictions file.
func WriteFailures(predictions string, failures []Failure) error {
	var lines []byte
	for _, failure := range failures {
		lines = append(append(lines, marshal(failure)...), '\n')
	}
	return atomicfile.WriteBytes(FailuresPath(predictions), lines)
}

// RemoveFailures removes the failures that go with a predictions file, but no other file of that name.
func RemoveFailures(predictions string) error {
	path := FailuresPath(predictions)
	all, err := runner.Read[Failure](path)
	if err != nil || slices.ContainsFunc(all, func(f Failure) bool { return f.RequestID == "" }) {
		return &output.Refusal{Path: path, Kind: "list of failures"}
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// countFailures sets FailedBy from the last failure of each request that has not been answered since.
func countFailures(predictions string, sets []*Set) error {
	for _, set := range sets {
		all, err := ReadFailures(predictions)
		if err != nil {
			return err
		}
		identity, failures := set.Run.Identity(), map[string]Failure{}
		for _, failure := range all {
			if failure.Run == identity && !failure.Stale {
				failures[failure.RequestID] = failure
			}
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
