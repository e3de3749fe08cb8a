// Package build turns a release into a folder of clips, stills and transcripts, and says in a lock
// what became of each clip.
//
// A run plans first: it compares each clip's record with what is now asked, which needs neither
// ffmpeg nor the network. It then works on the clips that differ, and merges the lock from the
// records. Whatever stops it, the next run goes on from the records.
//
// Below it, source finds where a clip comes from, schedule says when it is worked on, cut makes its
// files, state keeps them, and miss explains what went wrong.
package build

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/layout"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/validate"
)

// A builder is one run.
type builder struct {
	Options
	release       *release.Release
	releaseDigest string
	revisions     map[string]string // of the datasets on the Hub that this run names
	lockHeader    manifest.Header
	restorer      release.Restorer // nil where the clips are video
	ownStories    OwnStories
	selected      []int                        // the clips that are asked for, of all shards
	unsafe        map[string][]release.Finding // what keeps clips from being built, by id

	out     *state.Folder
	finder  *source.Finder
	sources *state.Sources
	cutter  *cut.Cutter
	client  *fetch.Client   // nil offline
	meter   *progress.Meter // nil until there is work
	journal *state.Journal  // likewise
	// checkFFmpeg tells whether ffmpeg itself is at fault. It costs processes, so it is called only
	// after a failure.
	checkFFmpeg func() error
	ready       func(*manifest.Entry) // a study's; may be nil

	// outcomes has one for each of the release's clips. A goroutine writes only its own clips'.
	outcomes []outcome
}

// An outcome is how this run left a clip.
type outcome struct {
	inShard   bool        // the clip is selected, and in this run's shard
	needsWork bool        // the plan has not settled it
	built     bool        // this run worked on it, with success
	miss      *miss.Error // nil if its record holds what was asked
	// unusable is why a new source could not replace a clip that is still whole.
	unusable  *miss.Error
	conflicts []string // as in source.Origin
}

// Run builds what is missing from opts.Out or has changed. A clip that cannot be built is in the
// summary, and is no error. Once the lock is written, even an error comes with the summary.
func Run(ctx context.Context, rel *release.Release, opts Options) (*Summary, error) {
	b, err := newBuilder(ctx, rel, opts)
	if err != nil {
		return nil, err
	}
	return b.run(ctx)
}

func (b *builder) run(ctx context.Context) (_ *Summary, err error) {
	ctx = b.withHub(ctx)
	if b.out, err = state.Open(b.Out, b.Progress); err != nil {
		return nil, err
	}
	defer b.out.Close()
	b.sources = state.SourcesOf(b.Out)
	err = b.out.Claim(ctx, b.Shard, func() (err error) {
		if b.lockHeader, err = b.header(); err != nil {
			return err
		}
		if b.cutter.InStudy, err = b.out.ReadsInPlace(b.cutter.Spare); err != nil {
			return err
		}
		if b.releaseDigest, err = b.out.SyncRelease(b.release, b.lockHeader); err != nil {
			return err
		}
		return b.out.RecheckDamaged()
	})
	if err != nil {
		return nil, err
	}

	jobs, err := b.plan(ctx)
	if err != nil {
		return nil, err
	}
	b.announceDownloads(ctx, jobs)
	if len(jobs) > 0 || b.Shard.Of() > 1 {
		if err := b.work(ctx, jobs); err != nil {
			return nil, err
		}
	}
	summary, err := b.finish(ctx)
	if err == nil && b.Layout && b.Shard.Of() == 1 {
		summary.layout, err = layout.Write(ctx, b.Out, b.Progress)
	}
	return summary, err
}

// newBuilder does all that can be done without touching the build's folder.
func newBuilder(ctx context.Context, rel *release.Release, opts Options) (b *builder, err error) {
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	opts.Progress = cmp.Or(opts.Progress, io.Discard)
	b = &builder{Options: opts, release: rel, outcomes: make([]outcome, len(rel.Clips))}
	b.restorer, _ = rel.Benchmark.(release.Restorer)
	b.ownStories = OwnStoriesOf(rel, opts.Media)
	if opts.Out == "" {
		return nil, option.Errorf("%s needs a folder", option.Out)
	}
	if err := opts.check(rel); err != nil {
		return nil, err
	}
	if b.selected, err = opts.selectClips(rel); err != nil {
		return nil, err
	}
	ffmpeg, err := media.Find()
	if err != nil && !opts.Merge {
		return nil, err
	}
	b.checkFFmpeg = sync.OnceValue(func() error { return checkFFmpeg(ctx, ffmpeg) })
	if opts.Network != nil {
		network := *opts.Network
		network.MaxHeight, network.Thorough = opts.MaxHeight, opts.Retry
		network.Log = func(line string) { b.meter.Printf("%s", line) }
		b.client = fetch.New(network)
	}
	ctx = b.withHub(ctx)
	if err := b.pin(ctx); err != nil {
		return nil, err
	}
	timeout := schedule.Timeout(opts.Timeout)
	b.finder, err = source.NewFinder(ctx, rel, source.Options{
		Out: opts.Out, Media: b.Media, Excerpts: b.Excerpts, Trims: opts.Trims, Offsets: opts.Offsets,
		Match: opts.Match, Client: b.client, AudioOnly: opts.Audio != nil, FFmpeg: ffmpeg, Timeout: timeout,
		Progress: opts.Progress, FrameRate: opts.FrameRate,
	})
	if err != nil {
		return nil, err
	}
	b.cutter = &cut.Cutter{
		Options: cut.Options{
			Quality: opts.Quality, Frames: opts.Frames, NoClips: opts.NoClips, Audio: opts.Audio,
			Clamp: opts.Clamp, Check: opts.Check,
		},
		Aliases: cut.CountAliases(rel.Clips), FFmpeg: ffmpeg, Timeout: timeout,
		Version: sync.OnceValue(func() string { return versionOf(ctx, ffmpeg) }),
	}
	b.unsafe = validate.Clips(rel)
	return b, nil
}

// Check refuses what Run would refuse before it touches the folder, for a caller that leaves the
// run to other processes.
func Check(ctx context.Context, rel *release.Release, opts Options) error {
	_, err := NewForecast(ctx, Study{}, rel, opts)
	return err
}

// checkFFmpeg fails if ffmpeg was built without something that every clip needs.
func checkFFmpeg(ctx context.Context, ffmpeg *media.FFmpeg) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // one that hangs is not known to lack anything
	defer cancel()
	if lacks, _ := ffmpeg.MissingFeatures(ctx); len(lacks) > 0 {
		err := fmt.Errorf("this ffmpeg was built without %s: %w", strings.Join(lacks, ", "), media.ErrNoFFmpeg)
		return miss.Stop(err)
	}
	return nil
}

// versionOf is empty for an ffmpeg that does not tell, whose clips are no worse for that.
func versionOf(ctx context.Context, ffmpeg *media.FFmpeg) string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	version, _ := ffmpeg.ShortVersion(ctx)
	return version
}
