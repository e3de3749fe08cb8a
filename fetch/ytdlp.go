package fetch

import (
	"context"
	"errors"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

const (
	longestLookUp = 3 * time.Minute
	longestAdvert = 2 * time.Minute // a stream is held back for as long as its adverts would play
)

// ytDLPResolver looks videos up with yt-dlp.
type ytDLPResolver struct {
	client  *Client
	program *ytdlp.Program
}

func (r *ytDLPResolver) String() string {
	if r.program.HasCookies() {
		return string(YtDLP) + " with cookies"
	}
	return string(YtDLP)
}

func (r *ytDLPResolver) lookUp(ctx context.Context, id string) (*listing, error) {
	var info *ytdlp.Info
	err := r.run(ctx, id, func() (err error) {
		ctx, cancel := context.WithTimeout(ctx, longestLookUp)
		defer cancel()
		info, err = r.program.Inspect(ctx, watchPage(id))
		return err
	})
	if err != nil {
		return nil, err
	}
	if info.LiveStatus == "is_live" {
		return nil, stillLive()
	}
	l := &listing{title: info.Title, length: time.Duration(info.Duration * float64(time.Second)), slack: time.Second}
	l.offered, l.partial = fromYtDLP(info.Formats), slices.ContainsFunc(info.Warnings, missingFormats.MatchString)
	for _, f := range l.offered {
		f.ytDLP = r
	}
	l.formats, err = choose(l.offered, r.client.limit)
	if slices.ContainsFunc(info.Warnings, saysThrottled) {
		// What the throttled request would have brought is missing, which may be the captions.
		if err != nil {
			err = throttled(nil)
		}
		l.partial, l.throttled = true, true
		r.client.youtube.pause(throttledWait*r.client.tick, lookUpRequest) // which halves the pace
	}
	if err != nil {
		return nil, err
	}
	for automatic, tracks := range map[bool]map[string][]ytdlp.Subtitle{false: info.Subtitles, true: info.Automatic} {
		for language, files := range tracks {
			if file, ok := readableSubtitle(files); ok {
				l.addTrack(file.URL, strings.TrimSuffix(language, "-orig"), automatic, l.formats[0].header)
			}
		}
	}
	l.needsToken = slices.ContainsFunc(info.Warnings, l.lacksCaptions)
	return l, nil
}

var (
	missingFormats  = regexp.MustCompile(`(?i)SABR|solving failed|formats require a GVS PO Token|missing without auth`)
	missingCaptions = regexp.MustCompile(`(?i)subtitles.* PO token`)
	missingEnglish  = regexp.MustCompile(`languages are missing: (?:[\w-]+, )*en\b`)
)

// lacksCaptions reports whether a warning says that a better track than the listing's needs a token.
func (l *listing) lacksCaptions(warning string) bool {
	if !missingCaptions.MatchString(warning) {
		return false
	}
	return len(l.tracks) == 0 || l.tracks[0].automatic && missingEnglish.MatchString(warning)
}

func readableSubtitle(files []ytdlp.Subtitle) (ytdlp.Subtitle, bool) {
	for _, ext := range []string{"json3", "srv3", "vtt", "srt"} {
		for _, file := range files {
			if file.Ext == ext {
				return file, true
			}
		}
	}
	return ytdlp.Subtitle{}, false
}

// download has yt-dlp save a whole stream.
func (r *ytDLPResolver) download(ctx context.Context, id string, f *format, path string) error {
	return r.run(ctx, id, func() error { return r.program.Download(ctx, watchPage(id), f.ytDLPID, path) })
}

// run starts yt-dlp at the pace, and again after a transient failure.
func (r *ytDLPResolver) run(ctx context.Context, id string, start func() error) error {
	c := r.client
	if err := c.takeTurn(ctx); err != nil {
		return err
	}
	return c.retry(ctx, c.youtube, lookUpRequest, func() error {
		err := start()
		if failure, ok := errors.AsType[*ytdlp.Error](err); ok {
			verdict := explainYtDLP(failure, r.program.HasCookies())
			if e := asError(verdict); !e.quoted && e.Kind != kindThrottled {
				c.logf("%s: %s", id, printable(failure.Error()))
			}
			return verdict
		}
		if err != nil {
			return &Error{Kind: kindFailed, Reason: "yt-dlp timed out", Next: tryAgain, refusal: ofResolver}
		}
		return nil
	})
}

var alteredNote = regexp.MustCompile(`-(?:drc|sr|vb)\b|DRC|AI-upscaled|DAMAGED|Premium|MISSING POT`)

func fromYtDLP(offered []ytdlp.Format) []*format {
	languages := map[string]bool{}
	for _, y := range offered {
		if y.ACodec != "none" && y.Language != "" {
			languages[y.Language] = true
		}
	}
	var formats []*format
	for _, y := range offered {
		if y.URL == "" || y.DRM != nil && y.DRM != false {
			continue
		}
		f := &format{
			width: y.Width, height: y.Height, fps: int(math.Round(y.FPS)),
			channels: y.Channels, bitrate: int(y.Bitrate * 1000),
			hdr: y.DynamicRange != "" && y.DynamicRange != "SDR", altered: alteredNote.MatchString(y.ID + " " + y.Note),
			url: y.URL, header: http.Header{}, size: y.Size, available: time.Unix(int64(y.AvailableAt), 0),
			ytDLPID: y.ID, segmented: y.Protocol != "" && y.Protocol != "https" && y.Protocol != "http",
		}
		f.itag, _, _ = strings.Cut(y.ID, "-")
		for name, value := range y.Headers {
			f.header.Set(name, value)
		}
		if y.VCodec != "none" {
			f.videoCodec = codecFamily(y.VCodec)
		}
		if y.ACodec != "none" {
			f.audioCodec = codecFamily(y.ACodec)
		}
		switch {
		case y.LanguagePreference == ytdlp.OriginalAudio:
			f.track = original
		case y.LanguagePreference == ytdlp.DefaultAudio:
			f.track = shownByDefault
		case y.LanguagePreference == ytdlp.DescriptiveAudio:
			f.track = dubbed
		case len(languages) > 1 && y.Language != "":
			f.track = unmarked
		default:
			f.track = onlyTrack
		}
		f.mark(f.param("xtags"))
		formats = append(formats, f)
	}
	return formats
}
