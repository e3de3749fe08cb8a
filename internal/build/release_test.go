package build

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const kitchen = "kitchen_0_30s"

// demoSite has the demo release, and an upload of its kitchen clip that went through filter.
func demoSite(t *testing.T, filter string) *site {
	s := newSite(t)
	s.release = filepath.Join(s.dir, "demo")
	s.must(os.CopyFS(s.release, data.Demo()))
	s.put("media/demoKitchen.mp4", testenv.Video{Seconds: 31, Options: "-an -vf " + filter + " " + testenv.H264})
	return s
}

func TestStillsOfEvidenceAndOptions(t *testing.T) {
	s := demoSite(t, "null")
	s.Frames = DefaultFrames
	s.build(1)
	s.wantFrames(kitchen, 0, 899)
	roles := map[string]string{}
	e := s.entry(kitchen)
	for _, still := range e.Stills {
		for role, has := range map[string]bool{"context": still.Context, "evidence": still.Evidence, "distractor": still.Distractor} {
			if has {
				roles[role] += " " + filepath.Base(still.Path)
			}
		}
	}
	testenv.Contains(t, roles["context"], " 003333.jpg 006667.jpg 010000.jpg 013333.jpg 016667.jpg 020000.jpg 023333.jpg 026667.jpg")
	testenv.Contains(t, roles["evidence"], "012400.jpg", "014500.jpg", "018000.jpg")
	testenv.Contains(t, roles["distractor"], "002400.jpg", "007400.jpg", "017400.jpg", "022400.jpg", "028000.jpg")
	if len(e.Warnings) > 0 {
		t.Errorf("moving video has warnings: %+v", e.Warnings)
	}
}

func TestUnanswerableItemsAreWarnedOf(t *testing.T) {
	// Black from 17.9 to 18.1 s, and the frame at 12.4 s again at 7.4 s.
	s := demoSite(t, "split[a][b];[a][b]freezeframes=first=220:last=225:replace=372,drawbox=c=black:t=fill:enable='between(t,17.9,18.1)'")
	s.NoClips = true
	s.build(1)
	want := []manifest.Warning{
		{Rule: ruleBlank, Message: "the evidence frame at 18 s is black or blank"},
		{Rule: ruleLookAlike, Item: kitchen + "__chef__apprentice__P", Message: "the distractor at 7.4 s is nearly the same picture as the evidence frame at 12.4 s"},
	}
	for _, removed := range []string{"", manifest.StateDir} { // also where the lock alone remembers them
		if removed != "" {
			s.must(os.RemoveAll(s.path(removed)))
		}
		s.rebuild(0)
		if got := s.entry(kitchen).Warnings; !slices.Equal(got, want) {
			t.Errorf("the warnings are %+v, want %+v", got, want)
		}
	}
}

func TestSplitsAddUp(t *testing.T) {
	s := newSite(t)
	s.release = releasetest.SocialIQ(t)
	s.put("media/"+releasetest.Traffic+".mp4", testenv.Video{Seconds: 2})
	s.Excerpts = filepath.Dir(s.put("cuts/"+releasetest.Wedding+".mp4", testenv.Video{Seconds: 2}))
	s.put("media/"+releasetest.Picnic+".mp4", testenv.Video{Seconds: 2})
	s.Offsets = map[string]time.Duration{releasetest.Picnic: 1500 * time.Millisecond}

	s.Splits = []string{"validation"}
	_ = s.refused("test, train, val")
	s.Splits = []string{"val"}
	if summary := s.build(2); summary.Clips != 2 || summary.Failed() {
		t.Errorf("the val split gave:\n%s", printed(summary))
	}
	s.wantFrames(releasetest.Traffic, 0, 59) // a video that ends before 60 s is whole
	s.wantFrames(releasetest.Picnic, 45, 59)
	s.Splits = []string{"train"}
	s.build(1)
	s.wantStatus(releasetest.Picnic, manifest.OK)
	s.Splits = nil
	s.rebuild(0)
	s.wantAsFresh()
}

func TestStoriesAreRestoredFromWhatTheUserHas(t *testing.T) {
	s := newSite(t)
	s.release = releasetest.Multivation(t, releasetest.Stories())
	releasetest.SSID(t, s.media)
	releasetest.StoryReasoning(t, s.media)
	summary := s.build(2)
	if len(summary.Misses) != 1 || summary.Misses[0].Kind != string(manifest.Missing) {
		t.Fatalf("want one story missing:\n%s", printed(summary))
	}
	film := summary.Misses[0].IDs[0]
	s.wantStatus(film, manifest.Missing, "MovieBench", "--media")

	releasetest.MovieBench(t, s.media)
	s.build(1)
	var shown []int
	for _, file := range s.entry(film).Assets {
		if ext := filepath.Ext(file.Path); ext == ".jpg" || ext == ".png" {
			shown = append(shown, testenv.StillNumber(t, s.path(file.Path)))
		}
	}
	if slices.Sort(shown); !slices.Equal(shown, []int{15, 301}) {
		t.Errorf("the film's story shows %v, want its image and its clip's middle frame", shown)
	}
	lost := s.entry(film).Assets[0].Path
	s.must(os.Remove(s.path(lost)))
	s.rebuild(1, lost)
}
