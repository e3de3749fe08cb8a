package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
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
	Files []Candidate // as Candidates lists them
}

// An Origin is the source that was chosen for a clip. Even with an Err, it tells what was tried.
type Origin struct {
	Request
	manifest.Source
	Opened
	Err error
	// Unopened marks one that comes from a record. Only a transcript can be made of it.
	Unopened bool

	Path       string   // the location of a local file
	Tried      []string // as in state.Record
	PoorStream string   // as in fetch.Source
	// Conflicts names the chosen file, then other files that fit the clip and were not used.
	Conflicts []string
	// Captions reads the transcript. It is called once the offset is final.
	Captions func() Captions
}

// Start is the time in the source at which the clip starts.
func (o *Origin) Start() time.Duration { return o.Clip.Start + o.Offset.Duration() }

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

// Open completes origins that have only their Request, with the first source that has each clip. They
// can be read until done is called.
func (s *Session) Open(ctx context.Context, origins []*Origin) (done func()) {
	var remote []remoteSpan
	for _, o := range origins {
		var found bool
		if found, o.Err = s.openLocal(ctx, o); found || o.Err != nil {
			continue
		}
		o.Source = manifest.Source{Kind: manifest.FromYouTube, YouTubeID: o.Clip.YouTubeID}
		if o.Clip.YouTubeID == "" {
			o.Kind = manifest.FromURL
		}
		if o.Err = s.setUploadOffset(o); o.Err == nil {
			remote = append(remote, s.spanFor(o))
		}
	}
	done = s.download(ctx, remote)
	for _, o := range origins {
		s.preferSubtitles(ctx, o)
	}
	return done
}

// openLocal tries a clip's files. If it finds none and has no error, the clip is downloaded.
func (s *Session) openLocal(ctx context.Context, o *Origin) (found bool, err error) {
	var mismatch *miss.Error
	for _, file := range o.Files {
		o.Source = manifest.Source{Kind: file.kind, Name: file.name, YouTubeID: o.Clip.YouTubeID}
		o.Tried = append(o.Tried, file.Stamp())
		mayPass := false // the store failed to give the file, which the next run may get
		if err = file.check(); err == nil {
			o.Opened, err = s.openFile(ctx, file.path())
			mayPass = o.path == ""
			err = explainUnpacking(err)
		} else if file.tree == nil && file.kind == manifest.FromUpload && slices.ContainsFunc(o.Files, inTree) {
			continue // a link leads out of the release, and the user has named a folder that has the file
		}
		if err != nil && file.isStray() && !mayPass && ctx.Err() == nil { // a download may still have the clip
			mismatch = cmp.Or(mismatch, miss.Of(err, file.Dir()))
			continue
		} else if err != nil {
			return false, err
		}
		if o.Length == 0 && lengthMatters(o.Clip, file) {
			if o.Length, err = s.measure(ctx, o.Opened); err != nil {
				return false, err
			}
		}
		if why := s.checkLength(o, file); why != nil {
			why.Source = new(o.Source)
			mismatch = cmp.Or(mismatch, why)
			continue
		}
		if o.Conflicts, err = file.conflicts(ctx); err != nil {
			return false, err
		}
		// Only a file in the very folder that the user named wins over another.
		if len(o.Conflicts) > 0 && file.folder != file.tree.top {
			reason := "different files could be its video: " + strings.Join(o.Conflicts, " and ")
			why := miss.New(manifest.Failed, reason,
				"remove all but one, or give `media` only the folder that has the right one")
			if file.isStray() && !s.needsLocalFile(o.Clip) {
				o.Conflicts = nil
				continue
			}
			return false, why
		}
		o.Path = file.path().location()
		o.Captions = func() Captions { return s.offerTrack(ctx, file, o) }
		return true, s.setLocalOffset(o)
	}
	o.Source = manifest.Source{}
	if why := s.Unreachable(o.Clip); why != nil {
		return false, cmp.Or(mismatch, why)
	}
	return false, nil
}

// isStray reports whether a file only happens to lie in the release's folder. One in an archive or on the Hub is the
// dataset's own, and no download may stand in for it.
func (c Candidate) isStray() bool {
	return c.tree != nil && c.tree.isFallback && c.path().archive() == nil && !store.IsOnHub(c.folder.store)
}

func inTree(c Candidate) bool { return c.tree != nil }

// lengthMatters reports whether checkLength or setLocalOffset would look at a file's length.
func lengthMatters(clip *release.Clip, file Candidate) bool {
	return file.kind != manifest.FromUpload || clip.FromExcerpt || file.folder.dataset != nil
}

// checkLength says why the file that o has opened is not what its name suggests, or is nil.
func (f *Finder) checkLength(o *Origin, file Candidate) *miss.Error {
	switch clip := o.Clip; file.kind {
	case manifest.FromClip:
		const next = "replace it with the exact clip, or give `media` the whole upload as <youtube_id>.mp4"
		span := clip.End - clip.Start
		mayEndEarly, mayEndLate := o.lengthAllowance(file)
		if o.Length > span+clipExcess && !mayEndLate {
			why := fmt.Sprintf("so it is not the finished clip of %s s", release.Seconds(span))
			return o.wrongLength(manifest.Failed, why, next)
		}
		if o.Length < span-media.MaxShortfall && !mayEndEarly {
			return o.wrongLength(manifest.Short, fmt.Sprintf("and the clip is %s s", release.Seconds(span)), next)
		}
	case manifest.FromExcerpt:
		if file.folder.guessed && !o.mayBeExcerpt() {
			const next = "give it to " + excerptsOption + " if it is one"
			return o.wrongLength(manifest.Failed, "so it is not a "+excerpt, next)
		}
	case manifest.FromUpload:
		_, given := f.Offset(clip)
		trim, _ := f.LocalTrim(clip)
		if !clip.FromExcerpt && !given && file.folder.dataset != nil && o.mayBeExcerpt() && trim != 0 {
			const next = "give `media` the whole upload, " +
				"or say where the file starts with `offset` ID=SECONDS (0 if it is whole)"
			why := "and lies among a dataset's " + excerpt + "s, while the span counts from the start of the upload"
			return o.wrongLength(manifest.Missing, why, next)
		}
	}
	return nil
}

// lengthAllowance says whether a file with the clip's name may be shorter or longer than the span, and
// still be taken to start where the span does.
func (o *Origin) lengthAllowance(file Candidate) (shorter, longer bool) {
	clip := o.Clip
	if !clip.EndIsLimit || stem(file.name) == clip.YouTubeID {
		return false, false
	}
	// Where the name is all that the release tells of a video, the file is tried as the whole video next.
	mayBeWhole := slices.ContainsFunc(o.Files, func(c Candidate) bool {
		return c.file == file.file && c.kind == manifest.FromUpload
	})
	if clip.Start == 0 { // the clip and its video begin alike, unless that is an excerpt
		return true, !mayBeWhole && !clip.FromExcerpt
	}
	return !mayBeWhole && clip.End != release.NoEnd, false
}

func (o *Origin) mayBeExcerpt() bool { return o.Length <= excerptSet.Length+excerptExcess }

func (o *Origin) wrongLength(status manifest.Status, why, next string) *miss.Error {
	return miss.New(status, fmt.Sprintf("%s is %.3f s long, %s", o.Name, o.Length.Seconds(), why), next)
}

// setLocalOffset sets the offset of a local file.
func (f *Finder) setLocalOffset(o *Origin) error {
	switch o.Kind {
	case manifest.FromClip:
		o.Offset = release.Seconds(-o.Clip.Start)
		return nil
	case manifest.FromExcerpt:
		return nil
	}
	if err := f.setUploadOffset(o); err != nil {
		return err
	}
	if o.OffsetFrom == manifest.OffsetFromTrim && o.Offset != 0 && o.mayBeExcerpt() {
		const why = "so it may be the dataset's %s already, to which the trim of %s s must not be added"
		const next = "if it is the excerpt, give its folder to %s; if it is the whole upload, add `offset` %s=%s"
		return o.wrongLength(manifest.Failed, fmt.Sprintf(why, excerpt, o.Offset),
			fmt.Sprintf(next, excerptsOption, o.YouTubeID, o.Offset))
	}
	return nil
}

// setUploadOffset sets the offset of a whole upload.
func (f *Finder) setUploadOffset(o *Origin) error {
	if offset, given := f.Offset(o.Clip); given {
		o.Offset, o.OffsetFrom = release.Seconds(offset), manifest.OffsetFromFlag
		if o.Start() < 0 {
			reason := fmt.Sprintf("with an offset of %s s, the span starts before the video does", o.Offset)
			return miss.New(manifest.Failed, reason, "correct `offset`")
		}
	} else if o.Clip.FromExcerpt {
		trim, err := f.Trim(o.YouTubeID)
		if err != nil {
			return err
		}
		o.Offset, o.OffsetFrom = release.Seconds(trim), manifest.OffsetFromTrim
	}
	return nil
}
