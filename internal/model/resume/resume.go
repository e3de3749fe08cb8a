// Package resume finds which of a plan's requests already have a reply, and updates a predictions file to what
// a fresh run would have written.
//
// A reply belongs to the exact request that produced it. One that the plan no longer needs is set aside, and is
// reused if that request is made again.
package resume

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// EndpointMoved is the option that lets a run continue at another address.
const EndpointMoved option.Name = "endpoint-moved"

// Options say where replies are kept, and which requests are wanted.
type Options struct {
	Path string // the predictions file; empty for none
	// Others are further predictions files, whose replies are reused for identical requests.
	Others        []string
	Limit         int  // only the plan's first requests are wanted; 0 for all
	EndpointMoved bool // continue the file's run, though it began at another address
	// Person says that each item was answered by itself, and not by one reply to its whole request.
	Person bool
}

// A State is a plan matched with the stored replies.
type State struct {
	// Answered has each wanted request's records, graded by the plan's release, or nil if it has no reply.
	Answered [][]*prediction.Record
	// Changed says, for a request with no reply, why an earlier reply about its item cannot be reused.
	Changed map[int]Cause
	// Failed has the last failure of each request that has failed as it is now.
	Failed  map[int]prediction.Failure
	Changes Changes

	plan   *request.Plan
	opts   Options
	wanted [][]*prediction.Record // each request's, with no answer
	file   prediction.Set         // empty where it has no line
	aside  []*prediction.Record
	runs   map[string]*prediction.Run // the plan's, by the version of benchcut that asked

	replies  []*reply                    // the file's, those set aside, then those of other files
	matched  []*reply                    // by request
	used     map[*prediction.Record]bool // the stored lines that Answered includes
	outdated bool                        // the file is not what Answered says

	failures         []prediction.Failure
	failuresOutdated bool
}

// Load reads what is stored, and changes nothing. It completes the identity of the plan's run.
func Load(plan *request.Plan, opts Options) (*State, error) {
	n := plan.Len()
	if opts.Limit > 0 {
		n = min(n, opts.Limit)
	}
	s := &State{
		Answered: make([][]*prediction.Record, n), Changed: map[int]Cause{}, Failed: map[int]prediction.Failure{},
		plan: plan, opts: opts, matched: make([]*reply, n),
		runs: map[string]*prediction.Run{}, used: map[*prediction.Record]bool{},
	}
	if err := s.read(); err != nil {
		return nil, err
	}
	if len(s.file.Records)+len(s.aside)+len(s.failures)+len(opts.Others) == 0 {
		return s, nil
	}
	for i := range n {
		r, err := plan.Outline(i)
		if err != nil {
			return nil, err
		}
		s.wanted = append(s.wanted, r.Records)
	}
	s.match(storedLines{inFile: s.file.Records, setAside: s.aside})
	if slices.Contains(s.matched, nil) {
		s.match(storedLines{inOtherFile: s.sharedLines()})
	}
	for i, r := range s.matched {
		if r != nil {
			s.reuse(i, r)
		}
	}
	s.classifyUnused()
	if s.Changes.Requests+s.Changes.Edited > 0 && !s.file.Run.SameInputs(plan.Run.Conditions) {
		return nil, s.otherRunError(s.file.Run)
	}
	s.matchFailures()
	return s, nil
}

func (s *State) read() error {
	path := s.opts.Path
	info, err := os.Stat(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil // any files beside it belong to a run that the user deleted
	} else if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file, so the run could not be resumed from it; give %s a file name",
			path, option.Out)
	}
	file, err := prediction.ReadToResume(path)
	if err != nil && prediction.IsOtherFile(path) {
		return fmt.Errorf("%s is not a predictions file, and was not changed; choose another name with %s\n%w",
			path, option.Out, err)
	} else if err != nil {
		return fmt.Errorf("%w\nThe file was not changed. Fix it, or move it away", err)
	}
	if s.aside, err = prediction.ReadAside(path); err != nil {
		return err
	}
	if s.failures, err = prediction.ReadFailures(path); err != nil {
		return err
	}
	if len(file.Sets) > 0 {
		s.file = *file.Sets[0]
	}
	if s.opts.EndpointMoved {
		s.keepStoredEndpoint()
	}
	for i, set := range file.Sets {
		if i > 0 || !s.canReuse(set.Run) || !set.Records[0].Answered {
			return s.otherRunError(set.Run)
		}
	}
	return nil
}

// keepStoredEndpoint keeps the address at which the run began, since that is part of its identity.
func (s *State) keepStoredEndpoint() {
	run, lines := s.plan.Run, s.aside
	if s.file.Run != nil {
		lines = s.file.Records
	}
	for _, line := range lines {
		if line.Run.Endpoint != "" && line.Run.Family() == run.Family() {
			run.Endpoint = line.Run.Endpoint
			return
		}
	}
}

// canReuse reports whether a run's replies can be reused for the plan's requests.
func (s *State) canReuse(run *prediction.Run) bool {
	return run.Family() == s.plan.Run.Family() && run.AskedAt(s.plan.Run.Endpoint)
}

func (s *State) otherRunError(stored *prediction.Run) error {
	run, inFile := s.plan.Run, stored.Identity()
	advice := "move it away, or name another file"
	switch {
	case stored.Imported:
		inFile += ", imported"
	case stored.Family() == run.Family() && stored.Endpoint != run.Endpoint && stored.Endpoint != "":
		advice = fmt.Sprintf("add %s if the same server now has another address, or else %s", EndpointMoved, advice)
	}
	return fmt.Errorf("%s holds another run, and runs are not mixed; %s\n  in the file: %s\n  asked for:   %s",
		s.opts.Path, advice, inFile, run.Identity())
}
