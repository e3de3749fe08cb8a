package annotate_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// redraft turns the two people of each clip, as another model might list them.
func redraft(t *testing.T, drafts string) {
	turn := strings.NewReplacer("woman in white", "man in apron", "man in apron", "woman in white")
	testenv.WriteFile(t, drafts, turn.Replace(testenv.ReadFile(t, drafts)))
}

// sit has a person answer some clips in one session, and gives its notes.
func sit(t *testing.T, p annotate.Person, drafts string, ids ...string) string {
	t.Helper()
	session, err := annotate.Rate(p, annotate.RateOptions{Drafts: drafts})
	if err != nil {
		t.Fatal(err)
	}
	page, stop := annotatetest.ServeUntilStopped(t, session)
	defer stop()
	for _, id := range ids {
		page.Save(id, page.View(id).Offered)
	}
	return strings.Join(session.Notes, "\n")
}

func testStaleView(t *testing.T, build *manifest.Build) {
	drafts := annotatetest.DraftsOf(t, label.Pivots, build)
	earlier, _ := rate(t, person(t, build, "ana"), annotate.RateOptions{Drafts: drafts})
	redraft(t, drafts)
	page, _ := rate(t, person(t, build, "ana"), annotate.RateOptions{Drafts: drafts})
	save := annotate.Save{
		Clip: "first", Basis: earlier.View("first").Basis, Answers: map[label.Key]*label.Answer{power: new(score(-2))},
	}
	if status, text := page.Do(page.Request("api/save", save)); status != http.StatusConflict || len(page.View("first").Answers) > 0 {
		t.Errorf("an answer to another draft gives %d: %s", status, text)
	}
}

func testRedraftBetweenRaters(t *testing.T, build *manifest.Build) {
	drafts := annotatetest.DraftsOf(t, label.Pivots, build)
	ana, ben, far := person(t, build, "ana"), person(t, build, "ben"), person(t, build, "cy")
	ben.Out = filepath.Join(filepath.Dir(ana.Out), "ben.jsonl")
	sit(t, ana, drafts, "first")
	redraft(t, drafts)
	sit(t, ben, drafts, "first", "second")
	sit(t, far, drafts, "first", "second")

	_, result := mergeFiles(t, far.Out, drafts, ana.Out, ben.Out)
	if result.Labels[label.Confirmed] != 24 || len(result.LeftOut) != 1 || len(result.Disputes) > 0 {
		t.Fatalf("got %v, without %v", result.Labels, result.LeftOut)
	}
	testenv.Contains(t, result.LeftOut[0].String(), "first: rater-", "rated a different draft")
	if overall := result.Agreement[len(result.Agreement)-1]; overall.Compared != 24 {
		t.Errorf("%d scores have two raters, want all", overall.Compared)
	}
}

func testForgottenDrafts(t *testing.T, build *manifest.Build) {
	ana := person(t, build, "ana")
	sit(t, ana, annotatetest.DraftsOf(t, label.Pivots, build), "first")
	_, err := annotate.Rate(ana, annotate.RateOptions{})
	testenv.Contains(t, fmt.Sprint(err), "was started with drafts")
}

func TestReplacedFootageIsLabelledAgain(t *testing.T) {
	built := func(source string) *manifest.Build {
		dir := t.TempDir()
		testenv.FFmpeg(t, "-f", "lavfi", "-i", source+"=s=160x120:r=10", "-t", "3", "-pix_fmt", "yuv420p", filepath.Join(dir, "take.mp4"))
		list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,file,start_sec,end_sec\nfirst,take.mp4,0,3\n")
		return annotatetest.Build(t, list, benchcut.BuildOptions{Frames: 2})
	}
	before, after := built("testsrc"), built("mandelbrot")
	ana, drafts := person(t, before, "ana"), annotatetest.DraftsOf(t, label.Motivations, before)
	sit(t, ana, drafts, "first")
	write := func() error {
		in, err := merge.Read([]string{ana.Out})
		if err == nil {
			_, err = in.Write(t.Context(), merge.Options{Out: t.TempDir(), Rule: merge.Majority, Build: after.Dir})
		}
		return err
	}
	testenv.Contains(t, fmt.Sprint(write()), "has different footage for clip", "first")

	ana.Build = after
	_, err := annotate.Rate(ana, annotate.RateOptions{Drafts: drafts})
	testenv.Contains(t, fmt.Sprint(err), "different footage from what was labelled", "draft and rate it again")
	notes := sit(t, ana, annotatetest.DraftsOf(t, label.Motivations, after), "first")
	testenv.Contains(t, notes, "starts again")
	if err := os.RemoveAll(before.Dir); err != nil {
		t.Fatal(err)
	}
	if err := write(); err != nil {
		t.Error(err)
	}
}

// studio films two clips, and gives functions that replace a video and that build them.
func studio(t *testing.T) (film func(source, name string), build func() *manifest.Build, list string) {
	dir := t.TempDir()
	list = testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,start_sec,end_sec\nfirst,take.mp4,0,3\nsecond,other.mp4,0,3\n")
	film = func(source, name string) {
		made := filepath.Join(dir, "new.mp4")
		testenv.FFmpeg(t, "-f", "lavfi", "-i", source+"=s=160x120:r=10", "-t", "3", "-pix_fmt", "yuv420p", made)
		if err := os.Rename(made, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	build = func() *manifest.Build {
		rel, err := benchcut.Open(t.Context(), list, release.Options{})
		if err == nil {
			_, err = benchcut.Build(t.Context(), rel, benchcut.BuildOptions{Out: filepath.Join(dir, "out"), Frames: 2})
		}
		built, openErr := manifest.Open(filepath.Join(dir, "out"))
		if err := errors.Join(err, openErr); err != nil {
			t.Fatal(err)
		}
		return built
	}
	film("testsrc", "take.mp4")
	film("testsrc", "other.mp4")
	return film, build, list
}

// withoutFingerprints leaves a file as a release that stored none wrote it.
func withoutFingerprints(t *testing.T, path string) {
	was := testenv.ReadFile(t, path)
	now := regexp.MustCompile(`,"fingerprint":\{[^{}]*\}`).ReplaceAllString(was, "")
	if now == was || strings.Contains(now, "fingerprint") {
		t.Fatalf("cannot take the fingerprints out of %s", was)
	}
	testenv.WriteFile(t, path, now)
}

func TestRatingsWithNoFingerprintGoByTheDrafts(t *testing.T) {
	film, build, _ := studio(t)
	before := build()
	drafts, ana := annotatetest.DraftsOf(t, label.Pivots, before), person(t, before, "ana")
	sit(t, ana, drafts, "first", "second")
	withoutFingerprints(t, ana.Out)
	film("mandelbrot", "take.mp4")
	ana.Build = build()

	out, result := mergeFiles(t, ana.Out, drafts)
	testenv.Contains(t, strings.Join(result.Notes, "\n"), "replaced since it was labelled")
	if seen, err := label.ReadFingerprints(out); err != nil || !reflect.DeepEqual(seen["first"], before.Lock.Clip("first").Fingerprint) {
		t.Errorf("the release does not record the labelled footage: %v", err)
	}

	redrafted, err := label.Read(annotatetest.DraftsOf(t, label.Pivots, ana.Build))
	if err != nil {
		t.Fatal(err)
	}
	redrafted.History.FirstFootage = map[string]*frames.Fingerprint{"first": before.Lock.Clip("first").Fingerprint}
	annotatetest.Write(t, drafts, redrafted)
	if _, result = mergeFiles(t, ana.Out, drafts); len(result.LeftOut) != 1 || result.Labels[label.Confirmed] != 12 {
		t.Errorf("got %v, without %v", result.Labels, result.LeftOut)
	}
	testenv.Contains(t, sit(t, ana, drafts), `clip "first" has changed since you started it`)
}

func TestAStoryWithNoFingerprintKeepsItsSpan(t *testing.T) {
	_, build, list := studio(t)
	drafts := annotatetest.DraftsOf(t, label.Motivations, build())
	withoutFingerprints(t, drafts)
	testenv.WriteFile(t, list, strings.Replace(testenv.ReadFile(t, list), "take.mp4,0,3", "take.mp4,1,3", 1))
	build()
	in, err := merge.Read([]string{drafts})
	if err == nil {
		_, err = in.Write(t.Context(), merge.Options{Out: t.TempDir(), Rule: merge.Majority})
	}
	testenv.Contains(t, fmt.Sprint(err), `has different footage for clip "first"`)
}

func TestAFinishedClipWithNoSourceIsLabelled(t *testing.T) {
	media := t.TempDir()
	testenv.Video{Seconds: 3}.Make(t, filepath.Join(media, "first.mp4"))
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), "video_id,youtube_id,start_sec,end_sec\nfirst,,5,8\n")
	ana := person(t, annotatetest.Build(t, list, benchcut.BuildOptions{Frames: 2, Media: []string{media}}), "ana")
	sit(t, ana, annotatetest.DraftsOf(t, label.Pivots, ana.Build), "first")
	out, _ := mergeFiles(t, ana.Out)
	if _, err := os.Stat(filepath.Join(out, "footage", "first.mp4")); err != nil {
		t.Error(err)
	}
}

func TestTheBuildsFootageDecidesWhoseAnswersCount(t *testing.T) {
	film, build, _ := studio(t)
	before := build()
	drafts, ana, ben := annotatetest.DraftsOf(t, label.Pivots, before), person(t, before, "ana"), person(t, before, "ben")
	sit(t, ana, drafts, "first", "second")
	sit(t, ben, drafts, "first", "second")
	running, _ := rate(t, person(t, before, "dee"), annotate.RateOptions{Drafts: drafts})
	film("mandelbrot", "take.mp4")
	after := build()

	_, text := running.Do(running.Request("api/clip?id=first", nil))
	testenv.Contains(t, text, "built again")
	running.Save("second", label.Sheet{power: score(1)})

	out, result := mergeFiles(t, ana.Out, ben.Out)
	testenv.Contains(t, strings.Join(result.Notes, "\n"), "replaced since it was labelled")
	if linked, _ := filepath.Glob(filepath.Join(out, "*.mp4")); len(linked) != 1 || filepath.Base(linked[0]) != "other.mp4" {
		t.Errorf("the release has %v", linked)
	}
	cy := person(t, after, "cy")
	sit(t, cy, annotatetest.DraftsOf(t, label.Pivots, after), "first")
	if _, result = mergeFiles(t, ana.Out, ben.Out, cy.Out); len(result.LeftOut) != 2 || result.Clips != 2 {
		t.Errorf("%d clips are released, without %v", result.Clips, result.LeftOut)
	}
}

func TestASteadySoundDoesNotHideAnotherPicture(t *testing.T) {
	seen := func(source string) *frames.Fingerprint {
		dir := t.TempDir()
		testenv.FFmpeg(t, "-f", "lavfi", "-i", source+"=s=160x90:r=10", "-f", "lavfi", "-i", "sine=500:r=16000",
			"-t", "9", "-pix_fmt", "yuv420p", "-g", "10", filepath.Join(dir, "take.mp4"))
		list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,file,start_sec,end_sec\nfirst,take.mp4,2,8\n")
		return annotatetest.Build(t, list, benchcut.BuildOptions{Frames: 2}).Lock.Clip("first").Fingerprint
	}
	if (label.Video{Seen: seen("testsrc2")}).MatchesFootage(seen("mandelbrot")) {
		t.Error("the footage passes for the same")
	}
}
