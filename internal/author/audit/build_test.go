package audit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut"
	building "github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestABuildShowsSpokenAnswersLookAlikesAndRepeatedFootage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	talk := testenv.Video{Seconds: 4}.Make(t, filepath.Join(dir, "talk.mp4"))
	testenv.FFmpeg(t, "-i", talk, "-vf", "scale=128:72", "-preset", "ultrafast", filepath.Join(dir, "copy.mp4"))
	testenv.FFmpeg(t, "-f", "lavfi", "-i", "smptebars=s=160x90:d=4", "-preset", "ultrafast", filepath.Join(dir, "bars.mp4"))
	testenv.WriteFile(t, filepath.Join(dir, "talk.vtt"), "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nPlease PASS the salt.\n")
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,start_sec,end_sec\nbars,bars.mp4,0,4\ncopy,copy.mp4,0,4\ntalk,talk.mp4,0,4\n")
	rel, err := benchcut.Open(t.Context(), list, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	if _, err := benchcut.Build(t.Context(), rel, benchcut.BuildOptions{Out: out, Frames: 2}); err != nil {
		t.Fatal(err)
	}
	build, err := manifest.Open(out)
	if err != nil {
		t.Fatal(err)
	}

	b := invent(1, 0, 0)
	b.clips = rel.Clips
	b.clips[1].Splits, b.clips[2].Splits = []string{"train"}, []string{"test"}
	stills := []release.Option{{IsStill: true, At: time.Second}, {IsStill: true, At: 3 * time.Second}}
	texts := []release.Option{{Text: "pass the time"}, {Text: "Pass the salt!"}, {Text: "the door"}}
	b.items = []release.Item{
		{ID: "quoted", Task: "qa", ClipID: "talk", Options: texts, Gold: []string{"B"}},
		{ID: "unsaid", Task: "qa", ClipID: "talk", Options: texts, Gold: []string{"C"}},
		{ID: "moving", Task: "qa", ClipID: "talk", Options: stills, Gold: []string{"A"}},
		{ID: "frozen", Task: "qa", ClipID: "bars", Options: stills, Gold: []string{"A"}},
	}
	report := b.audit(t, Options{Build: build})
	for name, want := range map[string]string{"answer-in-transcript": "quoted", "look-alike-options": "frozen", "same-footage": "copy talk"} {
		if got := strings.Join(checkNamed(t, report, name).Items, " "); got != want {
			t.Errorf("%s lists %q, want %q", name, got, want)
		}
	}
	if pairs := checkNamed(t, report, "same-footage").Pairs; !slices.Equal(pairs, []Pair{{[2]string{"copy", "talk"}, true}}) {
		t.Errorf("the pairs are %v", pairs)
	}

	b.clips[0].End = time.Second
	_, err = Run(t.Context(), b.release(), Options{Build: build})
	testenv.Contains(t, fmt.Sprint(err), "clip bars has changed")
}

func TestCopiesOfAFileAreFoundWithoutFingerprints(t *testing.T) {
	root := releasetest.Spans(t, "a,v.mp4,0,2", "again,v.mp4,0.2,2.2", "copy,copy.mp4,0.5,2.5", "later,copy.mp4,2,4")
	video := testenv.Video{Seconds: 4}.Make(t, filepath.Join(root, "v.mp4"))
	testenv.WriteFile(t, filepath.Join(root, "copy.mp4"), testenv.ReadFile(t, video))
	rel, err := benchcut.Open(t.Context(), root, release.Options{})
	testenv.OK(t, err)
	out := t.TempDir()
	_, err = building.RunFor(t.Context(), building.Study{}, rel, building.Options{Out: out})
	testenv.OK(t, err)
	build, err := manifest.Open(out)
	testenv.OK(t, err)
	report, err := Run(t.Context(), rel, Options{Build: build})
	testenv.OK(t, err)
	want := []Pair{{Clips: [2]string{"a", "copy"}}, {Clips: [2]string{"again", "copy"}}}
	if pairs := checkNamed(t, report, "same-footage").Pairs; !slices.Equal(pairs, want) {
		t.Errorf("the pairs are %v", pairs)
	}
	testenv.Contains(t, strings.Join(report.Notes, " "), "4 clips in place", "only copies of a file")
}
