// Package build turns a release into a folder of clips, stills and transcripts, and says in a lock
// what became of each clip.
//
// A run plans first: it compares each clip's record with what is now asked, which needs neither
// ffmpeg nor the network. It then works on the clips that differ, and merges the lock from the
// records. Whatever stops it, the next run goes on from the records.
package build

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/layout"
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
	restorer      release.Restorer // nil where the clips are video

	out     *folder
	library *library
	trims   *trimBook
	client  *fetch.Client   // nil offline
	meter   *progress.Meter // nil until there is work
	ffmpeg  *media.FFmpeg
	// checkFFmpeg tells whether ffmpeg itself is unfit. It costs processes, so it is called only
	// after a failure.
	checkFFmpeg func() error

	unsafe  map[string][]release.Finding // what keeps clips from being built, by id
	aliases map[string]int               // how many clips claim each second name of a transcript
	// outcomes has one for each of the release's clips. A goroutine writes only its own clips'.
	outcomes []outcome
}

// An outcome is how this run left a clip.
type outcome struct {
	mine  bool  // the clip is in this run's splits and shard
	built bool  // this run worked on it, with success
	miss  *miss // nil if its record holds what was asked
	// spurned is why a new source could not replace a clip that is still whole.
	spurned *miss
}

// Run builds what is missing from opts.Out or has changed. A clip that cannot be built is in the
// summary, and is no error. Once the lock is written, even an error comes with the summary.
func Run(ctx context.Context, rel *release.Release, opts Options) (*Summary, error) {
	b, err := newBuilder(ctx, rel, opts)
	if err != nil {
		return nil, err
	}
	defer b.out.root.Close()
	leave, err := b.out.claim(ctx, b.Shard, b.prepare)
	if err != nil {
		return nil, err
	}
	defer leave()

	jobs, selected, err := b.plan(ctx)
	if err != nil {
		return nil, err
	}
	if len(jobs) > 0 || b.Shard.count() > 1 {
		if err := b.work(ctx, jobs, selected); err != nil {
			return nil, err
		}
	}
	summary, err := b.finish(ctx)
	if err == nil && b.Layout && b.Shard.count() == 1 {
		summary.layout, err = layout.Write(ctx, b.Out, b.Log)
	}
	return summary, err
}

func newBuilder(ctx context.Context, rel *release.Release, opts Options) (b *builder, err error) {
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	opts.Log = cmp.Or(opts.Log, io.Discard)
	b = &builder{Options: opts, release: rel, outcomes: make([]outcome, len(rel.Clips))}
	b.restorer, _ = rel.Benchmark.(release.Restorer)
	if err := opts.check(rel); err != nil {
		return nil, err
	}
	if b.ffmpeg, err = media.Find(); err != nil && !opts.Merge {
		return nil, err
	}
	b.checkFFmpeg = sync.OnceValue(func() error { return checkFFmpeg(ctx, b.ffmpeg) })
	if b.library, err = openLibrary(&opts, rel); err != nil {
		return nil, err
	}
	if opts.Network != nil {
		network := *opts.Network
		network.MaxHeight = opts.MaxHeight
		network.Log = func(line string) { b.meter.Printf("%s", line) }
		b.client = fetch.New(network)
	}
	if b.trims, err = readTrims(ctx, b.library.trimFiles, b.client); err != nil {
		return nil, err
	}
	b.unsafe, b.aliases = validate.Clips(rel), countAliases(rel.Clips)
	b.out, err = openFolder(opts.Out)
	return b, err
}

// Check refuses what Run would refuse before it touches OUT, for a caller that leaves the run to
// other processes.
func Check(rel *release.Release, opts Options) error {
	if err := opts.check(rel); err != nil {
		return err
	}
	files, err := openLibrary(&opts, rel)
	if err == nil {
		_, err = readTrims(context.Background(), files.trimFiles, nil)
	}
	return err
}
