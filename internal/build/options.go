package build

import (
	"io"
	"maps"
	"slices"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const (
	// DefaultFrames is the usual number of context stills.
	DefaultFrames = 8
	// MaxStills is the most evenly spaced stills that can be asked of one clip.
	MaxStills = 10000
)

// Options that only a build's messages name.
const (
	optionMatch     option.Name = "match"
	optionLayout    option.Name = "layout"
	optionLabel     option.Name = "label"
	optionAudioOnly option.Name = "audio-only"
	optionShard     option.Name = "shard"
)

// Options say what to build and from where. Only Out is needed, but a zero value asks for
// nothing: without Frames there are no context stills, and without Network nothing is downloaded.
type Options struct {
	Out    string   // the folder to build in
	Tasks  []string // build only the clips that these tasks ask about; "none" stands for the dataset's own
	Splits []string // build only the clips of these splits
	// Labels keeps the clips with these labels, each written NAME=VALUE or VALUE. A clip needs one
	// of the values that are given for each name.
	Labels []string
	Limit  int         // build only so many clips, the first by id
	Shard  state.Shard // build only one part; a build without it then writes the lock
	Merge  bool        // build nothing, and write the lock from what shards have built
	Retry  bool        // also retry the clips that failed permanently, or had a poor stream
	Layout bool        // also write the folder that the benchmark's own code reads

	Media    []string                 // folders of finished clips and whole videos
	Excerpts string                   // a folder of the excerpts that a dataset has cut from its uploads
	Trims    string                   // a file that says where in its upload each of those starts
	Offsets  map[string]time.Duration // added to the spans of a clip or an upload, by its id
	Match    *manifest.Lock           // cut each clip where the one in this lock is found
	Network  *fetch.Options           // how to download; &fetch.Options{} has the defaults
	// FrameRate is how many images make a second in a folder of frames, where the release does not say.
	FrameRate float64

	cut.Quality
	Frames  int              // evenly spaced context stills of each clip
	NoClips bool             // make stills and transcripts, and no video
	Clamp   bool             // keep the part that exists of a span that runs past its video's end
	Check   bool             // decode every frame of each clip, to find damage
	Audio   *cut.AudioFormat // make only each clip's audio and transcript

	Jobs    int           // clips cut at once; 0 means one for each core
	Timeout time.Duration // ffmpeg's time for one clip; 0 means a limit that grows with its length

	Progress io.Writer // gets the progress, and what a rerun will redo
}

// check refuses options that are out of range, or name what the release does not have, since a
// mistake in them would otherwise go unnoticed.
func (o *Options) check(rel *release.Release) error {
	if err := option.CheckRanges(Declare, *o); err != nil {
		return err
	}
	unused := maps.Clone(o.Offsets)
	for i := range rel.Clips {
		delete(unused, rel.Clips[i].ID)
		delete(unused, rel.Clips[i].YouTubeID)
	}
	_, restores := rel.Benchmark.(release.Restorer)
	_, hasLayout := rel.Benchmark.(release.Layouter)
	matches := func(clip release.Clip) bool { return o.Match.Clip(clip.ID) != nil }
	switch {
	case o.Shard.Index < 0 || o.Shard.Index >= o.Shard.Of():
		return option.Errorf("%s counts from 0 to %d", optionShard, o.Shard.Of()-1)
	case len(unused) > 0:
		first := slices.Min(slices.Collect(maps.Keys(unused)))
		return option.Errorf("%s names %s, which is not a clip or YouTube id of this release", option.Offset, first)
	case o.Layout && !hasLayout:
		return option.Errorf("%s: %s has no layout of its own", optionLayout, rel.Title)
	case o.Match != nil && !slices.ContainsFunc(rel.Clips, matches):
		return option.Errorf("the lock given to %s has none of this release's clips", optionMatch)
	case o.Audio != nil && o.Match != nil:
		return option.Errorf("%s compares the video, which %s leaves out", optionMatch, optionAudioOnly)
	case o.Audio != nil && restores:
		return option.Errorf("%s: the clips of %s are text and images", optionAudioOnly, rel.Title)
	}
	return nil
}
