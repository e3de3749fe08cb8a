package validate

import (
	"cmp"
	"hash/maphash"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
)

// Clips gives, by clip id, the errors that keep a clip from being built safely. It reads no file
// and no item, so it is quick on any release.
func Clips(rel *release.Release) map[string][]release.Finding {
	c := newChecker(rel)
	c.checkClips()
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		for _, at := range slices.Concat(clip.Evidence, clip.Distractors) {
			if outside(clip, at) {
				c.block(clip, "time-outside-clip", "",
					"an item wants the still at %s s of a clip of %s s; 'benchcut validate' names the item",
					release.Seconds(at), release.Seconds(clip.End-clip.Start))
			}
		}
	}
	byClip := map[string][]release.Finding{}
	for _, f := range slices.Concat(rel.Findings, c.findings) {
		if f.Clip != "" && f.Severity == release.Error {
			byClip[f.Clip] = append(byClip[f.Clip], f)
		}
	}
	return byClip
}

// outside is false for a clip with no length, whose span is the real error.
func outside(clip *release.Clip, at time.Duration) bool {
	return clip.End > clip.Start && (at < 0 || at > clip.End-clip.Start)
}

func (c *checker) block(clip *release.Clip, rule, field, format string, args ...any) {
	f := clip.Pos.Errorf(rule, c.field(field, clip.Pos, nil), format, args...)
	f.Clip = clip.ID
	c.add(f)
}

func (c *checker) checkClips() {
	_, restored := c.rel.Benchmark.(release.Restorer) // such a clip is not a span of a video
	ids, files := make(claims, len(c.rel.Clips)), claims{}
	for i := range c.rel.Clips {
		if clip := &c.rel.Clips[i]; clip.File != "" {
			c.checkName(clip, "clip_file", clip.File)
			c.claim(files, clip, "clip_file", clip.File)
		}
	}
	for i := range c.rel.Clips {
		clip := &c.rel.Clips[i]
		c.checkName(clip, "video_id", clip.ID)
		if c.claim(ids, clip, "video_id", clip.ID) && clip.File == "" && len(files) > 0 {
			c.claim(files, clip, "video_id", clip.ID+".mp4")
		}
		if clip.TranscriptFile != "" {
			c.checkName(clip, "transcript_file", clip.TranscriptFile)
		}
		c.checkReference(clip)
		c.checkPath(clip, "file", clip.LocalFile)
		for _, name := range clip.Subtitles {
			c.checkPath(clip, "subtitles", name)
		}
		switch {
		case restored, c.misread[clip.ID] && clip.Start == 0 && clip.End == 0:
		case clip.Start < 0:
			c.block(clip, "bad-span", "start_sec", "found %s, expected 0 or later", release.Seconds(clip.Start))
		case clip.End <= clip.Start:
			c.block(clip, "bad-span", "end_sec", "found %s, expected a time after the start, %s; it is an end, "+
				"not a length", release.Seconds(clip.End), release.Seconds(clip.Start))
		}
	}
}

// maxName leaves room for an extension within the 255 bytes that file systems allow.
const maxName = 240

// checkName requires a plain name for what becomes a file or folder.
func (c *checker) checkName(clip *release.Clip, field, name string) {
	why := ""
	switch {
	case strings.ContainsAny(name, `/\`) || name == "." || !filepath.IsLocal(name):
		why = `with no "/", "\" or "..", so that it stays in its folder`
	case strings.ContainsFunc(name, unicode.IsControl):
		why = "with no control characters"
	case len(name) > maxName:
		why = "of at most 240 bytes"
	case field == "video_id" && records.IsSpreadsheetError(name):
		c.block(clip, "spreadsheet-id", field, "found %s: %s", records.Quote(name), records.SpreadsheetAdvice)
		return
	default:
		return
	}
	c.block(clip, "unsafe-name", field, "found %s, expected a plain file name %s", records.Quote(name), why)
}

// checkPath keeps an untrusted release from naming a file outside the user's folders.
func (c *checker) checkPath(clip *release.Clip, field, name string) {
	if name != "" &&
		(!filepath.IsLocal(name) || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl)) {
		c.block(clip, "unsafe-name", field, `found %s, expected a path within the release's folder or a %s folder, `+
			`with "/" between its parts and no ".."`, records.Quote(name), option.Media)
	}
}

// claims maps file names, as macOS and Windows compare them, to the first clip that has each.
type claims map[string]*release.Clip

func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// claim reports whether the name was free. If not, neither clip can be built: the file would
// be one's or the other's by chance.
func (c *checker) claim(taken claims, clip *release.Clip, field, name string) bool {
	key := folded(name)
	other := taken[key]
	if other == nil {
		taken[key] = clip
		return true
	}
	for _, pair := range [][2]*release.Clip{{clip, other}, {other, clip}} {
		c.block(pair[0], "file-clash", field,
			"clips %s and %s (%s) both claim the name %s, letter case aside; give each its own",
			records.Quote(pair[0].ID), records.Quote(pair[1].ID), pair[1].Pos, records.Quote(name))
	}
	return false
}

func (c *checker) checkReference(clip *release.Clip) {
	if id := clip.YouTubeID; id != "" && !youtubeid.Valid(id) {
		c.block(clip, "bad-youtube-id", "youtube_id", "%s", records.NoYouTubeID(id))
	}
	if clip.URL == "" {
		return
	}
	u, err := url.Parse(clip.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		// What follows "?" or precedes "@" may be a secret.
		shown, _, _ := strings.Cut(clip.URL[strings.LastIndex(clip.URL, "@")+1:], "?")
		c.block(clip, "bad-url", "url", "found %s, expected a YouTube URL or the http or https URL of a video "+
			"file; files of your own go in a %s folder", records.Quote(shown), option.Media)
	} else if _, onYouTube := youtubeid.FromURL(clip.URL); onYouTube {
		c.block(clip, "bad-url", "url",
			"found a YouTube URL with no video in it, expected one such as https://www.youtube.com/watch?v=ID")
	}
}

// checkClipWarnings finds what does not keep a clip from being built.
func (c *checker) checkClipWarnings() {
	c.checkDuplicateSpans()
	transcripts := claims{}
	if slices.ContainsFunc(c.rel.Clips, func(clip release.Clip) bool { return clip.TranscriptFile != "" }) {
		for i := range c.rel.Clips {
			transcripts[folded(c.rel.Clips[i].ID+".txt")] = &c.rel.Clips[i]
		}
	}
	for i := range c.rel.Clips {
		clip := &c.rel.Clips[i]
		if clip.Withheld {
			c.add(clip.Pos.Warnf("withheld", c.field("youtube_id", clip.Pos, nil), "clip %s has no YouTube id or "+
				"URL, so only those who have its file can build it", records.Quote(clip.ID)))
		}
		if clip.TranscriptFile == "" {
			continue
		}
		key := folded(clip.TranscriptFile)
		if transcripts[key] = cmp.Or(transcripts[key], clip); transcripts[key] != clip {
			c.add(clip.Pos.Warnf("shared-transcript", c.field("transcript_file", clip.Pos, nil),
				"clip %s also claims %s, so a build writes this clip's transcript only under its own id",
				records.Quote(transcripts[key].ID), records.Quote(clip.TranscriptFile)))
		}
	}
}

// A span is the part of a video that a clip is.
type span struct {
	youTubeID, url, localFile string
	fromCut                   bool
	start, end                time.Duration
}

func spanOf(clip *release.Clip) span {
	return span{clip.YouTubeID, clip.URL, clip.LocalFile, clip.FromExcerpt, clip.Start, clip.End}
}

// checkDuplicateSpans finds clips that are the same footage under two ids, which then counts twice.
func (c *checker) checkDuplicateSpans() {
	seed := maphash.MakeSeed()
	first := make(map[uint64]*release.Clip, len(c.rel.Clips)) // by hash, since a span is ten times the size
	for i := range c.rel.Clips {
		clip := &c.rel.Clips[i]
		if !youtubeid.Valid(clip.YouTubeID) && clip.URL == "" && clip.LocalFile == "" || clip.End <= clip.Start {
			continue
		}
		hash := maphash.Comparable(seed, spanOf(clip))
		other := first[hash]
		if other == nil || spanOf(other) != spanOf(clip) {
			first[hash] = clip
			continue
		}
		if other.Pos.File == clip.Pos.File && other.Pos.Line > clip.Pos.Line {
			clip, other = other, clip // the later row is the repeat
			first[hash] = other
		}
		c.add(clip.Pos.Warnf("same-span", c.field("video_id", clip.Pos, nil),
			"clip %s is the same span of the same video as clip %s (%s); keep one, or correct its times",
			records.Quote(clip.ID), records.Quote(other.ID), other.Pos))
	}
}
