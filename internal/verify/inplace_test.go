package verify

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// A local is a recipe's release whose clips are spans of v.mp4, and its build.
type local struct{ root, source, out string }

func newLocal(t *testing.T, video string, rows ...string) local {
	t.Helper()
	l := local{root: releasetest.Spans(t, rows...), out: t.TempDir()}
	l.source = testenv.WriteFile(t, filepath.Join(l.root, "v.mp4"), testenv.ReadFile(t, video))
	return l
}

// The ways to build a local.
const (
	asStudy = "study"
	asClips = "clips"
	noClips = "no clips"
)

func (l local) build(t *testing.T, way string) local {
	t.Helper()
	rel, err := benchmarks.Open(l.root, release.Options{})
	testenv.OK(t, err)
	opts := build.Options{Out: l.out, Frames: build.DefaultFrames}
	opts.NoClips = way == noClips
	var summary *build.Summary
	if way == asStudy {
		summary, err = build.RunFor(t.Context(), build.Study{}, rel, opts)
	} else {
		summary, err = build.Run(t.Context(), rel, opts)
	}
	if err != nil || summary.Failed() {
		t.Fatalf("the build gave %+v, %v", summary, err)
	}
	return l
}

func numberedVideo(t *testing.T, options string) string {
	t.Helper()
	return testenv.Video{Seconds: 9, Rate: "10", Options: testenv.H264 + options}.Make(t, filepath.Join(t.TempDir(), "v.mp4"))
}

// alterUnseen changes a letter of the encoder's name, and keeps the file's size and time.
func alterUnseen(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	testenv.OK(t, err)
	testenv.WriteFile(t, path, strings.Replace(testenv.ReadFile(t, path), "Lavf", "Lavg", 1))
	testenv.OK(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func TestASourceIsCheckedByItsContent(t *testing.T) {
	t.Parallel()
	l := newLocal(t, numberedVideo(t, ""), "a,v.mp4,2,5", "b,v.mp4,5,8").build(t, asStudy)
	wantVerdicts(t, l.out, Options{}, "a identical", "b identical")
	onlyA := newLocal(t, l.source, "a,v.mp4,2,5").build(t, asStudy)

	testenv.OK(t, os.Rename(l.source, l.source+".away"))
	gone := wantVerdicts(t, l.out, Options{}, "a missing", "b missing")
	testenv.Contains(t, gone.printed, l.source+" is not there")
	testenv.OK(t, os.Rename(l.source+".away", l.source))

	// What is found of one clip's source holds for the other clip too.
	alterUnseen(t, l.source)
	changed := wantVerdicts(t, l.out, against(onlyA.out), "a damaged")
	testenv.Contains(t, changed.printed, l.source+" has changed")
	if gone.clips["a"].Source != fileMissing || changed.clips["a"].Source != fileAltered {
		t.Errorf("the sources are %q and %q", gone.clips["a"].Source, changed.clips["a"].Source)
	}
	if _, err := state.SourcesOf(l.out).Find(t.Context(), readLock(t, l.out).Clip("b")); !errors.Is(err, state.ErrSourceChanged) {
		t.Errorf("before the next build, a reader of the source gets %v", err)
	}
	l.build(t, asStudy)
	wantVerdicts(t, l.out, Options{}, "a identical", "b identical")
}

func TestABuildWithItsOwnStillsNeedsNoSource(t *testing.T) {
	t.Parallel()
	l := newLocal(t, numberedVideo(t, ""), "a,v.mp4,2,5").build(t, noClips)
	alterUnseen(t, l.source)
	wantVerdicts(t, l.out, Options{}, "a damaged")
	l.build(t, noClips)
	wantVerdicts(t, l.out, Options{}, "a identical")
	testenv.OK(t, os.Remove(l.source))
	testenv.Contains(t, wantVerdicts(t, l.out, Options{}, "a identical").printed, "(weak)", "only the build's own files")
}

func TestEveryPairingWithASourceInPlace(t *testing.T) {
	t.Parallel()
	const span = "a,v.mp4,2,5"
	video, recoded := numberedVideo(t, ""), numberedVideo(t, " -crf 30")
	built := func(video, row, way string) local { return newLocal(t, video, row).build(t, way) }
	study, clips, stills := built(video, span, asStudy), built(video, span, asClips), built(video, span, noClips)
	otherBytes, later := built(recoded, span, asStudy), built(video, "a,v.mp4,3,6", asStudy)
	clipAsSource := built(filepath.Join(clips.out, readLock(t, clips.out).Clip("a").Video.Path), "a,v.mp4,0,3", asStudy)
	lost, swapped := built(video, span, asClips), built(recoded, span, asClips)
	testenv.OK(t, os.Remove(lost.source))
	testenv.WriteFile(t, swapped.source, testenv.ReadFile(t, video))

	for name, c := range map[string]struct {
		ours, theirs local
		want         Clip
	}{
		"two studies":        {built(video, span, asStudy), study, Clip{Verdict: Identical}},
		"study and stills":   {study, stills, Clip{Verdict: Identical}},
		"stills and study":   {stills, study, Clip{Verdict: Identical}},
		"their clip":         {clipAsSource, clips, Clip{Verdict: Identical}},
		"our clip":           {clips, clipAsSource, Clip{Verdict: Identical}},
		"decoded":            {study, clips, Clip{Verdict: Same}},
		"recoded":            {otherBytes, clips, Clip{Verdict: Same}},
		"recoded and stills": {otherBytes, stills, Clip{Verdict: Same}},
		"decoded, later":     {later, clips, Clip{Verdict: Shifted, Reason: "1.00 s later"}},
		"other video":        {built(numberedVideo(t, " -vf negate,vflip -an"), span, asStudy), clips, Clip{Verdict: Different}},
		"later":              {later, study, Clip{Verdict: Shifted, Reason: "1.00 s later"}},
		"shorter":            {built(video, "a,v.mp4,2,4", asStudy), study, Clip{Verdict: Different, Reason: "2.00 s long"}},
		"elsewhere":          {built(video, "a,v.mp4,6,9", asStudy), study, Clip{Verdict: Different, Reason: "another part"}},
		"two hashes":         {otherBytes, study, Clip{Verdict: Different, Weak: true, Reason: "cannot be compared"}},
		"cut from it":        {clips, study, Clip{Verdict: Same}},
		"cut earlier":        {clips, later, Clip{Verdict: Shifted, Reason: "1.00 s earlier"}},
		"cut from another":   {clips, otherBytes, Clip{Verdict: Different, Weak: true, Reason: "other bytes"}},
		"source lost":        {lost, study, Clip{Verdict: Different, Weak: true, Reason: "is not there"}},
		"source swapped":     {swapped, study, Clip{Verdict: Different, Weak: true, Reason: "changed since it was cut"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := wantVerdicts(t, c.ours.out, against(c.theirs.out), "a "+string(c.want.Verdict))
			got := v.clips["a"]
			if got.Weak != c.want.Weak || !strings.Contains(got.Reason, c.want.Reason) || got.passes() && got.Reason != "" {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
			if want := !got.passes() && c.theirs == clips; strings.Contains(v.log, "looks for the authors' clips") != want {
				t.Errorf("the advice is %q", v.log)
			}
		})
	}
}
