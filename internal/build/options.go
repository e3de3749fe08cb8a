package build

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/layout"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

const (
	// DefaultFrames is the usual number of context stills.
	DefaultFrames = 8
	// MaxStills is the most evenly spaced stills that can be asked of one clip.
	MaxStills = 10000
)

// Options say what to build and from where.
type Options struct {
	Out    string
	Splits []string // empty means every clip
	Shard  Shard
	// Merge builds nothing, and writes the lock from what shards have built.
	Merge bool
	// Retry tries again the clips whose failure is unlikely to have passed.
	Retry bool
	// Layout also writes the benchmark's own layout, after the lock. A shard leaves it for the merge.
	Layout bool

	Media []string // folders of finished clips and whole uploads
	Cuts  string   // a dataset's folder of cuts, with their trims and captions
	Trims string   // a file of trims
	// Offsets replace trims. A key is a clip's id or an upload's.
	Offsets map[string]time.Duration
	// Match is the authors' lock, whose clips are looked for around the stated spans.
	Match *manifest.Lock
	// Network is nil for a build that stays offline.
	Network *fetch.Options

	Quality
	Frames int // context stills
	// NoClips makes no video. One that is there, and still right, stays.
	NoClips bool

	Jobs    int           // clips cut at once; 0 means one for each core
	Timeout time.Duration // for one clip; 0 means a limit that grows with its length

	Log io.Writer // for progress; nil means none
}

// Quality is how clips and stills are encoded. The zero value is the default.
type Quality struct {
	MaxHeight int
	CRF       int
	NoSound   bool
	Reencode  bool
	Stills    frames.Format
}

func (q Quality) job(start, end time.Duration) media.Job {
	return media.Job{Start: start, End: end, CRF: q.CRF, Mute: q.NoSound, Encode: q.Reencode, MaxHeight: q.MaxHeight}
}

// recorded are the options as the lock states them, without those that have no effect.
func (o *Options) recorded() manifest.Options {
	r := manifest.Options{MaxHeight: o.MaxHeight}
	if !o.NoClips {
		r.NoSound, r.Reencode = o.NoSound, o.Reencode
	}
	if !o.NoClips && o.CRF != media.DefaultCRF {
		r.CRF = o.CRF
	}
	if !o.Stills.PNG && o.Stills.Quality != frames.DefaultQuality {
		r.StillQuality = o.Stills.Quality
	}
	return r
}

// offset is the one that the user gave for a clip, if any.
func (o *Options) offset(clip *release.Clip) (time.Duration, bool) {
	if offset, ok := o.Offsets[clip.ID]; ok {
		return offset, true
	}
	offset, ok := o.Offsets[clip.YouTubeID]
	return offset, ok
}

func (o *Options) selects(clip *release.Clip) bool {
	return len(o.Splits) == 0 || slices.ContainsFunc(clip.Splits, func(split string) bool { return slices.Contains(o.Splits, split) })
}

// check refuses options that name what the release has not, since a slip in them would
// otherwise go unseen.
func (o *Options) check(rel *release.Release) error {
	unused, splits := maps.Clone(o.Offsets), map[string]bool{}
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		delete(unused, clip.ID)
		delete(unused, clip.YouTubeID)
		for _, split := range clip.Splits {
			splits[split] = true
		}
	}
	if len(unused) > 0 {
		return option.Errorf("--offset names %s, which is no clip or YouTube id of this release", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	for _, split := range o.Splits {
		if len(splits) == 0 {
			return option.Errorf("this release has no splits; leave --split out")
		}
		if !splits[split] {
			return option.Errorf("this release has no split %q; it has %s", split, strings.Join(slices.Sorted(maps.Keys(splits)), ", "))
		}
	}
	if err := layout.Check(rel); o.Layout && err != nil {
		return option.Errorf("--layout: %w", err)
	}
	if o.Match != nil && !slices.ContainsFunc(rel.Clips, func(c release.Clip) bool { return o.Match.Clip(c.ID) != nil }) {
		return option.Errorf("the lock given to --match has none of this release's clips")
	}
	return nil
}

// ReadMatch reads the authors' lock for a build in out.
func ReadMatch(path, out string) (*manifest.Lock, error) {
	if sameFile(path, filepath.Join(out, manifest.LockName)) {
		return nil, option.Errorf("--match %s is the lock that this build replaces; copy it to another name first", path)
	}
	return manifest.ReadLock(path)
}

// A Shard is one of Count parts of a build, from 0. The zero value is the whole build. It can be
// a flag's value.
type Shard struct{ Index, Count int }

func (s Shard) count() int { return max(1, s.Count) }

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Set reads a shard written as I/N.
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 0 || index >= count {
		return fmt.Errorf("write I/N, with I from 0 to N-1, such as 0/4")
	}
	*s = Shard{index, count}
	return nil
}

// Type names the value in a command's help.
func (*Shard) Type() string { return "I/N" }
