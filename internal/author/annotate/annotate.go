// Package annotate serves the page on which people check drafts, settle disputes, or take a
// benchmark as a model would.
package annotate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/web/player"
)

// The options that messages name.
const (
	draftsOption   option.Name = "drafts"
	pipelineOption option.Name = "pipeline"
	listenOption   option.Name = "listen"
)

// A Session is one person's work on a list of clips, open for changes until Close.
type Session struct {
	// Notes are what the person who starts the session should know.
	Notes []string

	about About
	build *manifest.Build
	out   string
	ids   []string
	place map[string]int
	files sync.Map // the paths that are served, each with a reader or nil
	// stamps tell, by clip, whether the build has made it again since the session began.
	stamps map[string]string

	mu       sync.Mutex
	work     work
	finished map[string]bool
	latest   string // the clip that was changed last
}

// work is what differs between rating, adjudicating and taking a benchmark.
type work interface {
	// show fills in what there is to answer.
	show(ctx context.Context, view *View) error
	// basis is what the answers are about: a clip of the build, and any value that encodes as JSON.
	basis(ctx context.Context, id string) (clip string, shown any, err error)
	// answers gives what is stored for a clip, and what is wrong with it.
	answers(id string) (stored label.Sheet, faults map[label.Key]string, finished bool)
	// save returns once the changes are on disk. After an error, nothing has changed.
	save(ctx context.Context, id string, changes map[label.Key]*label.Answer) error
	Close() error
}

// About is what the page reads when it opens. Its size does not depend on the number of clips.
type About struct {
	Title    string            `json:"title"`
	Rater    string            `json:"rater"`
	Mode     string            `json:"mode"` // rate, adjudicate or baseline
	Pipeline label.Kind        `json:"pipeline,omitempty"`
	Rubric   *label.Rubric     `json:"rubric,omitempty"`
	Maslow   []string          `json:"maslow"`
	Reiss    []string          `json:"reiss"`
	Meanings map[string]string `json:"meanings"` // of those needs and desires
	Nodes    []string          `json:"node_kinds"`
	Total    int               `json:"total"`
	Resume   string            `json:"resume"` // the clip to open
}

// A View is one clip as the page shows it. In a baseline, a request takes the clip's place.
type View struct {
	ID       string `json:"id"`
	Number   int    `json:"number"` // from 1
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
	// Basis is a digest of what there is to answer, which can change while a tab stays open.
	Basis string `json:"basis"`

	Media *player.Clip    `json:"media,omitempty"`
	Story []label.Picture `json:"story,omitempty"`
	Blind bool            `json:"blind,omitempty"`
	// Offered is what there is to check, in Order. In a blind clip it has no values.
	Offered label.Sheet `json:"offered"`
	Order   []label.Key `json:"order,omitempty"`
	Answers label.Sheet `json:"answers"`

	// For an adjudicator: the labels to settle, and all answers to each label.
	Disputed []label.Key                `json:"disputed,omitzero"`
	Votes    map[label.Key][]merge.Vote `json:"votes,omitempty"`

	// For a baseline: the message that a model would get, and the form of each answer.
	Parts []Part             `json:"parts,omitempty"`
	Items map[label.Key]Form `json:"items,omitempty"`

	Status Status `json:"status"`
}

// Status is the state of a clip and of the whole, as it is on disk.
type Status struct {
	Faults     map[label.Key]string `json:"faults"` // why answers do not count yet
	Finished   bool                 `json:"finished"`
	Done       int                  `json:"done"`                 // how many clips are finished
	Unfinished string               `json:"unfinished,omitempty"` // the next that is not
}

// A Save changes answers. Was has the answers that the page last saw, so that it cannot overwrite
// what another tab saved meanwhile.
type Save struct {
	Clip    string                      `json:"clip"`
	Basis   string                      `json:"basis"`   // of the View that was answered
	Answers map[label.Key]*label.Answer `json:"answers"` // nil removes one
	Was     map[label.Key]*label.Answer `json:"was"`
}

var (
	errUnknownClip = errors.New("this list has no clip")
	errConflict    = errors.New("another tab has changed this label")
	errNeeded      = errors.New("another tab has added answers that depend on it")
	errBaseless    = errors.New("another tab has removed the person or chain that it is about")
	errReplaced    = errors.New("the clip has changed since this tab opened it")
	errBadAnswer   = rating.ErrBadAnswer
)

// open starts p's session on a list of clips, whose labels have that header.
func (p Person) open(mode string, h label.Header, w work, ids []string) *Session {
	s := &Session{
		build: p.Build, out: p.Out, work: w, ids: ids,
		place: map[string]int{}, stamps: map[string]string{}, finished: map[string]bool{},
		about: About{
			Title: cmp.Or(h.Name, p.Build.Release.Title), Rater: p.Name, Mode: mode, Total: len(ids),
			Pipeline: h.Kind, Rubric: h.Rubric, Nodes: label.NodeKinds,
			Maslow: label.MaslowNeeds, Reiss: label.ReissDesires, Meanings: label.Definitions,
		},
	}
	for _, entry := range s.build.Lock.Clips {
		s.stamps[entry.ID] = s.stamp(entry.ID)
	}
	for i, id := range ids {
		s.place[id] = i
		if entry := s.build.Lock.Clip(id); entry != nil && mode != "baseline" {
			for _, file := range entry.Files() {
				s.allow(file.Path, nil)
			}
		}
		if _, _, finished := s.work.answers(id); finished {
			s.finished[id] = true
		}
	}
	return s
}

// Progress counts the finished clips, and all.
func (s *Session) Progress() (done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.finished), len(s.ids)
}

// Close frees the output for other sessions.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.work.Close()
}

func (s *Session) describe() About {
	s.mu.Lock()
	defer s.mu.Unlock()
	about, latest := s.about, s.place[s.latest]
	if about.Resume = s.unfinishedFrom(latest); about.Resume == "" {
		about.Resume = s.ids[latest]
	}
	return about
}

// unfinishedFrom finds the next unfinished clip, wrapping round at the end of the list.
func (s *Session) unfinishedFrom(place int) string {
	for i := range s.ids {
		if id := s.ids[(place+i)%len(s.ids)]; !s.finished[id] {
			return id
		}
	}
	return ""
}

func (s *Session) view(ctx context.Context, id string) (*View, error) {
	place, known := s.place[id]
	if !known {
		return nil, fmt.Errorf("%w called %s", errUnknownClip, records.Quote(id))
	}
	view := &View{ID: id, Number: place + 1, Offered: label.Sheet{}}
	if place > 0 {
		view.Previous = s.ids[place-1]
	}
	if place+1 < len(s.ids) {
		view.Next = s.ids[place+1]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.work.show(ctx, view); err != nil {
		return nil, err
	}
	for _, part := range view.Parts {
		if part.Path != "" {
			s.allow(part.Path, part.read)
		}
	}
	basis, err := s.basis(ctx, id)
	view.Basis = basis
	view.Answers, view.Status = s.status(id)
	return view, err
}

func (s *Session) basis(ctx context.Context, id string) (string, error) {
	clip, shown, err := s.work.basis(ctx, id)
	if err != nil {
		return "", err
	}
	// The page keeps its changes through this, and the next session tells whether they still fit.
	if now := s.stamp(clip); now != "" && now != s.stamps[clip] {
		return "", errors.New("this clip has been built again; restart benchcut annotate with the same command")
	}
	data, err := json.Marshal(shown)
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}

// stamp identifies a clip's video on disk, or its first file where it has none.
func (s *Session) stamp(clip string) string {
	if entry := s.build.Lock.Clip(clip); entry != nil {
		if files := entry.Files(); len(files) > 0 {
			return state.Stamp(filepath.Join(s.build.Dir, files[0].Path))
		}
	}
	return ""
}

func (s *Session) status(id string) (label.Sheet, Status) {
	answers, faults, finished := s.work.answers(id)
	if delete(s.finished, id); finished {
		s.finished[id] = true
	}
	return answers.With(nil), Status{faults, finished, len(s.finished), s.unfinishedFrom(s.place[id] + 1)}
}

func (s *Session) save(ctx context.Context, change Save) (Status, error) {
	if _, known := s.place[change.Clip]; !known {
		return Status{}, fmt.Errorf("%w called %s", errUnknownClip, records.Quote(change.Clip))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if basis, err := s.basis(ctx, change.Clip); err != nil || basis != change.Basis {
		return Status{}, cmp.Or(err, errReplaced)
	}
	stored, _, _ := s.work.answers(change.Clip)
	for key, answer := range change.Answers {
		// The page sends a change again if it got no reply, so one that is stored already is no conflict.
		if !holds(stored, key, change.Was[key]) && !holds(stored, key, answer) {
			return Status{}, errConflict
		}
	}
	if err := s.work.save(ctx, change.Clip, change.Answers); err != nil {
		return Status{}, err
	}
	s.latest = change.Clip
	_, status := s.status(change.Clip)
	return status, nil
}

func holds(sheet label.Sheet, key label.Key, answer *label.Answer) bool {
	stored, found := sheet[key]
	return found == (answer != nil) && (!found || stored.String() == answer.String())
}
