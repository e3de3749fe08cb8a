package recipe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/imageseq"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
)

const ruleClipConflict = "clip-conflict"

// A clipSet gathers clips. Records with the same reference and span are one clip.
type clipSet struct {
	clips  []*release.Clip
	byID   map[string]*release.Clip
	bySpan map[span]*release.Clip // only where the recipe gives ids; else a span has one id
	labels labelSet
}

// addClip adds a record's clip, or joins it to the one of the same span. With an error, an id is
// that of a clip which cannot be built, and whose question still counts.
func (rd *reader) addClip(p clipPrograms, rec record) (id string, err error) {
	clip, err := rd.clipOf(p, rec)
	if err != nil {
		return clip.ID, err
	}
	known, err := rd.intern(p, clip)
	if err != nil {
		return "", err
	}
	known.OnlyAsked = known.OnlyAsked && clip.OnlyAsked
	// A fault in what describes a clip does not keep it from being built.
	return known.ID, rd.report(rec, "", rd.describe(p, known, rec))
}

// clipOf reads a record's reference, span and id.
func (rd *reader) clipOf(p clipPrograms, rec record) (*release.Clip, error) {
	clip := &release.Clip{Pos: rec.pos, OnlyAsked: p != rd.clip}
	if err := rd.readReference(p, clip, rec); err != nil {
		return clip, err
	}
	if err := rd.readSpan(p, clip, rec); err != nil {
		return clip, err
	}
	if err := rd.readSubtitles(p, clip, rec); err != nil {
		return clip, err
	}
	if err := rd.readFrameRate(p.frameRate, clip, rec); err != nil {
		return clip, err
	}
	onlyAsked, _, err := rd.value(p.onlyAsked, rec)
	if err != nil {
		return clip, err
	}
	clip.OnlyAsked = clip.OnlyAsked || onlyAsked != nil && onlyAsked != false
	if p.id == nil {
		clip.ID = defaultID(clip)
		return clip, nil
	}
	id, err := rd.requiredText(p.id, rec, "the clip's id")
	clip.ID = id
	return clip, err
}

func (rd *reader) readReference(p clipPrograms, clip *release.Clip, rec record) (err error) {
	var texts [3]string
	for i, reference := range []*program{p.youTube, p.url, p.file} {
		if texts[i], err = rd.text(reference, rec); err != nil {
			return err
		}
		if records.Missing(texts[i]) {
			texts[i] = ""
		}
	}
	youTube, url, file := texts[0], texts[1], texts[2]
	if id, _ := youtubeid.FromURL(url); id != "" && youTube == "" {
		youTube = id
	}
	if strings.Contains(youTube, "/") {
		id, _ := youtubeid.FromURL(youTube)
		youTube = cmp.Or(id, youTube)
	}
	clip.LocalFile = file
	switch {
	case records.IsSpreadsheetError(stem(file)):
		clip.ID = file
		return &valueError{p.file, "spreadsheet-id",
			"found " + records.Quote(file) + ": " + records.SpreadsheetAdvice}
	case youTube != "" && !youtubeid.Valid(youTube):
		clip.ID = youTube
		return &valueError{cmp.Or(p.youTube, p.url), "bad-youtube-id", records.NoYouTubeID(youTube)}
	case youTube != "":
		clip.Source, clip.YouTubeID = "youtube", youTube
	case url != "":
		clip.Source, clip.URL = "url", url
	case file != "":
		clip.Source = "local"
	default:
		return cmp.Or(p.youTube, p.url, p.file).gives("nothing", "the video")
	}
	return nil
}

// readSpan takes null for a fault, as a misspelt column gives it: the clip would silently be the
// whole video. A program says `empty` where it means that.
func (rd *reader) readSpan(p clipPrograms, clip *release.Clip, rec record) error {
	read := func(p *program, t *time.Duration) (bool, error) {
		value, given, err := rd.value(p, rec)
		if err != nil || !given {
			return false, err
		}
		if value == nil {
			return false, p.unexpected(nil, "a time such as 16.3 or 1:05")
		}
		if *t, err = timeOf(value); err != nil {
			return false, p.errorf("%.200v", err)
		}
		return true, nil
	}
	if _, err := read(p.start, &clip.Start); err != nil {
		return err
	}
	hasEnd, err := read(p.end, &clip.End)
	if err != nil {
		return err
	}
	limit := release.NoEnd
	_, err = read(p.until, &limit)
	if !hasEnd || limit < clip.End && limit != release.NoEnd {
		clip.End, clip.EndIsLimit = limit, true
	}
	return err
}

func (rd *reader) readFrameRate(p *program, clip *release.Clip, rec record) error {
	value, given, err := rd.value(p, rec)
	if err != nil || !given {
		return err
	}
	text, _ := textOf(value)
	if rate, _ := strconv.ParseFloat(strings.TrimSpace(text), 64); imageseq.MinRate <= rate && rate <= imageseq.MaxRate {
		clip.FrameRate = rate
		return nil
	}
	return p.unexpected(value, fmt.Sprintf("a number of frames a second, from %v to %v", imageseq.MinRate, imageseq.MaxRate))
}

// readSubtitles takes null for a fault in the offset, as readSpan does: the words would silently be another passage's.
func (rd *reader) readSubtitles(p clipPrograms, clip *release.Clip, rec record) error {
	value, given, err := rd.value(p.subtitles, rec)
	if err != nil {
		return err
	}
	if given {
		if clip.Subtitles, given = textsOf(value); !given {
			return p.subtitles.unexpected(value, "a file's path, or a list of them")
		}
	}
	if value, given, err = rd.value(p.subtitleOffset, rec); err != nil || !given {
		return err
	}
	text, _ := textOf(value)
	size, isNegative := strings.CutPrefix(text, "-")
	if clip.SubtitleOffset, err = timeOf(size); err != nil {
		return p.subtitleOffset.unexpected(value, "a time such as 16.3, -2 or 1:05")
	}
	if isNegative {
		clip.SubtitleOffset = -clip.SubtitleOffset
	}
	return nil
}

var (
	videoExtension = regexp.MustCompile(`(?i)\.(mp4|mkv|webm|avi|mov|m4v|flv|mpe?g|ts|wmv|ogv|3gp)$`)
	unsafeInName   = regexp.MustCompile(`[^\pL\pM\pN_.@+-]+`)
)

func stem(file string) string {
	if file == "" {
		return ""
	}
	return videoExtension.ReplaceAllString(file, "")
}

// defaultID is the reference, and then the span unless the clip is the whole video.
func defaultID(clip *release.Clip) string {
	id := clip.YouTubeID
	switch {
	case id != "":
	case clip.LocalFile != "":
		id = unsafeInName.ReplaceAllString(stem(path.Clean(clip.LocalFile)), "_")
	default:
		address, _, _ := strings.Cut(clip.URL, "?")
		name := unsafeInName.ReplaceAllString(stem(path.Base(address)), "_")
		sum := sha256.Sum256([]byte(clip.URL))
		id = fmt.Sprintf("%.40s_%x", name, sum[:5])
	}
	switch {
	case clip.IsWhole():
		return id
	case clip.End == release.NoEnd:
		return id + "_" + release.Seconds(clip.Start).String() + "_end"
	}
	return id + "_" + release.Seconds(clip.Start).String() + "_" + release.Seconds(clip.End).String()
}

// A span is the part of a video that a clip is.
type span struct {
	video      string
	start, end time.Duration
}

func spanKey(clip *release.Clip) span {
	video := clip.YouTubeID
	if clip.URL != "" || clip.LocalFile != "" {
		video += "\x00" + clip.URL + "\x00" + clip.LocalFile
	}
	return span{video, clip.Start, clip.End}
}

// intern gives the clip that an earlier record made of the same span, or else adds this one.
func (rd *reader) intern(p clipPrograms, clip *release.Clip) (*release.Clip, error) {
	set := &rd.clips
	if known := set.byID[clip.ID]; known != nil {
		if spanKey(known) == spanKey(clip) {
			return known, sameSources(p, known, clip)
		}
		return nil, &valueError{cmp.Or(p.id, p.file, p.youTube, p.url), ruleClipConflict,
			fmt.Sprintf("%s is also the id of another video or span, at %s; make clip.id differ for each",
				records.Quote(clip.ID), known.Pos)}
	}
	if p.id != nil {
		key := spanKey(clip)
		if known := set.bySpan[key]; known != nil {
			return known, sameSources(p, known, clip)
		}
		set.bySpan[key] = clip
	}
	set.byID[clip.ID], set.clips = clip, append(set.clips, clip)
	return clip, nil
}

func sameSources(p clipPrograms, known, clip *release.Clip) error {
	if known.FrameRate != clip.FrameRate {
		return &valueError{cmp.Or(p.frameRate, p.file, p.youTube, p.url), ruleClipConflict,
			fmt.Sprintf("the clip %s has another frame rate at %s", records.Quote(known.ID), known.Pos)}
	}
	if slices.Equal(known.Subtitles, clip.Subtitles) && known.SubtitleOffset == clip.SubtitleOffset {
		return nil
	}
	return &valueError{cmp.Or(p.subtitleOffset, p.subtitles, p.file, p.youTube, p.url), ruleClipConflict, fmt.Sprintf(
		"the clip %s has other subtitles or another offset at %s; a clip has one of each", records.Quote(known.ID), known.Pos)}
}

// describe adds a record's split, captions and labels to its clip.
func (rd *reader) describe(p clipPrograms, clip *release.Clip, rec record) error {
	split, err := rd.text(p.split, rec)
	if err != nil {
		return err
	}
	if split != "" && !slices.Contains(clip.Splits, split) {
		clip.Splits = append(clip.Splits, split)
	}
	value, _, err := rd.value(p.caption, rec)
	if err != nil {
		return err
	}
	captions, ok := textsOf(value)
	if !ok {
		return p.caption.unexpected(value, "a text or a list of texts")
	}
	clip.Captions = append(clip.Captions, captions...)
	labels, err := rd.object(p.labels, rec)
	if err == nil {
		rd.clips.labels.add(clip, labels)
	}
	return err
}

// finish ends the gathering, and gives the clips sorted by id. Those that have no split get this one.
func (s *clipSet) finish(split string) []release.Clip {
	s.byID, s.bySpan = nil, nil
	s.labels.finish(s.clips)
	slices.SortFunc(s.clips, func(a, b *release.Clip) int { return cmp.Compare(a.ID, b.ID) })
	clips := make([]release.Clip, len(s.clips))
	for i, clip := range s.clips {
		clips[i], s.clips[i] = *clip, nil
		clips[i].Captions = distinct(clip.Captions)
		if clip.Splits == nil && split != "" {
			clips[i].Splits = []string{split}
		}
	}
	return clips
}

// distinct drops the repeats of a text, and keeps the order.
func distinct(texts []string) []string {
	if len(texts) < 2 {
		return texts
	}
	seen := make(map[string]bool, len(texts))
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
