package build

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// tiny is quick to make and to cut. It shows frame 30t at t seconds.
var tiny = testenv.Video{Seconds: 4, Width: 64, Height: 60}

// dataset points the site at a table of rows, which a recipe reads.
func (s *site) dataset(rows ...string) {
	s.release = filepath.Join(s.dir, "dataset")
	testenv.WriteFile(s, filepath.Join(s.release, "rows.csv"), "id,file,start,end,animal\n"+strings.Join(rows, "\n")+"\n")
	s.recipe = testenv.WriteFile(s, filepath.Join(s.dir, "zoo.yaml"), `name: zoo
files:
  main: {path: rows.csv}
clip:
  id: .id
  file: .file
  start: .start | select(. != "")
  end: .end | select(. != "")
  labels: '{animal: .animal}'
  caption: '"a " + .animal'
`)
}

func TestDatasetWithOwnFootageIsBuiltAndCanBeMoved(t *testing.T) {
	s := newSite(t)
	s.dataset("whole,film.mp4,,,cat", "span,film.mp4,1,2,dog", "far,far.mp4,2,3,cat", "absent,absent.mp4,0,1,owl")
	s.put("dataset/film.mp4", tiny)
	s.captions("dataset/film.en-CA.vtt")
	s.put("media/part 2/far.mp4", tiny)
	s.build(3)
	s.wantFrames("whole", 0, 119)
	s.wantFrames("span", 30, 59)
	s.wantWords("span.txt", "w1")
	s.wantStatus("absent", manifest.Missing, "--media")
	if e := s.entry("whole"); e.Video.Method != "splice" || e.Length() != 4*time.Second || len(e.Stills) != 2 {
		t.Errorf("the whole video is %+v, with %d stills", e.Video, len(e.Stills))
	}
	for id, animal := range map[string]string{"far": "cat", "absent": "owl"} {
		if e := s.entry(id); string(e.Labels) != `{"animal":"`+animal+`"}` || !slices.Equal(e.Captions, []string{"a " + animal}) {
			t.Errorf("%s has the labels %s and the captions %q", id, e.Labels, e.Captions)
		}
	}
	if got := state.SourcePath(s.Out, "far"); !state.SameFile(got, filepath.Join(s.media, "part 2", "far.mp4")) {
		t.Errorf("the source is noted as %q", got)
	}

	want, moved := s.contents(), filepath.Join(t.TempDir(), "moved")
	s.must(errors.Join(os.Rename(s.Out, moved), os.RemoveAll(s.dir), os.RemoveAll(filepath.Join(moved, manifest.StateDir))))
	opened, err := manifest.Open(moved)
	s.must(err)
	s.Out, s.Media = moved, nil
	if summary, err := Run(t.Context(), opened.Release, s.Options); err != nil || summary.Statuses[manifest.OK] != 3 {
		t.Errorf("the moved build gave %+v, %v", summary, err)
	}
	s.wantContents(want)
}

func TestLabelsAndLimitChooseClips(t *testing.T) {
	s := newSite(t)
	var rows []string
	for n := range 131 {
		rows = append(rows, fmt.Sprintf("c%03d,%d.mp4,0,1,%s", n, n, []string{"cat", "dog", "barn owl"}[n%3]))
	}
	s.dataset(rows...)
	testenv.Contains(t, printed(s.build(0)), "missing (131): c000, c001, c002, c003, c004, and 126 more\n", "--list missing")
	for want, choose := range map[string]Options{
		"c000 c001":      {Limit: 2},
		"c002 c005":      {Limit: 2, Labels: []string{"barn owl"}},
		"c001 c002 c004": {Limit: 3, Labels: []string{"animal=dog", "animal=barn owl"}},
	} {
		s.Limit, s.Labels = choose.Limit, choose.Labels
		s.build(0)
		var got []string
		s.must(List(s.Out, manifest.Missing, func(e *manifest.Entry) { got = append(got, e.ID) }))
		if strings.Join(got, " ") != want {
			t.Errorf("%q chose %q, want %s", choose.Labels, got, want)
		}
	}
	for want, labels := range map[string][]string{
		"some have barn owl": {"Owl"}, "it has animal": {"kind=cat"}, "all of the labels": {"cat", "animal=dog"},
	} {
		s.Labels = labels
		_ = s.refused(want)
	}
}

func TestClampTakesWhatThereIs(t *testing.T) {
	s := newSite(t, "late,"+talk+",3,6", "beyond,"+talk+",5,6")
	s.put("media/"+talk+".mp4", tiny)
	s.build(0)
	s.wantStatus("late", manifest.Short, "--clamp")

	s.Clamp = true
	testenv.Contains(t, printed(s.build(1)), "clamped: late")
	s.wantFrames("late", 90, 119)
	s.wantStatus("beyond", manifest.Short)
	if e := s.entry("late"); !e.Clamped || e.Length() != time.Second {
		t.Errorf("the lock has %+v", e)
	}
	s.rebuild(0)

	s.Clamp = false
	s.rebuild(0)
	s.wantStatus("late", manifest.Short)
}

func TestTwoFilesForOneIDAreNamed(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2")
	s.put("media/2023/"+talk+".mp4", tiny)
	testenv.WriteFile(t, filepath.Join(s.media, "2024", talk+".mkv"), "another")
	s.build(0)
	s.wantStatus("a", manifest.Failed, "2023/"+talk+".mp4 and 2024/"+talk+".mkv")

	s.put("media/"+talk+".mp4", tiny)
	testenv.Contains(t, printed(s.build(1)), "two-files: a", "cut from "+talk+".mp4, though 2024/"+talk+".mkv could")
}

func TestFinishedClipNeverGetsAnotherPassagesWords(t *testing.T) {
	s := newSite(t, "a,"+talk+",5,9")
	s.put("media/a.mp4", tiny)
	captions := s.captions("media/a.vtt")
	testenv.Contains(t, printed(s.build(1)), "no-transcript: a", "probably the whole upload's", "<youtube_id>")

	s.must(os.Rename(captions, filepath.Join(s.media, talk+".en.vtt")))
	s.rebuild(1, textA, vttA)
	s.wantWords("a.txt", "w5 w6 w7 w8")

	testenv.WriteFile(t, filepath.Join(s.media, "a.srt"), "1\n00:00:03,000 --> 00:00:04,800\nits own\n")
	s.rebuild(1, textA, vttA)
	s.wantWords("a.txt", "its own")
}

// noticeFirst fails the test unless the first thing that is logged is want, while path is as it was.
type noticeFirst struct {
	*site
	once          sync.Once
	want          []string
	path, content string
}

func (n *noticeFirst) Write(line []byte) (int, error) {
	n.once.Do(func() {
		testenv.Contains(n, string(line), n.want...)
		if n.read(n.path) != n.content {
			n.Errorf("%s was replaced before the notice", n.path)
		}
	})
	return len(line), nil
}

func TestRerunSaysWhatItWillRedoFirst(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2", "b,"+talk+",1.5,3")
	s.put("media/"+talk+".mp4", tiny)
	s.Frames, s.CRF, s.Offsets = 3, 40, map[string]time.Duration{"b": time.Second}
	s.build(2)
	s.wantFrames("b", 75, 119)
	s.Frames, s.CRF, s.Offsets = 2, 0, nil
	s.Progress = &noticeFirst{site: s, path: videoA, content: s.read(videoA), want: []string{
		"will redo the stills of 1 clip: the last run had --frames 3, and this one has --frames 2.",
		"will redo the video of 1 clip: the last run had --crf 40, and this one has no --crf.",
		"will redo 1 clip: the last run had --offset, and this one does not.",
	}}
	s.build(2)
}

func TestCheckFindsDamageThatABuildWouldNotDecode(t *testing.T) {
	t.Run("in a splice", func(t *testing.T) { testCheck(t, false) })
	t.Run("with no clips", func(t *testing.T) { testCheck(t, true) })
}

func testCheck(t *testing.T, noClips bool) {
	s := newSite(t, "a,"+talk+",0,36")
	s.NoClips = noClips
	long := testenv.Video{Seconds: 36, Rate: "10", Options: testenv.H264 + " -g 10 -an"}
	path := s.put("media/"+talk+".mp4", long)
	// The frames that every build decodes are at multiples of 4 s.
	probed := testenv.Run(t, "ffprobe", "-v", "error", "-read_intervals", "6%+#1", "-show_entries", "packet=size,pos",
		"-of", "csv=p=0", path)
	var size, at int
	_, err := fmt.Sscanf(string(probed), "%d,%d", &size, &at)
	s.must(err)
	const headers = 24
	content := []byte(testenv.ReadFile(t, path))
	_, _ = rand.NewChaCha8([32]byte{}).Read(content[at+headers : at+size-headers])
	testenv.WriteFile(t, path, string(content))
	s.build(1)

	s.Check = true
	s.build(0)
	s.wantStatus("a", manifest.Failed, "damaged", "replace the source")
	s.put("media/"+talk+".mp4", long)
	s.build(1)
	s.rebuild(0)
}
