package pack

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/socialiq"
)

func testShareGPT(t *testing.T, out string) {
	for _, c := range []struct {
		withVideo      bool
		images, videos int
	}{{false, 8, 0}, {true, 0, 1}} {
		asked := request.Options{Setting: "joint", WithVideo: c.withVideo}
		dir := packedWith(t, out, Options{Format: formatShareGPT, Validation: 0.5, RequestOptions: asked})
		files, clips := packFiles(t, dir), map[string]string{}
		for _, name := range []string{"train.jsonl", "validation.jsonl"} {
			testenv.Contains(t, files["dataset_info.json"], name)
			for _, r := range decodeEach[conversation](t, files[name], false) {
				// LLaMA-Factory counts the placeholders, and the transcript has one in it.
				text := r.Messages[0].Content
				if strings.Count(text, "<image>") != c.images || len(r.Images) != c.images ||
					strings.Count(text, "<video>") != c.videos || len(r.Videos) != c.videos {
					t.Fatalf("%+v: %+v", c, r)
				}
				if first := append(r.Images, r.Videos...)[0]; files[first] == "" {
					t.Errorf("the pack has no %s", first)
				}
				clip, _, _ := strings.Cut(r.ID, "__")
				if other := clips[clip]; other != "" && other != name {
					t.Errorf("%s is in both splits", clip)
				}
				clips[clip] = name
			}
		}
		testenv.Contains(t, files["train.jsonl"]+files["validation.jsonl"], `{"role":"assistant","content":"###[1,0,1,-1,1,2]###"}`)
	}
}

// A model that says just what it was trained to say gets full marks.
func testTargets(t *testing.T, out string) {
	for setting, want := range map[string]string{
		"separate": `"###A,D###"`, "joint": `"###[1,0,1,-1,1,2]###"`, "pairwise": `"###[1,0,1,-1,1,2],[`,
	} {
		dir := packed(t, out, formatShareGPT, request.Options{Setting: setting})
		testenv.Contains(t, packFiles(t, dir)["train.jsonl"], want)
		wantFullMarks(t, dir)
	}
}

func wantFullMarks(t *testing.T, dir string) {
	t.Helper()
	var replies string
	for _, row := range decodeEach[conversation](t, packFiles(t, dir)["train.jsonl"], false) {
		replies += fmt.Sprintf(`{"custom_id":%q,"reply":%q}`+"\n", row.ID, row.Messages[len(row.Messages)-1].Content)
	}
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "replies.jsonl"), replies)
	result, err := score.Files(t.Context(), []string{file}, score.Options{Gold: filepath.Join(dir, goldName)})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range result.Reports {
		if *r.Figures[0].Value != 100 {
			t.Errorf("the targets of task %s, setting %s, score %v", r.Task, r.Setting, *r.Figures[0].Value)
		}
	}
}

func TestShareGPTKeepsABenchmarksSplitsApart(t *testing.T) {
	t.Parallel()
	root := releasetest.SocialIQ(t)
	rel := releasetest.Open(t, socialiq.Adapter, root, release.Options{})
	video := testenv.ReadFile(t, testenv.Video{Seconds: 2, Rate: "5"}.Make(t, filepath.Join(t.TempDir(), "cut.mp4")))
	for _, clip := range rel.Clips {
		testenv.WriteFile(t, filepath.Join(rel.ExcerptsDir, "video", clip.YouTubeID+".mp4"), video)
	}
	out := built(t, root, release.Options{}, build.Options{NoClips: true, Frames: 1})
	testenv.Contains(t, refusal(t, out, Options{Format: formatShareGPT}), "train and val would be trained on together")
	dir := packed(t, out, formatShareGPT, request.Options{Split: "train"})
	if rows := packFiles(t, dir)["train.jsonl"]; rows == "" || strings.Contains(rows, "task-val") {
		t.Errorf("train.jsonl has %q", rows)
	}
	wantFullMarks(t, dir)

	// The build has stills, and no clip.
	withVideo := Options{Format: formatShareGPT, RequestOptions: request.Options{Split: "train", WithVideo: true}}
	testenv.Contains(t, refusal(t, out, withVideo), "holds no clip that `with-video` can send; build it again with")
}
