package resume

import (
	"cmp"
	"slices"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
)

// A reply is the stored lines of one request.
type reply struct {
	lines    []*prediction.Record // those in the predictions file first
	location location
	used     bool
	records  []*prediction.Record // the wanted ones that it answers
}

type location int

const (
	inFile location = iota
	setAside
	inOtherFile
)

func (r *reply) first() *prediction.Record { return r.lines[0] }

func (r *reply) slot(n int) *prediction.Record {
	if i := slices.IndexFunc(r.lines, func(line *prediction.Record) bool { return line.Slot == n }); i >= 0 {
		return r.lines[i]
	}
	return nil
}

// storedLines has the lines of each location.
type storedLines [inOtherFile + 1][]*prediction.Record

// repliesOf groups the lines that the plan can reuse by their request.
func (s *State) repliesOf(stored storedLines) (replies []*reply) {
	known, reusable := map[[2]string]*reply{}, map[*prediction.Run]bool{}
	for from, lines := range stored {
		for _, line := range lines {
			if _, checked := reusable[line.Run]; !checked {
				reusable[line.Run] = s.canReuse(line.Run)
			}
			if !reusable[line.Run] || !line.Answered {
				continue
			}
			key := [2]string{line.RequestID, line.Digest}
			if known[key] == nil {
				known[key] = &reply{location: location(from)}
				replies = append(replies, known[key])
			}
			known[key].lines = append(known[key].lines, line)
		}
	}
	return replies
}

// sharedLines skips a file that cannot be read. The run that owns it reports the error.
func (s *State) sharedLines() (lines []*prediction.Record) {
	mayReuse := func(path string) bool {
		run := prediction.FirstRun(path)
		return run != nil && s.canReuse(run)
	}
	for _, path := range s.opts.Others {
		if path == s.opts.Path || !mayReuse(path) && !mayReuse(prediction.AsidePath(path)) {
			continue
		}
		if file, err := prediction.Read(path, nil); err == nil {
			for _, set := range file.Sets {
				lines = append(lines, set.Records...)
			}
		}
		aside, _ := prediction.ReadAside(path)
		lines = append(lines, aside...)
	}
	return lines
}

// match gives requests the replies that have their digest. Ids decide only among equal requests,
// since ids that number a file's rows change when a row is removed. No reply is used twice.
func (s *State) match(stored storedLines) {
	byDigest := map[string][]*reply{}
	for _, r := range s.repliesOf(stored) {
		s.replies = append(s.replies, r)
		byDigest[r.first().Digest] = append(byDigest[r.first().Digest], r)
	}
	for _, idsMatter := range []bool{true, false} {
		for i, wanted := range s.wanted {
			if s.matched[i] != nil {
				continue
			}
			for _, r := range byDigest[wanted[0].Digest] {
				if !r.used && (!idsMatter || r.answers(wanted)) {
					s.matched[i], r.used = r, true
					break
				}
			}
		}
	}
}

// answers reports whether the reply is about any of these items.
func (r *reply) answers(records []*prediction.Record) bool {
	return slices.ContainsFunc(records, func(record *prediction.Record) bool {
		line := r.slot(record.Slot)
		return line != nil && line.Key() == record.Key()
	})
}

// reuse gives request i's records their reply.
func (s *State) reuse(i int, r *reply) {
	for _, record := range s.wanted[i] {
		line := r.slot(record.Slot)
		if line == nil && s.opts.Person {
			continue
		}
		s.answer(record, line, r)
		if r.records = append(r.records, record); line != nil && r.location == inFile {
			s.Changes.Compare(line, record)
		}
		s.outdated = s.outdated || line == nil || r.location != inFile || line.IsOutdated(record)
	}
	for _, line := range r.lines {
		isWanted := func(record *prediction.Record) bool { return record.Slot == line.Slot }
		switch wanted := slices.ContainsFunc(s.wanted[i], isWanted); {
		case wanted:
			s.used[line] = line.Raw == r.slot(line.Slot).Raw
		case !s.opts.Person && line.Raw == r.first().Raw: // the other lines have the whole reply
			first := r.records[0]
			first.Usage, first.Reasoning = cmp.Or(first.Usage, line.Usage), cmp.Or(first.Reasoning, line.Reasoning)
			s.used[line], s.outdated = true, true
			if r.location == inFile {
				s.Changes.Withdrawn++
			}
		}
	}
	switch r.location {
	case setAside:
		s.Changes.Restored++
	case inOtherFile:
		s.Changes.Shared++
		if r.records != nil {
			r.records[0].Usage = chat.Usage{} // the other run paid for it
		}
	}
	s.Answered[i] = r.records
}

// answer gives a record its stored line's reply. Without a line, the reply is read from another's:
// the item has gained its gold since, or a killed run lost the line.
func (s *State) answer(record, line *prediction.Record, r *reply) {
	from := cmp.Or(line, r.first())
	if version := from.Run.Version; version != s.plan.Run.Version {
		if s.runs[version] == nil {
			run := *s.plan.Run
			run.Version, s.runs[version] = version, &run
		}
		record.Run = s.runs[version]
	}
	if line != nil {
		record.Reply = line.Reply
	} else {
		record.Reply = prediction.Reply{Answered: true, Raw: from.Raw, ReplyMetadata: from.ReplyMetadata}
		record.Usage = chat.Usage{}
	}
	if line == nil || (line.Form() != record.Form() || !slices.Equal(line.Labels, record.Labels)) && !s.opts.Person {
		record.Reread()
	}
}

// matchFailures finds the failures of requests that are still made, whatever else has changed.
func (s *State) matchFailures() {
	requests := map[string]int{}
	for i := range s.wanted {
		requests[s.plan.ID(i)] = i
	}
	run := s.plan.Run
	identity, earlier := run.Identity(), run.Identity()
	if s.file.Run != nil {
		earlier = s.file.Run.Identity()
	}
	for n, was := range s.failures {
		if s.file.Run != nil && s.file.Run.StoredWithSecret() {
			was.Run, s.failuresOutdated = earlier, true
		}
		now := was
		i, made := requests[was.RequestID]
		if made && s.Changed[i] == "" {
			now = was.WithDigest(earlier, s.wanted[i][0].Digest)
		}
		if now.Stale = !made || now.Digest != s.wanted[i][0].Digest; !now.Stale {
			now.Run, now.ItemIDs = identity, s.plan.Scored(i)
			s.Failed[i] = now
		}
		if now.Stale != was.Stale || now.Run != was.Run || !slices.Equal(now.ItemIDs, was.ItemIDs) {
			s.failuresOutdated = true
		}
		s.failures[n] = now
	}
}
