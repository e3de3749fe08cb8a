package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/imageseq"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// Declare fills in the defaults of the build command, and declares the options that describe a build
// as a whole. Out is the caller's to set, and so are the options of shards.
func Declare(s *option.Set, o *Options) {
	o.Frames, o.Offsets = cmp.Or(o.Frames, DefaultFrames), map[string]time.Duration{}
	s.Each(&o.Media, option.Media, option.Folder,
		"a `DIR` of finished clips or whole videos, searched with its subfolders; or a zip or tar (repeatable)")
	s.Float(&o.FrameRate, "frame-rate", imageseq.MinRate, imageseq.MaxRate,
		"read a folder of numbered images as a video with `N` of them to a second")
	s.Path(&o.Excerpts, option.Excerpts, option.Folder, "Social-IQ 2.0's `DIR`, with its 60 s excerpts in video/")
	s.Path(&o.Trims, option.Trims, option.File, "Social-IQ's trims.json, a `FILE` that says where each excerpt starts")
	s.Func(option.Offset, option.Pair,
		"`ID=SECONDS` to add to the span of a clip or upload, in place of its trim (repeatable)",
		o.addOffset).Repeatable = true
	var match string
	s.Path(&match, optionMatch, option.File, "cut each clip where the one in the authors' `LOCK` is found")
	DeclareSelection(s, o)
	s.Switch(&o.Clamp, "clamp", "keep the part that exists of a span that runs past its video's end")
	s.Int(&o.Frames, "frames", 0, MaxStills, "take `N` evenly spaced context stills of each clip")
	s.Switch(&o.NoClips, "no-clips", "write stills and transcripts, and no video")
	declareAudio(s, o)
	s.Switch(&o.Check, "check", "decode every frame of each clip, and fail a clip with damage in any")
	s.Switch(&o.Layout, optionLayout,
		"also write OUT/layout, the folder that the benchmark's own code reads (Social-IQ 2.0)")
	s.Switch(&o.Retry, "retry", "also retry the clips that failed permanently (gone, private, restricted, short or "+
		"unmatched), or had a poor stream")
	s.Int(&o.Jobs, "jobs", 0, 1024, "cut `N` clips at once (default: one for each core)")
	s.Duration(&o.Timeout, option.Timeout, 0,
		"stop ffmpeg after this `DURATION` on one clip (default: 2m plus ten times the clip's length)")
	DeclareSource(s, &o.Network, &o.Quality)
	DeclareClip(s, &o.Quality)
	DeclareStills(s, &o.Stills)

	s.Excludes(optionLayout, "no-clips")
	s.Excludes(optionAudioOnly, optionLayout, "no-clips", "frames", "check", "max-height", "crf", "no-sound", "reencode",
		"still-quality", "png")
	s.Then(func() (err error) {
		if match == "" {
			return nil
		} else if state.SameFile(match, filepath.Join(o.Out, manifest.LockName)) {
			return option.Errorf("%s %s is the lock that this build replaces; copy it to another name first",
				optionMatch, match)
		}
		if o.Match, err = manifest.ReadLock(match); err != nil {
			return &option.FileError{Option: optionMatch, Err: err}
		}
		return nil
	})
}

// addOffset reads ID=SECONDS.
func (o *Options) addOffset(text string) error {
	i := strings.LastIndex(text, "=")
	if i < 1 {
		return errors.New("write ID=SECONDS, such as 4AmVjblOvy4=59.98")
	}
	id := text[:i]
	seconds, negative := strings.CutPrefix(strings.TrimPrefix(text[i+1:], "+"), "-")
	offset, err := release.ParseTime(seconds)
	if err != nil {
		return err
	} else if negative {
		offset = -offset
	}
	if earlier, ok := o.Offsets[id]; ok && earlier != offset {
		return fmt.Errorf("%s is given two different offsets", id)
	}
	o.Offsets[id] = offset
	return nil
}

// DeclareSelection declares the options that choose some of a release's clips.
func DeclareSelection(s *option.Set, o *Options) {
	s.List(&o.Splits, option.Split, "take only the clips of this `SPLIT` (repeatable)")
	s.Each(&o.Tasks, option.Task, option.Text,
		"take only the clips that this `TASK` asks about; none takes a dataset's own clips (repeatable)")
	s.Each(&o.Labels, optionLabel, option.Pair,
		"take only the clips with this `[NAME=]VALUE` among their labels (repeatable)")
	s.Int(&o.Limit, "limit", 1, option.Unbounded, "take only the first `N` of the clips, by id")
}

func declareAudio(s *option.Set, o *Options) {
	format := *cmp.Or(o.Audio, &cut.AudioFormat{})
	s.Switch(new(bool), optionAudioOnly, "write each clip's audio to OUT/audio as WAV, and no video or stills")
	s.Switch(&format.FLAC, "flac", "write that audio as FLAC")
	s.Int(&format.Rate, "sample-rate", 1000, 384000, "write that audio at `N` Hz (default: the source's)")
	s.Int(&format.Channels, "channels", 1, 8, "write that audio with `N` channels (default: the source's)")
	s.Enables(optionAudioOnly, "flac", "sample-rate", "channels")
	s.Then(func() error {
		if s.Given(optionAudioOnly) {
			o.Audio = &format
		}
		return nil
	})
}

// DeclareSource declares where a video may come from, and how large. The network stays nil offline.
func DeclareSource(s *option.Set, network **fetch.Options, q *cut.Quality) {
	online := new(fetch.Options)
	declareFetch(s, online)
	s.Switch(new(bool), option.Offline, "never use the network")
	s.Int(&q.MaxHeight, "max-height", 2, 1<<15, "scale a taller video down to `N` pixels, and download no taller stream")
	s.Then(func() error {
		if s.Given(option.Offline) {
			return nil
		}
		*network = online
		return checkFetch(online)
	})
}

// DeclareClip declares how clips are encoded.
func DeclareClip(s *option.Set, q *cut.Quality) {
	q.CRF = cmp.Or(q.CRF, media.DefaultCRF)
	s.Int(&q.CRF, "crf", 1, 51, "x264's quality `N` for the frames that are re-encoded, from 1 (best) to 51")
	s.Switch(&q.NoSound, "no-sound", "leave the audio out of clips")
	s.Switch(&q.Reencode, "reencode", "re-encode every frame, even where frames could be copied")
}

// DeclareStills declares how stills are encoded.
func DeclareStills(s *option.Set, f *frames.Format) {
	f.Quality = cmp.Or(f.Quality, frames.DefaultQuality)
	s.Int(&f.Quality, "still-quality", 1, 100, "the JPEG quality `N` of stills, from 1 to 100")
	s.Switch(&f.PNG, "png", "write stills as PNG")
	s.Excludes("png", "still-quality")
}

// DeclareNetwork declares how videos are downloaded, for a command that cannot work offline.
func DeclareNetwork(s *option.Set, o *fetch.Options) {
	declareFetch(s, o)
	s.Then(func() error { return checkFetch(o) })
}

func declareFetch(s *option.Set, o *fetch.Options) {
	*o = fetch.Options{Resolver: fetch.Auto, Pace: fetch.DefaultPace, StallTimeout: fetch.DefaultStallTimeout}
	s.Choice((*string)(&o.Resolver), "resolver", []string{string(fetch.Auto), string(fetch.Kkdai), string(fetch.YtDLP)},
		"look up YouTube ids with this `RESOLVER`: kkdai (the built-in client), yt-dlp, or auto for both in turn")
	s.Int(&o.Pace, "pace", 0, option.Unbounded, "look up at most `N` YouTube videos an hour, after a first burst")
	s.Path(&o.Cookies, "cookies", option.File, "pass this cookie `FILE` to yt-dlp, where a video needs an account")
	s.Text(&o.CookiesFromBrowser, "cookies-from-browser", "have yt-dlp take the cookies of this `BROWSER`")
	s.Path(&o.ClientFile, "youtube-client", option.File,
		"ask YouTube as the app that this JSON `FILE` describes (default: $BENCHCUT_YOUTUBE_CLIENT, or the built-in one)")
	s.Duration(&o.StallTimeout, "stall-timeout", 0, "retry a download that receives no data for this `DURATION`")
	s.Func("cache-limit", option.Text, "keep at most this `SIZE` of downloaded video (default: $BENCHCUT_CACHE_LIMIT, or "+
		cache.FormatSize(cache.DefaultLimit)+")", func(text string) (err error) {
		o.CacheLimit, err = CacheLimit(text)
		return err
	})
}

func checkFetch(o *fetch.Options) (err error) {
	if o.Pace == 0 || o.StallTimeout == 0 {
		return option.Errorf("%s and %s must be above 0", option.Name("pace"), option.Name("stall-timeout"))
	}
	if o.CacheLimit == 0 {
		if o.CacheLimit, err = CacheLimit(""); err != nil {
			return err
		}
	}
	if err := o.Validate(); err != nil {
		return option.Errorf("%w", err)
	}
	return nil
}

// CacheLimit reads the size of the download cache. Without a text, it is the environment's or the default.
func CacheLimit(text string) (int64, error) {
	if text = cmp.Or(text, os.Getenv("BENCHCUT_CACHE_LIMIT")); text == "" {
		return cache.DefaultLimit, nil
	}
	limit, err := cache.ParseSize(text)
	if err != nil {
		return 0, option.Errorf("the cache limit: %w", err)
	}
	return max(limit, 1), nil // to fetch.Options, 0 means the default
}
