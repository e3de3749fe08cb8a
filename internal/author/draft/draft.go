// Package draft has a model write first labels for a build's clips, by the methods of the three
// benchmarks' papers. Every reply is checked, sent back with its error, and set aside if it stays unusable.
//
// A method is a list of stages that each clip goes through. Each call that a stage makes is first
// looked up in a journal by all that decides it, so resuming, a changed prompt and a dry run are one
// mechanism: the stages run again, and only calls that the journal lacks reach a model.
package draft

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// The options that messages name.
const (
	PipelineOption option.Name = "pipeline"
	reviewOption   option.Name = "review-model"
	filterOption   option.Name = "filter-model"
	textsOption    option.Name = "texts"
	rubricOption   option.Name = "rubric"
	framesOption   option.Name = "frames"
)

// DefaultRepairs is the usual Options.Repairs.
const DefaultRepairs = 2

// A Model is one that a run asks. A dry run needs no Client.
type Model struct {
	Name   string
	Client *chat.Client
}

// Options say what to draft, and with which models.
type Options struct {
	Pipeline *Pipeline
	Out      string // the drafts file

	Drafter Model
	// Reviewer checks questions against the video, and reviews motives. With no Name, the Drafter does.
	Reviewer Model
	// Filter, if it has a Name, is the model whose right answers drop questions.
	Filter Model
	Params chat.Params

	Texts   string // a folder of scripts or plots, each <clip id>.txt
	MaxSide int    // of the images that are sent, in pixels; 0 leaves them as built

	Repairs       int  // how often a bad reply is sent back
	RetrySetAside bool // ask again what earlier runs got no usable reply to
	Limit         int  // ask only about the first clips; 0 for all
	DryRun        bool // ask and write nothing
	Concurrency   int  // of the clients; 0 for runner.DefaultConcurrency
	Progress      io.Writer
}

// A run is what the work on all clips shares.
type run struct {
	Options
	build    *manifest.Build
	stories  *label.Stories
	journal  *journal
	summary  *Summary
	settings string // the options that can change any reply
	limits   string // those that can change only whether one is usable
	// inferred replaces the record that a file of an earlier release lacks.
	inferred label.Drafted
	// decoding has a slot for each video that may be decoded at once.
	decoding chan struct{}
}

// Run drafts the build's clips and writes those that are finished, also after an error. The Summary
// is nil only if nothing was begun.
func Run(ctx context.Context, build *manifest.Build, opts Options) (*Summary, error) {
	opts.Concurrency = cmp.Or(opts.Concurrency, runner.DefaultConcurrency)
	r := &run{Options: opts, build: build, stories: label.NewStories(build), summary: newSummary(opts)}
	r.decoding = make(chan struct{}, runtime.GOMAXPROCS(0))
	clips := slices.DeleteFunc(slices.Clone(build.Release.Clips), func(clip release.Clip) bool {
		entry := build.Lock.Clip(clip.ID)
		return entry == nil || entry.Status != manifest.OK
	})
	r.summary.Clips, r.summary.NotBuilt = len(clips), len(build.Release.Clips)-len(clips)
	if err := r.check(clips); err != nil {
		return nil, err
	}
	sampling := chat.Params{}
	maps.Copy(sampling, opts.Params)
	delete(sampling, chat.TokenLimit)
	params, err := json.Marshal(sampling)
	if err != nil {
		return nil, err
	}
	r.settings = fmt.Sprintf("%s %d", params, opts.MaxSide)
	r.limits = fmt.Sprintf("repairs %d, tokens %s", opts.Repairs, cmp.Or(string(opts.Params[chat.TokenLimit]), "any"))
	old, err := r.readStored()
	if err != nil {
		return nil, err
	}
	if r.journal, err = openJournal(opts); err != nil {
		return nil, err
	}
	if old.isUnrecorded() && !opts.DryRun {
		r.inferred = r.inferDrafted(ctx, old, clips)
		old.History.Drafted = r.inferred
	}
	if err := r.checkCorrections(old, clips); err != nil {
		return nil, errors.Join(err, r.journal.close())
	}
	// No request is made for a draft that would not be used.
	byHand := func(clip release.Clip) bool { return old.isCorrected(clip.ID) || old.isRemoved(clip.ID) }
	all, limit := clips, min(len(clips), cmp.Or(opts.Limit, len(clips)))
	chosen := len(slices.DeleteFunc(slices.Clone(all[:limit]), byHand))
	clips = slices.DeleteFunc(slices.Clone(all), byHand)
	finished := make([]*work, len(clips))
	if !opts.DryRun {
		err = r.draftClips(ctx, clips[:chosen], finished)
	}
	// The other clips keep the drafts that they have.
	for i, clip := range clips {
		var failure error
		if r.DryRun && i < chosen { // what a clip past the limit lacks is no part of the plan
			if finished[i], failure = r.draft(ctx, clip, planning); !errors.Is(failure, errNotAsked) {
				err = cmp.Or(err, failure)
			}
		} else if finished[i] == nil {
			finished[i], _ = r.draft(ctx, clip, replaying) // one that fails is not finished
		}
	}
	return r.summary, errors.Join(err, r.write(all, finished), r.journal.close())
}

// check refuses options that do not fit the pipeline or the build.
func (r *run) check(clips []release.Clip) error {
	kind := r.Pipeline.Kind
	lacks := func(is func(stageSpec) bool) bool { return !slices.ContainsFunc(methods[kind], is) }
	switch {
	case r.Reviewer.Name != "" && lacks(func(s stageSpec) bool { return s.role == reviewer }):
		return option.Errorf("the pipeline %s has no review stage, so it takes no %s", kind, reviewOption)
	case r.Filter.Name != "" && lacks(func(s stageSpec) bool { return s.role == filterer }):
		return option.Errorf("the pipeline %s has no filter stage, so it takes no %s", kind, filterOption)
	case r.Texts != "" && lacks(func(s stageSpec) bool { return s.name == alignStage }):
		return option.Errorf("the pipeline %s reads no scripts, so it takes no %s", kind, textsOption)
	case len(clips) == 0:
		return fmt.Errorf("%s has no built clip; 'benchcut status' shows why", r.build.Dir)
	}
	if info, err := os.Stat(r.Texts); r.Texts != "" && (err != nil || !info.IsDir()) {
		return option.Errorf("%s is not a folder; give %s a folder with a text for each clip, named CLIP.txt",
			r.Texts, textsOption)
	}
	for _, clip := range clips {
		entry := r.build.Lock.Clip(clip.ID)
		if err := r.build.CheckCut(entry); err != nil {
			return err
		}
		hasFrames := slices.ContainsFunc(entry.Stills, func(s manifest.Still) bool { return s.Context })
		if kind.HasStory() && entry.Video == nil && len(entry.Assets) == 0 {
			return fmt.Errorf("clip %s was built with no video, so it has no shots to show", records.Quote(clip.ID))
		} else if !kind.HasStory() && !hasFrames {
			return fmt.Errorf("clip %s has no stills to show; the pipeline %s needs a build made with %s above 0",
				records.Quote(clip.ID), kind, framesOption)
		}
	}
	return nil
}

func (r *run) model(of role) Model {
	switch {
	case of == filterer:
		return r.Filter
	case of == reviewer && r.Reviewer.Name != "":
		return r.Reviewer
	}
	return r.Drafter
}

func (r *run) draftClips(ctx context.Context, clips []release.Clip, finished []*work) error {
	jobs := make([]runner.Job, len(clips))
	for i, clip := range clips {
		jobs[i] = runner.Job{Name: clip.ID, Group: clip.ID, Do: func(ctx context.Context) (err error) {
			finished[i], err = r.draft(ctx, clip, asking)
			return err
		}}
	}
	meter := progress.New(cmp.Or(r.Progress, io.Discard), "clip", len(jobs))
	defer meter.Close()
	// The clients bound the calls. With more clips in hand than that, a call is always waiting while
	// other clips read their pictures and check their replies.
	result, err := runner.Run(ctx, jobs, runner.Options{Concurrency: 2 * r.Concurrency, Progress: meter})
	r.summary.Failed = result.Failed
	return err
}
