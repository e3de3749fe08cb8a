package media

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/format/webmindex"
)

// Subtitles are a text track of a video file.
type Subtitles struct {
	Track int           // among all of the file's streams, from 0
	SRT   []byte        // cut off just past the size of the largest captions that are read
	Zero  time.Duration // the time in SRT at which playback starts
}

// A SubtitlesError says why none of a file's subtitle tracks can be used. Another try would fail alike.
type SubtitlesError string

func (e SubtitlesError) Error() string { return string(e) }

// subtitleLead is added to a track's times, since SRT cannot hold one before 0.
const subtitleLead = time.Hour

// Subtitles reads a file's English text track, or else one that names no language. It gives nil for a file with
// no subtitles at all, and starts no process to learn that of MP4, Matroska and WebM. A nil FFmpeg can do so much.
func (f *FFmpeg) Subtitles(ctx context.Context, path string) (*Subtitles, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if may, err := mayHaveSubtitles(file); err != nil || !may {
		return nil, err
	}
	if f == nil {
		return nil, ErrNoFFmpeg
	}
	tracks, zero, err := f.subtitleTracks(ctx, file.Name())
	if err != nil || len(tracks) == 0 {
		return nil, err
	}
	best := slices.MinFunc(tracks, func(a, b subtitleTrack) int { return slices.Compare(a.faults(), b.faults()) })
	if why := best.unusable(); why != "" {
		return nil, SubtitlesError(why)
	}

	subs := &Subtitles{Track: best.Index, Zero: zero + subtitleLead}
	cmd := f.transcode("", input(file.Name(), nil).Get(strconv.Itoa(best.Index)).Output("pipe:1",
		ffmpeg.KwArgs{"f": "srt", "c:s": "srt", "output_ts_offset": seconds(subtitleLead)}))
	cmd.log = new(stderrLog)
	err = cmd.run(ctx, func(stdout io.Reader) (err error) {
		subs.SRT, err = io.ReadAll(io.LimitReader(stdout, transcript.MaxSize+1))
		return err
	})
	switch {
	case ctx.Err() != nil || errors.Is(err, errCrashed):
		return nil, cmp.Or(err, ctx.Err())
	case err != nil || badSubtitle.MatchString(cmd.log.String()):
		return nil, SubtitlesError(fmt.Sprintf("subtitle track %d cannot be read (%s)", best.Index, cmd.log.summary(cmd.args)))
	}
	return subs, nil
}

// badSubtitle matches what ffmpeg says when it leaves a line out and carries on.
var badSubtitle = regexp.MustCompile(`(?i)invalid utf-8|error decoding subtitles`)

func mayHaveSubtitles(file *os.File) (bool, error) {
	stat, err := file.Stat()
	if err != nil {
		return false, err
	}
	if may, err := webmindex.MayHaveSubtitles(file, stat.Size()); !errors.Is(err, webmindex.ErrNotWebM) {
		return may, err
	}
	if has, err := mp4index.HasSubtitles(file, stat.Size()); !errors.Is(err, mp4index.ErrNoIndex) {
		return has, err
	}
	// Of the other containers, only those of broadcasts and discs have subtitles often enough to be worth a process.
	return slices.Contains([]string{".ts", ".m2ts", ".mts", ".mpg", ".mpeg"}, strings.ToLower(filepath.Ext(file.Name()))), nil
}

// A subtitleTrack is ffprobe's description of one.
type subtitleTrack struct {
	Index       int
	Type        string `json:"codec_type"`
	Codec       string `json:"codec_name"`
	Tags        struct{ Language, Title string }
	Disposition struct{ Default, Forced, Comment int }
}

// subtitleTracks also gives the start of playback, which the video and audio alone decide.
func (f *FFmpeg) subtitleTracks(ctx context.Context, path string) (_ []subtitleTrack, zero time.Duration, err error) {
	cmd := f.probe("file:"+path, "-of", "json", "-show_streams")
	cmd.lenient = true
	out, err := cmd.output(ctx)
	if err != nil {
		return nil, 0, err
	}
	var all struct{ Streams []streamInfo }
	var subs struct{ Streams []subtitleTrack }
	if err := errors.Join(json.Unmarshal(out, &all), json.Unmarshal(out, &subs)); err != nil {
		return nil, 0, fmt.Errorf("reading ffprobe's report: %w", err)
	}
	zero = startOfPlayback(playable(all.Streams))
	return slices.DeleteFunc(subs.Streams, func(t subtitleTrack) bool { return t.Type != "subtitle" }), zero, nil
}

var (
	englishTag = regexp.MustCompile(`(?i)^eng?(-|$)`)
	// Many files say only in a track's title that it leaves the dialogue out.
	partialTitle = regexp.MustCompile(`(?i)^(english|eng?)?\W*(forced|signs|commentary)\b`)
)

func (t subtitleTrack) isEnglish() bool { return englishTag.MatchString(t.Tags.Language) }

func (t subtitleTrack) isForeign() bool {
	return !t.isEnglish() && t.Tags.Language != "" && t.Tags.Language != "und"
}

func (t subtitleTrack) isPartial() bool {
	return t.Disposition.Forced+t.Disposition.Comment > 0 || partialTitle.MatchString(t.Tags.Title)
}

func (t subtitleTrack) isText() bool {
	return slices.Contains([]string{"mov_text", "subrip", "ass", "ssa", "webvtt", "text"}, t.Codec)
}

// faults rank a track, the gravest first.
func (t subtitleTrack) faults() (faults []int) {
	for i, has := range []bool{t.isForeign(), t.isPartial(), !t.isText(), !t.isEnglish(), t.Disposition.Default == 0} {
		if faults = append(faults, 0); has {
			faults[i] = 1
		}
	}
	return faults
}

// unusable says why a file's best track will not do, or is empty.
func (t subtitleTrack) unusable() string {
	switch {
	case t.isForeign():
		return fmt.Sprintf("no subtitle track is in English (track %d is in %.20q)", t.Index, t.Tags.Language)
	case t.isPartial():
		return fmt.Sprintf("subtitle track %d has only forced lines, signs or a commentary", t.Index)
	case slices.Contains([]string{"dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle", "xsub"}, t.Codec):
		return fmt.Sprintf("subtitle track %d has pictures (%s), and not text", t.Index, t.Codec)
	case !t.isText():
		return fmt.Sprintf("subtitle track %d is in a format that is not read (%s)", t.Index, cmp.Or(t.Codec, "unknown"))
	}
	return ""
}
