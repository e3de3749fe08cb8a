package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// lengthSlack allows for a source that ends a little early, at either build.
const lengthSlack = 200 * time.Millisecond

// compare judges a clip whose files are as its own lock records them.
func (v *verifier) compare(ctx context.Context, ours, theirs *manifest.Entry) (Clip, error) {
	if len(theirs.Assets) > 0 {
		return compareAssets(ours.Assets, theirs.Assets), nil
	}
	if isOnlyAudio(ours) || isOnlyAudio(theirs) {
		return compareAudio(ours, theirs), nil
	}
	stills := compareStills(ours.Stills, theirs.Stills)
	clip, err := v.compareFootage(ctx, ours, theirs, stills)
	if err != nil || !clip.passes() {
		return clip, err
	}
	if len(stills.lacking) > 0 {
		const format = "the clip matches, but the authors' build has a still at %s s and this one does not; " +
			"are both from the same version of the release?"
		return Clip{Verdict: Different, Reason: fmt.Sprintf(format, stills.lacking[0])}, nil
	}

	notes := []string{clip.Reason, compareTranscripts(ours.Transcript, theirs.Transcript)}
	if clip.Verdict == Identical && stills.unequal > 0 {
		unequal := plural.Count(stills.unequal, "still")
		notes = append(notes, "the clip has the same bytes, but "+unequal+" in another encoding")
	}
	if takesContextInPlace(ours) || takesContextInPlace(theirs) {
		stills.otherContext = countContext(ours) != countContext(theirs)
	}
	if stills.otherContext {
		notes = append(notes, fmt.Sprintf("the authors took other context frames (%s)", option.Name("frames")))
	}
	if clip.Reason = joinReasons(notes...); clip.Reason != "" {
		clip.Verdict = Same
	}
	return clip, nil
}

func joinReasons(reasons ...string) string {
	return strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; ")
}

func isOnlyAudio(e *manifest.Entry) bool {
	return e.Audio != nil && e.Fingerprint == nil && e.InPlace == nil
}

// compareFootage goes by hashes where they settle the matter, and else by content.
func (v *verifier) compareFootage(
	ctx context.Context, ours, theirs *manifest.Entry, stills stillsCompared,
) (Clip, error) {
	bothHaveVideo := ours.Video != nil && theirs.Video != nil
	sameStillsOnly := ours.Video == nil && theirs.Video == nil && (ours.InPlace == nil || theirs.InPlace == nil) &&
		stills.equal > 0 && stills.equal == len(theirs.Stills) &&
		reflect.DeepEqual(ours.Fingerprint, theirs.Fingerprint)
	if bothHaveVideo && ours.Video.SHA256 == theirs.Video.SHA256 || sameStillsOnly {
		return Clip{Verdict: Identical, Shift: new(release.Seconds)}, nil
	}
	clip, sameFile := compareExtents(ours, theirs)
	if clip.Verdict == Identical && bothHaveVideo {
		clip.Verdict = Same
	}
	switch {
	case sameFile && (clip.passes() || theirs.OnlyInPlace()):
		return clip, nil
	case theirs.OnlyInPlace():
		return v.compareOrigin(ctx, ours, theirs), ctx.Err()
	}
	return v.compareFingerprint(ctx, ours, theirs)
}

// compareFingerprint compares our clip with their fingerprint.
func (v *verifier) compareFingerprint(ctx context.Context, ours, theirs *manifest.Entry) (Clip, error) {
	if err := theirs.Fingerprint.Check(); err != nil {
		reason := fmt.Sprintf("the bytes differ, and in the authors' lock %v", err)
		return Clip{Verdict: Different, Weak: true, Reason: reason}, nil
	}
	trace, err := v.traceOf(ctx, ours)
	if ctx.Err() != nil || errors.Is(err, media.ErrNoFFmpeg) {
		return Clip{}, cmp.Or(ctx.Err(), err)
	}
	var m frames.Match
	if err == nil {
		m, err = theirs.Fingerprint.Locate(trace, frames.Search{Reach: match.Reach})
	}
	if err != nil {
		return Clip{Verdict: Damaged, Reason: fmt.Sprintf("it cannot be compared: %v", err)}, nil
	}

	shift := release.Seconds(-m.Start)
	clip := Clip{Verdict: Same, Shift: &shift, Weak: m.Doubt != "", Reason: m.Doubt}
	switch length := theirs.Fingerprint.Length(); {
	case !m.Found:
		return Clip{Verdict: Different, Weak: m.Ambiguous, Reason: m.Doubt}, nil
	case m.Moved:
		clip.Verdict, clip.Reason = Shifted, joinReasons(shiftedBy(shift.Duration()), m.Doubt)
	case (trace.Length() - length).Abs() > lengthSlack:
		return otherLength(trace.Length(), length), nil
	}
	return clip, nil
}

func shiftedBy(shift time.Duration) string {
	way := "later"
	if shift < 0 {
		way = "earlier"
	}
	return fmt.Sprintf("starts %.2f s %s than the authors'", shift.Abs().Seconds(), way)
}

func otherLength(ours, theirs time.Duration) Clip {
	const format = "starts as the authors' clip does, but is %.2f s long and theirs %.2f s"
	return Clip{Verdict: Different, Reason: fmt.Sprintf(format, ours.Seconds(), theirs.Seconds())}
}

// traceOf decodes a clip's video, or else its source. Without either, its own fingerprint has to do.
func (v *verifier) traceOf(ctx context.Context, entry *manifest.Entry) (*frames.Trace, error) {
	if entry.Video != nil {
		return traceFile(ctx, filepath.Join(v.out, filepath.FromSlash(entry.Video.Path)), 0, entry.Length())
	}
	if entry.InPlace == nil {
		return entry.Fingerprint.Trace()
	}
	place, err := v.sources.Find(ctx, entry)
	if err != nil {
		return entry.Fingerprint.Trace()
	}
	file, err := place.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer file.Release()
	return traceFile(ctx, file.Path, entry.SourceStart(), entry.Length())
}

func traceFile(ctx context.Context, path string, start, length time.Duration) (*frames.Trace, error) {
	ffmpeg, err := media.Find()
	if err != nil {
		return nil, err
	}
	source, err := ffmpeg.Open(ctx, media.Input{Video: path})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return match.Trace(ctx, source, start, start+length)
}

// stillsCompared tells what became of the authors' stills in our build.
type stillsCompared struct {
	equal, unequal int
	lacking        []release.Seconds // those that items show
	otherContext   bool
}

func compareStills(ours, theirs []manifest.Still) (c stillsCompared) {
	sums := map[release.Seconds]string{}
	for _, still := range ours {
		sums[still.At] = still.SHA256
	}
	for _, still := range theirs {
		switch sum, ok := sums[still.At]; {
		case ok && sum == still.SHA256:
			c.equal++
		case ok:
			c.unequal++
		case still.Context && !still.Evidence:
			c.otherContext = true
		default:
			c.lacking = append(c.lacking, still.At)
		}
	}
	return c
}

func compareTranscripts(ours, theirs *manifest.Transcript) string {
	has := func(t *manifest.Transcript) bool { return t != nil && t.Text != nil }
	switch {
	case !has(theirs) && !has(ours):
		return ""
	case !has(theirs):
		return "this build has a transcript and the authors' has none"
	case !has(ours):
		return "the authors' build has a transcript and this one has none"
	case ours.Text.SHA256 != theirs.Text.SHA256:
		return "the transcript has other words"
	}
	return ""
}

// compareAudio goes by bytes, since a clip that is only audio has no fingerprint.
func compareAudio(ours, theirs *manifest.Entry) Clip {
	switch {
	case ours.Audio == nil:
		return Clip{Verdict: Different, Weak: true, Reason: "the authors built only the audio, and this build has none"}
	case theirs.Audio == nil:
		return Clip{Verdict: Different, Weak: true, Reason: "this build has only the audio, and the authors' has none"}
	case ours.Audio.SHA256 != theirs.Audio.SHA256:
		return Clip{Verdict: Different, Weak: true, Reason: "audio files are compared by their bytes, which differ"}
	}
	clip := Clip{Verdict: Identical, Shift: new(release.Seconds)}
	if clip.Reason = compareTranscripts(ours.Transcript, theirs.Transcript); clip.Reason != "" {
		clip.Verdict = Same
	}
	return clip
}

// compareAssets goes by bytes, since restored text and images have no fingerprint.
func compareAssets(ours, theirs []manifest.File) Clip {
	var others []string
	for _, file := range theirs {
		if !slices.Contains(ours, file) {
			others = append(others, path.Base(file.Path))
		}
	}
	if len(others) > 0 {
		const reason = "restored files are compared by their bytes, which differ in "
		return Clip{Verdict: Different, Reason: reason + strings.Join(others, ", ")}
	}
	return Clip{Verdict: Identical, Shift: new(release.Seconds)}
}
