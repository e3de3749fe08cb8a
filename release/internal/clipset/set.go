// Package clipset gathers clips from the records and tables that describe them with a clip
// list's columns, and notices where two descriptions of one clip disagree.
package clipset

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
)

// ExcerptSource is the source whose spans count from Social-IQ's 60 s excerpt of an upload.
const ExcerptSource = "social_iq_2.0"

// A Description is what one record says of a clip. What it does not say is empty or nil.
type Description struct {
	Pos    release.Position
	Prefix string // of its fields' names, such as "video."

	ID, Source           string
	YouTubeID, URL       string
	Start, End           *time.Duration
	File, TranscriptFile string
	LocalFile            string
}

// A Set is the clips described so far. The zero Set is empty.
type Set struct {
	Findings []release.Finding

	entries []*entry
	byID    map[string]*entry
}

type entry struct {
	release.Clip
	hasStart, hasEnd bool
	faulty           bool // a finding says why its span may be missing
}

// Add merges d into the clip of its id, which it returns. The first to state a field decides it.
func (s *Set) Add(d Description) *release.Clip {
	e := s.byID[d.ID]
	if e == nil {
		if s.byID == nil {
			s.byID = map[string]*entry{}
		}
		e = &entry{Clip: release.Clip{ID: d.ID, Pos: d.Pos}}
		s.byID[d.ID] = e
		s.entries = append(s.entries, e)
	}
	s.resolveURL(&d)
	s.checkSource(&d)
	conflict := func(field, found, known string) {
		s.block(d, "clip-conflict", field,
			"found %s, but clip %s has %s (it is first described at %s); one video_id names one clip",
			found, records.Quote(d.ID), known, e.Pos)
	}
	text := func(field string, known *string, found string) {
		if *known == "" {
			*known = found
		} else if found != "" && found != *known {
			conflict(field, records.Quote(found), records.Quote(*known))
		}
	}
	moment := func(field string, has *bool, known, found *time.Duration) {
		if found != nil && !*has {
			*has, *known = true, *found
		} else if found != nil && *found != *known {
			conflict(field, release.Seconds(*found).String(), release.Seconds(*known).String())
		}
	}
	text("source", &e.Source, d.Source)
	if d.URL != "" && e.YouTubeID != "" || d.YouTubeID != "" && e.URL != "" {
		conflict("url", records.Quote(d.URL+d.YouTubeID), records.Quote(e.URL+e.YouTubeID))
	} else {
		text("youtube_id", &e.YouTubeID, d.YouTubeID)
		text("url", &e.URL, d.URL)
	}
	moment("start_sec", &e.hasStart, &e.Start, d.Start)
	moment("end_sec", &e.hasEnd, &e.End, d.End)
	text("file", &e.LocalFile, d.LocalFile)
	text("clip_file", &e.File, d.File)
	text("transcript_file", &e.TranscriptFile, d.TranscriptFile)
	return &e.Clip
}

// resolveURL leaves d with at most one of an id and the URL of a file.
func (s *Set) resolveURL(d *Description) {
	if strings.Contains(d.YouTubeID, "/") {
		if id, _ := youtubeid.FromURL(d.YouTubeID); id != "" {
			d.YouTubeID = id
		}
	}
	if d.URL == "" {
		return
	}
	id, onYouTube := youtubeid.FromURL(d.URL)
	if youtubeid.Valid(d.URL) {
		id, onYouTube = d.URL, true
	}
	switch {
	case d.YouTubeID != "" && id != d.YouTubeID:
		s.block(*d, "clip-conflict", "url", "it names another video than youtube_id %s does; keep one of them",
			records.Quote(d.YouTubeID))
		d.URL = ""
	case onYouTube && id != "":
		d.YouTubeID, d.URL = id, ""
	}
}

// checkSource refuses to guess at a source that is nearly ExcerptSource, since it decides which
// part of the upload is the clip.
func (s *Set) checkSource(d *Description) {
	written := d.Source
	if d.Source = strings.ToLower(norm.NFKC.String(strings.TrimSpace(written))); d.Source == "" ||
		d.Source == ExcerptSource {
		return
	}
	letters := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, d.Source)
	if strings.HasPrefix(letters, "socialiq") || letters == "siq" {
		s.block(*d, "unclear-source", "source", "found %s; write %s if the span counts from that dataset's 60 s "+
			"excerpt, or youtube if it counts from the start of the upload",
			records.Quote(written), ExcerptSource)
	}
}

func (s *Set) block(d Description, rule, field, format string, args ...any) {
	f := d.Pos.Errorf(rule, d.Prefix+field, format, args...)
	f.Clip = d.ID
	s.Findings = append(s.Findings, f)
}

// Clips ends the gathering, and gives the clips sorted by id, with their stills sorted and distinct.
func (s *Set) Clips() []release.Clip {
	s.byID = nil
	slices.SortFunc(s.entries, func(a, b *entry) int { return cmp.Compare(a.ID, b.ID) })
	clips := make([]release.Clip, len(s.entries))
	for i, e := range s.entries {
		if !e.hasStart || !e.hasEnd {
			if !e.faulty {
				s.block(Description{ID: e.ID, Pos: e.Pos}, "bad-span", "",
					"no record gives both start_sec and end_sec of clip %s", records.Quote(e.ID))
			}
			e.Start, e.End = 0, 0
		}
		e.Withheld = e.YouTubeID == "" && e.URL == "" && e.LocalFile == ""
		e.FromExcerpt = e.Source == ExcerptSource
		slices.Sort(e.Evidence)
		slices.Sort(e.Distractors)
		e.Evidence, e.Distractors = slices.Compact(e.Evidence), slices.Compact(e.Distractors)
		clips[i] = e.Clip
	}
	s.entries = nil
	return clips
}
