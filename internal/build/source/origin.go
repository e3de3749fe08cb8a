package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

const (
	// excerptExcess is how much longer than its dataset says an excerpt may measure.
	excerptExcess = time.Second
	// clipExcess is how much longer than its span a finished clip may be: other tools add a frame
	// or two. One that is longer still may start at an earlier keyframe.
	clipExcess = 250 * time.Millisecond
)

// A Request asks for a clip's source.
type Request struct {
	Clip  *release.Clip
	Files []Candidate
}

// An Origin is the source that was chosen for a clip. Even with an Err, it tells what was tried.
type Origin struct {
	manifest.Source
	Opened
	Err error

	Path       string   // the location of a local file
	Tried      []string // as in state.Record
	PoorStream string   // as in fetch.Source
	// Conflicts names the chosen file, then other files that fit the clip and were not used.
	Conflicts []string
	// Captions reads the transcript. It is called once the offset is final.
	Captions func() Captions
}

// Start is the time in the source at which a clip starts.
func (o *Origin) Start(clip *release.Clip) time.Duration { return clip.Start + o.Offset.Duration() }

// Locate moves the offset to where the authors' clip is found.
func (o *Origin) Locate(ctx context.Context, authors *manifest.Entry) error {
	stated := authors.Start.Duration()
	start, err := match.Find(ctx, o.Video, authors, stated+o.Offset.Duration())
	if err != nil {
		return err
	}
	o.Offset, o.OffsetFrom = release.Seconds(start-stated), manifest.OffsetFromMatch
	return nil
}

// Open opens the first source that has each clip. They can be read until done is called.
func (s *Session) Open(ctx context.Context, requests []Request) (origins []*Origin, done func()) {
	var remote []remoteSpan
	for _, r := range requests {
		o := &Origin{}
		origins = append(origins, o)
		var found bool
		if found, o.Err = s.openLocal(ctx, r, o); found || o.Err != nil {
			continue
		}
		o.Source = manifest.Source{Kind: manifest.FromYouTube, YouTubeID: r.Clip.YouTubeID}
		if r.Clip.YouTubeID == "" {
			o.Kind = manifest.FromURL
		}
		if o.Err = s.setUploadOffset(o, r.Clip); o.Err == nil {
			remote = append(remote, s.spanFor(o, r.Clip))
		}
	}
	return origins, s.download(ctx, remote)
}

// openLocal tries a clip's files. If it finds none and has no error, the clip is downloaded.
func (s *Session) openLocal(ctx context.Context, r Request, o *Origin) (found bool, err error) {
	var mismatch *miss.Error
	for _, file := range r.Files {
		o.Source = manifest.Source{Kind: file.kind, Name: file.name, YouTubeID: r.Clip.YouTubeID}
		o.Tried = append(o.Tried, file.Stamp())
		if err := file.path().check(); err != nil {
			inMedia := func(c Candidate) bool { return c.tree != nil }
			if file.kind == manifest.FromUpload && slices.ContainsFunc(r.Files, inMedia) {
				continue // the user has named a folder that has it
			}
			return false, miss.LinkLeadsOut(err, file.kind == manifest.FromExcerpt)
		}
		if o.Opened, err = s.openFile(ctx, file.path()); err != nil {
			return false, err
		}
		if o.Length == 0 && lengthMatters(r.Clip, file) {
			if o.Length, err = s.measure(ctx, o.Opened); err != nil {
				return false, err
			}
		}
		if why := s.checkLength(r.Clip, file, o.Length); why != nil {
			why.Source = new(o.Source)
			mismatch = cmp.Or(mismatch, why)
			continue
		}
		// Only a file in the very folder that the user named wins over another.
		if o.Conflicts = file.conflicts(ctx); len(o.Conflicts) > 0 && file.folder != file.tree.top {
			return false, miss.Ambiguous(o.Conflicts)
		}
		o.Path = file.path().location()
		o.Captions = func() Captions { return s.localCaptions(ctx, file, r.Clip, o) }
		return true, s.setLocalOffset(o, r.Clip)
	}
	o.Source = manifest.Source{}
	if why := s.Unreachable(r.Clip); why != nil {
		return false, cmp.Or(mismatch, why)
	}
	return false, nil
}

// lengthMatters reports whether checkLength or setLocalOffset would look at a file's length.
func lengthMatters(clip *release.Clip, file Candidate) bool {
	return file.kind != manifest.FromUpload || clip.FromCut || file.folder.dataset != nil
}

// checkLength says why a file of this length is not what its name suggests, or is nil.
func (f *Finder) checkLength(clip *release.Clip, file Candidate, length time.Duration) *miss.Error {
	mismatch := miss.File{Name: file.name, Length: length}
	switch file.kind {
	case manifest.FromClip:
		span := clip.End - clip.Start
		// Under an upload's name, or with a later start, a short file need not be this clip at all.
		mayEndEarly := clip.EndIsLimit && clip.Start == 0 && stem(file.name) != clip.YouTubeID
		if length > span+clipExcess {
			return mismatch.LongerThanClip(span)
		}
		if length < span-media.MaxShortfall && !mayEndEarly {
			return mismatch.ShorterThanClip(span)
		}
	case manifest.FromExcerpt:
		if file.folder.guessed && !mayBeExcerpt(length) {
			return mismatch.LongerThanExcerpt()
		}
	case manifest.FromUpload:
		_, given := f.Offset(clip)
		trim, _ := f.LocalTrim(clip)
		if !clip.FromCut && !given && file.folder.dataset != nil && mayBeExcerpt(length) && trim != 0 {
			return mismatch.AmongExcerpts()
		}
	}
	return nil
}

func mayBeExcerpt(length time.Duration) bool { return length <= excerptSet.Length+excerptExcess }

// setLocalOffset sets the offset of a local file.
func (f *Finder) setLocalOffset(o *Origin, clip *release.Clip) error {
	switch o.Kind {
	case manifest.FromClip:
		o.Offset = release.Seconds(-clip.Start)
		return nil
	case manifest.FromExcerpt:
		return nil
	}
	if err := f.setUploadOffset(o, clip); err != nil {
		return err
	}
	if o.OffsetFrom == manifest.OffsetFromTrim && o.Offset != 0 && mayBeExcerpt(o.Length) {
		return miss.File{Name: o.Name, Length: o.Length}.MayBeExcerpt(clip.YouTubeID, o.Offset)
	}
	return nil
}

// setUploadOffset sets the offset of a whole upload.
func (f *Finder) setUploadOffset(o *Origin, clip *release.Clip) error {
	if offset, given := f.Offset(clip); given {
		o.Offset, o.OffsetFrom = release.Seconds(offset), manifest.OffsetFromFlag
		if o.Start(clip) < 0 {
			return miss.NegativeStart(o.Offset)
		}
	} else if clip.FromCut {
		trim, err := f.Trims.Of(clip.YouTubeID)
		if err != nil {
			return err
		}
		o.Offset, o.OffsetFrom = release.Seconds(trim), manifest.OffsetFromTrim
	}
	return nil
}
