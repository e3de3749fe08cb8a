package draft

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// pictureBook is a build of an author's story of three images, the nth n pixels wide.
func pictureBook(t *testing.T) *manifest.Build {
	t.Helper()
	files := map[string]string{"data/benchmark.json": `{"name": "Tales"}`}
	var pictures []releasetest.Object
	for n := 1; n <= 3; n++ {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, n, 1)), nil); err != nil {
			t.Fatal(err)
		}
		name := fmt.Sprintf("images/%d.jpg", n)
		files["data/"+name] = file.String()
		pictures = append(pictures,
			releasetest.Object{"image_order": n, "image_path": name, "text": fmt.Sprintf("Page %d.", n)})
	}
	files["data/multivationbench.json"] = releasetest.JSON(t, []releasetest.Object{
		{"global_id": 1, "dataset": "tales", "story_text": pictures, "questions": releasetest.Object{}},
	})
	return drafttest.Build(t, releasetest.Write(t, files))
}

func TestMotivesSeeOnlyTheShotsSoFar(t *testing.T) {
	tr := newTrial(t, "motivations", drafttest.Good)
	tr.wantCount(tr.run(), "review", 2, 0)
	for _, call := range tr.wantCalls(map[string]int{"behaviours": 1, "motives": 2, "review": 2}) {
		shown := 3
		if call.Stage != "behaviours" {
			shown = 1 + strings.Count(call.Text, "He opens the door.")
		}
		if numbers := frameNumbers(t, call.Images); !slices.Equal(numbers, []int{53, 120, 186}[:shown]) {
			t.Errorf("stage %s saw frames %v", call.Stage, numbers)
		}
		for i, said := range []string{"Mind the pot", "Who is at the door?", "my brother"} {
			if strings.Contains(call.Text, said) != (i < shown) {
				t.Errorf("stage %s, with %d pictures, is wrong to have or lack %q", call.Stage, shown, said)
			}
		}
	}
	b := tr.drafts().Clips[0].Behaviours[1]
	if b.Picture != 2 || len(b.Reiss) != 16 || !b.Maslow[1].Applies || !strings.HasPrefix(b.Maslow[2].Option,
		"For Love & Belonging") {
		t.Errorf("got %+v", b)
	}
}

func TestAStoryHasAPictureForEachShot(t *testing.T) {
	dir := t.TempDir()
	testenv.FFmpeg(t, "-f", "lavfi", "-i", "testsrc2=s=160x90:r=10:d=2[a];smptebars=s=160x90:r=10:d=4[b];[a][b]concat",
		"-preset", "ultrafast", filepath.Join(dir, "cut.mp4"))
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,start_sec,end_sec,file\ncut,0,6,cut.mp4\n")
	story, err := label.NewStories(drafttest.Build(t, list)).Of(t.Context(), "cut")
	if err != nil || len(story) != 2 || story[0].At.String() != "1" || story[1].At.String() != "4" {
		t.Errorf("got %+v, %v", story, err)
	}
}

func TestRejectedMotivesAreWrittenAgainAndReviewedAgain(t *testing.T) {
	tr := newTrial(t, "motivations", func(c drafttest.Call) drafttest.Response {
		r := drafttest.Good(c)
		switch {
		case strings.Contains(c.Text, "A reviewer rejected them: Too vague.") && strings.Contains(c.Text, "stirs"):
			r.Text = strings.ReplaceAll(r.Text, `"For `, `"Precisely for `)
		case c.Stage == "review" && !strings.Contains(c.Text, "Precisely"):
			r.Text = `{"reason":"Too vague.","verdict":"reject"}`
		}
		return r
	})
	tr.build, tr.Reviewer = pictureBook(t), Model{"second", tr.Drafter.Client}
	s := tr.run()
	tr.wantCount(s, "review", 0, 2)
	tr.wantCount(s, "rewrite", 1, 1)
	calls := tr.wantCalls(map[string]int{"behaviours": 1, "motives": 2 + 3, "review": 2 + 3})
	testenv.Contains(t, calls[0].Text, "Picture 1:\n\nPage 1.\nPicture 2:\n\nPage 2.\nPicture 3:\n\nPage 3.\n")
	kept := tr.drafts().Clips[0].Behaviours
	if len(kept) != 1 || !strings.HasPrefix(kept[0].Maslow[0].Option, "Precisely") {
		t.Fatalf("kept %+v", kept)
	}
	if p := kept[0].Provenance; p.Stage != "rewrite" || p.Reviews[0].Model != "second" {
		t.Errorf("got %+v", p)
	}
}
