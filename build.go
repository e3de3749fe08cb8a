package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// DefaultFrames is the number of context stills that the build command takes.
const DefaultFrames = build.DefaultFrames

type (
	// BuildOptions say what to build and from where. Only Out is needed, but a zero value asks for
	// nothing: without Frames there are no context stills, and without Network nothing is downloaded.
	BuildOptions = build.Options
	// A Shard is part Index of Count, from 0.
	Shard = state.Shard
	// Quality is how clips and stills are encoded: MaxHeight, CRF, NoSound, Reencode and Stills.
	Quality = cut.Quality
	// AudioFormat is the form of a clip's sound: FLAC or else WAV, with a Rate and Channels that are
	// the source's if 0.
	AudioFormat = cut.AudioFormat

	// A BuildSummary has the fields that `benchcut build --json` prints. Failed reports whether some
	// clip could not be built.
	BuildSummary = build.Summary
	// A ClipGroup is the clips of a summary that have the same trouble.
	ClipGroup = build.Group
	// A ShardReport is how far one shard has come.
	ShardReport = build.ShardReport
)

// Build makes those of a release's clips, stills and transcripts that are missing from opts.Out or
// have changed. A clip that cannot be built is in the summary, and is no error. Once the lock is
// written, even an error comes with the summary.
func Build(ctx context.Context, rel *release.Release, opts BuildOptions) (*BuildSummary, error) {
	return build.Run(ctx, rel, opts)
}

// A BuildFolder is a finished build: its Dir, its Lock and its copy of the Release. Read gives one
// of its files, if that is still what the lock says.
type BuildFolder = manifest.Build

// A Lock says what became of each of its Clips.
type Lock = manifest.Lock

// The parts of a Lock have the fields that docs/reference/lock.md lists.
//
//nolint:revive // One comment serves them all.
type (
	LockHeader     = manifest.Header
	LockEntry      = manifest.Entry
	LockStatus     = manifest.Status
	LockSource     = manifest.Source
	LockOptions    = manifest.Options
	LockFile       = manifest.File
	LockVideo      = manifest.Video
	LockAudio      = manifest.Audio
	LockStill      = manifest.Still
	LockTranscript = manifest.Transcript
	LockWarning    = manifest.Warning
)

// StatusOK is the status of a clip that was built.
const StatusOK = manifest.OK

// OpenBuild opens the finished build in dir.
func OpenBuild(ctx context.Context, dir string) (*BuildFolder, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return manifest.Open(dir)
}

// ReadLock reads a lock by itself, such as the one that a benchmark's authors publish.
func ReadLock(path string) (*Lock, error) { return manifest.ReadLock(path) }
