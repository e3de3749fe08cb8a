package draft

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// rebuilt makes the drafts a release, and builds it with no media folder.
func (t *trial) rebuilt() (*manifest.Build, []release.Item) {
	t.Helper()
	t.Pipeline.Name = "KitchenBench"
	t.run()
	dir := t.TempDir()
	if notes, err := t.drafts().Release(t.Context(), label.Folder{Dir: dir, Build: t.build}); err != nil || len(notes) > 0 {
		t.Fatal(notes, err)
	}
	build := drafttest.Build(t, dir)
	if found := validate.Release(build.Release).Findings; len(found) > 0 || build.Release.Title != "KitchenBench" {
		t.Errorf("%s has the findings %v", build.Release.Title, found)
	}
	items := slices.Collect(build.Release.Items())
	for _, item := range items {
		note := item.Notes[len(item.Notes)-1]
		if note.Label != release.ProvenanceNote || !strings.HasPrefix(note.Text,
			"model-labelled; drafted by writer (stage") {
			t.Fatalf("%s has the note %+v", item.ID, note)
		}
	}
	return build, items
}

func rightText(item release.Item) string { return item.Options[item.Gold[0][0]-'A'].Text }

func TestScoresOnOwnFootageAndRubricBecomeARelease(t *testing.T) {
	tr := newTrial(t, "pivots", drafttest.Good)
	err := tr.Pipeline.UseRubric(testenv.WriteFile(t, filepath.Join(t.TempDir(), "rubric.json"),
		`{"scale": {"min": 1, "max": 7},
		"dimensions": [{"key": "warmth", "name": "Warmth", "low": "cold", "high": "warm"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	build, items := tr.rebuilt()
	score := tr.drafts().Clips[0].Pairs[0].Scores["warmth"]
	if len(items) != 2 || items[0].ID != "kitchen__woman_in_yellow__bearded_man__warmth" || *score.Value < 1 ||
		items[0].Gold[0] != string(rune('0'+*score.Value)) || items[0].Evidence[0] != score.At.Duration() {
		t.Fatalf("%+v gives %+v", score, items)
	}
	entry := build.Lock.Clip("kitchen")
	still := entry.Stills[slices.IndexFunc(entry.Stills, func(s manifest.Still) bool { return s.At == *score.At })]
	if got := testenv.StillNumber(t,
		filepath.Join(build.Dir, still.Path)); got != 20+int(score.At.Duration().Milliseconds()/100) {
		t.Errorf("the evidence at %s s is frame %d", score.At, got)
	}
	if lines, err := label.Speech(build, entry); err != nil || len(lines) != 3 {
		t.Errorf("the footage's captions are %v: %v", lines, err)
	}
}

func TestChainsBecomeARelease(t *testing.T) {
	build, items := newTrial(t, "chains", drafttest.Good).rebuilt()
	subchains := map[string]int{}
	for _, item := range items {
		if rightText(item) != "The right one" {
			t.Errorf("got %+v", item)
		}
		for _, group := range item.Groups {
			if group.By == "subchain" {
				subchains[group.Name]++
			}
		}
	}
	if len(items) != 14 || subchains["kitchen__c1/s1"] != 4 || subchains["kitchen__c2/s2"] != 5 {
		t.Errorf("%d items are in the subchains %v", len(items), subchains)
	}
	if got := testenv.StillNumber(t, filepath.Join(build.Dir, build.Lock.Clips[0].Stills[0].Path)); got != 60 {
		t.Errorf("the first still is frame %d", got)
	}
}

func TestAReplacedImageOfAStoryIsBuiltAgain(t *testing.T) {
	tr, dir, out := newTrial(t, "motivations", drafttest.Good), t.TempDir(), t.TempDir()
	tr.run()
	if _, err := tr.drafts().Release(t.Context(), label.Folder{Dir: dir, Build: tr.build}); err != nil {
		t.Fatal(err)
	}
	rebuild := func(want int) {
		t.Helper()
		rel, err := benchmarks.Open(dir, release.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if summary, err := build.Run(t.Context(), rel, build.Options{Out: out}); err != nil || summary.Failed() || summary.Built != want {
			t.Fatalf("got %+v, %v; want %d built", summary, err, want)
		}
	}
	rebuild(1)
	rebuild(0)
	images, _ := filepath.Glob(filepath.Join(dir, "data", "images", "*.jpg"))
	other := testenv.ReadFile(t, images[1])
	testenv.WriteFile(t, images[0], other)
	rebuild(1)
	testenv.WriteFile(t, images[0], "junk")
	rel, err := benchmarks.Open(dir, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if summary, err := build.Run(t.Context(), rel, build.Options{Out: out}); err != nil || !summary.Failed() {
		t.Errorf("a broken image gave %+v, %v", summary, err)
	}
	testenv.WriteFile(t, images[0], other)
	rebuild(0)
	if err := os.RemoveAll(filepath.Dir(images[0])); err != nil {
		t.Fatal(err)
	}
	rebuild(0)
	if testenv.ReadFile(t, filepath.Join(out, "assets", "1", "image-01.jpg")) != other {
		t.Error("the build keeps the old image")
	}
}

func TestMotivationsBecomeAReleaseThatCanBeDraftedAgain(t *testing.T) {
	tr := newTrial(t, "motivations", drafttest.Good)
	build, items := tr.rebuilt()
	for i, want := range []string{"Safety (", "For Safety", "Eating (", "For Eating"} {
		if len(items) != 8 || len(items[i].Gold) != 1 || !strings.HasPrefix(rightText(items[i]), want) {
			t.Fatalf("got %+v, want %s", items[i], want)
		}
	}
	tr.endpoint.Take()
	tr.build, tr.Out = build, tr.Out+"2"
	tr.run()
	whole := tr.endpoint.Take()[0]
	if numbers := frameNumbers(t, whole.Images); !slices.Equal(numbers, []int{53, 120}) {
		t.Errorf("the release's pictures are frames %v", numbers)
	}
	testenv.Contains(t, whole.Text,
		"Picture 1:\n\nMind the pot, {schema} and all.\nPicture 2:\n\nWho is at the door?\n")
}

func TestChainsRunsOnCondensedMovies(t *testing.T) {
	movies := releasetest.Write(t, map[string]string{
		"clips.csv": "videoid,year,clip_idx,clip_tot,upload_year,title,clip_name,imdbid\n" +
			"-kitchen001,2012.0,1,2,2019,The Long Soup,Knock Scene,tt0000001\n",
		"durations.csv":    "videoid,duration\n-kitchen001,3\n",
		"descriptions.csv": "videoid,description\n-kitchen001,Ada hides the pot from her brother.\n",
	})
	uploads := t.TempDir()
	testenv.WriteFile(t, filepath.Join(uploads, "-kitchen001.mp4"),
		testenv.ReadFile(t, filepath.Join(kitchen(t).Dir, "videos", "kitchen.mp4")))
	tr := newTrial(t, "chains", drafttest.Good)
	tr.build = drafttest.Build(t, movies, uploads)
	tr.wantCount(tr.run(), "verify", 14, 0)
	testenv.Contains(t, tr.endpoint.Take()[0].Text, "title: The Long Soup",
		"Description:\nAda hides the pot from her brother.")
	dir := t.TempDir()
	if _, err := tr.drafts().Release(t.Context(), label.Folder{Dir: dir, Build: tr.build}); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(dir, "videos_and_durations.csv")),
		"\n-kitchen001,3,0,-kitchen001,")
}
