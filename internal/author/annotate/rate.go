package annotate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/web/player"
)

// A Person is who works on what, and where their work is kept.
type Person struct {
	Build *manifest.Build
	Name  string
	Out   string
}

func (p *Person) check() error {
	if p.Name = strings.TrimSpace(p.Name); p.Name == "" {
		return option.Errorf("%s needs a name", rating.RaterOption)
	}
	return output.Local(p.Out)
}

// RateOptions say what is rated, and how.
type RateOptions struct {
	Drafts string // the file; without it, labels are written from scratch
	// Pipeline and Rubric, a file, are for work with no drafts.
	Pipeline label.Kind
	Rubric   string
	Plan     rating.Plan
}

// A rater checks drafts, or writes labels.
type rater struct {
	*rating.Writer
	build   *manifest.Build
	drafts  map[string]label.Clip
	blind   map[string]bool
	stories *label.Stories
}

// Rate opens a rater's session.
func Rate(p Person, opts RateOptions) (*Session, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if err := opts.Plan.Check(p.Name); err != nil {
		return nil, err
	}
	set, err := opts.labels(p.Build)
	if err != nil {
		return nil, err
	}
	r := &rater{build: p.Build, stories: label.NewStories(p.Build), drafts: map[string]label.Clip{}}
	var ids []string
	for _, clip := range set.Clips {
		if opts.Drafts == "" || !clip.Empty() {
			clip.Dropped = nil
			r.drafts[clip.ID], ids = clip, append(ids, clip.ID)
		}
	}
	var notes []string
	if n := len(set.Clips) - len(ids); n > 0 {
		notes = append(notes, fmt.Sprintf("left out %s for which drafting produced no label", plural.Count(n, "clip")))
	}
	if opts.Drafts == "" {
		opts.Plan.Blind = 0
	}
	// Clips are assigned before those that this build lacks are dropped, so that all raters agree.
	assigned := newAssignment(p, opts.Plan, set, ids)
	ids = assigned.clipsOfRater(ids, r.drafts)
	if opts.Drafts != "" {
		assigned.useOthersDrafts(r.drafts)
	} else if assigned.hadDrafts() {
		return nil, option.Errorf("%s was started with drafts; give them with %s to resume it", p.Out, draftsOption)
	}
	ids, unbuilt, err := builtClips(p.Build, ids, r.drafts)
	if err != nil {
		return nil, err
	}
	if set.Build, err = filepath.Abs(p.Build.Dir); err != nil {
		return nil, err
	}
	r.blind = assigned.blind
	header := rating.Header{Rater: p.Name, Plan: opts.Plan, Labels: set.Header}
	if r.Writer, err = rating.Open(p.Out, header); err != nil {
		return nil, err
	}
	r.AssumeFootage(set)
	if err := assigned.record(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	notes = slices.Concat(notes, unbuilt, r.Restart(ids, func(draft label.Clip) bool {
		return matchesBuild(p.Build.Lock.Clip(draft.ID), draft.Video)
	}))
	s := p.open("rate", set.Header, r, ids)
	s.Notes, s.latest = notes, r.Latest
	return s, nil
}

func (opts RateOptions) labels(build *manifest.Build) (set *label.Set, err error) {
	if opts.Drafts != "" {
		return label.Read(opts.Drafts)
	}
	kind := cmp.Or(opts.Pipeline, label.Kinds[0])
	if !slices.Contains(label.Kinds, kind) {
		return nil, option.Errorf("%s is %q, expected one of %q", pipelineOption, kind, label.Kinds)
	}
	set = &label.Set{Header: label.Header{Kind: kind, Rubric: kind.DefaultRubric()}}
	if opts.Rubric != "" {
		if set.Rubric, err = kind.ReadRubric(opts.Rubric); err != nil {
			return nil, err
		}
		set.Name = set.Rubric.Name
	}
	for _, clip := range build.Release.Clips {
		set.Clips = append(set.Clips, label.NewClip(build, clip))
	}
	return set, nil
}

// matchesBuild reports whether labels are about a clip as it is built.
func matchesBuild(entry *manifest.Entry, video label.Video) bool {
	return entry != nil && video.HasSpanOf(entry) && video.MatchesFootage(entry.Fingerprint)
}

// builtClips keeps the clips that the build has, with the same footage. Their labels must be about the same spans.
func builtClips(build *manifest.Build, ids []string, drafts map[string]label.Clip) (kept, notes []string, err error) {
	lacking := 0
	for _, id := range ids {
		entry, video := build.Lock.Clip(id), drafts[id].Video
		if entry == nil || entry.Status != manifest.OK {
			lacking++
			continue
		}
		if err := build.CheckCut(entry); err != nil {
			return nil, nil, err
		}
		if !video.HasSpanOf(entry) {
			return nil, nil, fmt.Errorf("clip %s runs from %s to %s s in %s, but its labels are about %s to %s s; "+
				"name the build that they were made from",
				records.Quote(id), entry.Start, entry.End, build.Dir, video.Start, video.End)
		}
		if video.MatchesFootage(entry.Fingerprint) {
			kept = append(kept, id)
		} else {
			notes = append(notes, fmt.Sprintf("left out clip %s: %s has different footage from what was labelled; "+
				"draft and rate it again", records.Quote(id), build.Dir))
		}
	}
	switch {
	case len(kept) == 0:
		none := fmt.Sprintf("there is nothing to do: %s has none of this person's %s",
			build.Dir, plural.Count(len(ids), "clip"))
		err = errors.New(strings.Join(append([]string{none}, notes...), "\n"))
	case lacking > 0:
		notes = append(notes, fmt.Sprintf("left out %s that %s lacks", plural.Count(lacking, "clip"), build.Dir))
	}
	return kept, notes, err
}

// begin gives the work on a clip. Once begun, it keeps its draft, even if the drafts are made again.
func (r *rater) begin(ctx context.Context, id string) (work *rating.Work, err error) {
	if work := r.Clips[id]; work != nil {
		return work, nil
	}
	clip := r.drafts[id]
	if r.Labels.Kind.HasStory() && clip.Story == nil {
		if clip.Story, err = r.stories.Of(ctx, id); err != nil {
			return nil, err
		}
		r.drafts[id] = clip
	}
	return &rating.Work{Draft: clip, Blind: r.blind[id]}, nil
}

func (r *rater) show(ctx context.Context, view *View) error {
	work, err := r.begin(ctx, view.ID)
	if err != nil {
		return err
	}
	draft := label.NewDraft(work.Draft)
	view.Media, view.Story = player.Load(r.build, r.build.Lock.Clip(view.ID)), work.Draft.Story
	view.Blind, view.Offered = work.Blind, offered(draft, work.Blind)
	view.Order = draft.Keys(view.Offered)
	return nil
}

func (r *rater) basis(ctx context.Context, id string) (string, any, error) {
	work, err := r.begin(ctx, id)
	if err != nil {
		return "", nil, err
	}
	return id, []any{shownOf(work.Draft), work.Blind}, nil
}

// shownOf is what a page shows of a draft.
func shownOf(clip label.Clip) []any {
	return []any{label.NewDraft(clip).Sheet, clip.Story, clip.Video.Start, clip.Video.End, clip.Video.Seen}
}

// offered is the draft or, for a blind clip, only what says which labels are wanted: the cast,
// and questions and behaviours without their answers. A chain would give those away.
func offered(draft *label.Draft, blind bool) label.Sheet {
	if !blind {
		return draft.Sheet
	}
	sheet := label.Sheet{}
	for key, answer := range draft.Sheet {
		if key.Type() != label.OfScore && key.Type() != label.OfChain {
			sheet[key] = answer.Unanswered(key)
		}
	}
	return sheet
}

func (r *rater) answers(id string) (label.Sheet, map[label.Key]string, bool) {
	work := r.Clips[id]
	if work == nil {
		return nil, map[label.Key]string{}, false
	}
	draft := label.NewDraft(work.Draft)
	wanted := r.Labels.Required(offered(draft, work.Blind).With(work.Answers))
	faults, finished := checkAnswers(r.Labels, work.Draft, wanted, draft.Sheet, work.Answers)
	// A clip with nothing left to ask would be in no release, so it needs a rejection and its reason.
	sheet := draft.Sheet.With(work.Answers)
	asks := slices.ContainsFunc(draft.Keys(sheet), func(key label.Key) bool {
		return key.Type() == r.Labels.Kind.Asked() && sheet.Keeps(key)
	})
	return work.Answers, faults, finished && (asks || work.Answers[label.WholeClip].Rejected)
}

func (r *rater) save(ctx context.Context, id string, changes map[label.Key]*label.Answer) error {
	work, err := r.begin(ctx, id)
	if err != nil {
		return err
	}
	if err := checkNeeds(label.NewDraft(work.Draft).Sheet, work.Answers, changes); err != nil {
		return err
	}
	return r.Save(rating.Change{Clip: id, Draft: &work.Draft, Blind: work.Blind, Answers: changes})
}
