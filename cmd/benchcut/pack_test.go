package main

import (
	"archive/tar"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/socialiq"
)

// The first item of the demo release, and the frames that its requests show.
const chefOnPower = "kitchen_0_30s__chef__apprentice__P"

var (
	kitchenContext = []int{33, 66, 100, 133, 166, 200, 233, 266}
	chefKeyFrames  = slices.Concat([]int{174, 124, 24, 224, 74}, kitchenContext)
)

// decodeEach reads JSON Lines. Unless lax, T has to have every key.
func decodeEach[T any](t *testing.T, text string, lax bool) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		dec := json.NewDecoder(strings.NewReader(line))
		if !lax {
			dec.DisallowUnknownFields()
		}
		var value T
		if err := dec.Decode(&value); err != nil {
			t.Fatalf("%v in %.300s", err, line)
		}
		values = append(values, value)
	}
	return values
}

func packInto(t *testing.T, out string, flags ...string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "pack")
	runBenchcut(t, 0, append([]string{"pack", out, "-o", dir}, flags...)...)
	return dir
}

// packFiles reads all that a user sees in a pack's folder.
func packFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name != "." && name[0] == '.' {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			files[name] = testenv.ReadFile(t, filepath.Join(dir, name))
		}
		return nil
	})
	return files
}

// batchRequests reads a batch's files as the Batch API documents them, by custom_id.
func batchRequests(t *testing.T, dir string) map[string]standin.Message {
	t.Helper()
	type request struct {
		ID          string `json:"custom_id"`
		Method, URL string
		Body        json.RawMessage
	}
	requests := map[string]standin.Message{}
	for name, text := range packFiles(t, dir) {
		if name == "gold.jsonl" {
			continue
		}
		for _, r := range decodeEach[request](t, text, false) {
			decodeEach[struct{ Model, Messages any }](t, string(r.Body), false) // so no gold is in it
			message, err := standin.Decode(r.Body)
			if _, repeated := requests[r.ID]; err != nil || repeated || r.Method != "POST" || r.URL != "/v1/chat/completions" {
				t.Fatalf("%s: %s %s %s (repeated: %t): %v", name, r.ID, r.Method, r.URL, repeated, err)
			}
			requests[r.ID] = message
		}
	}
	return requests
}

func wantNumbers(t *testing.T, what string, got, want []int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s shows frames %v, want %v", what, got, want)
	}
}

func TestPack(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	for name, test := range map[string]func(*testing.T, string){
		"tasks": testPackTasks, "settings": testPackSettings, "ablations": testPackAblations, "results": testBatchResults,
		"shards": testPackShards, "webdataset": testWebDataset, "inspect": testInspect, "sharegpt": testShareGPT,
		"same bytes": testPackRepeats, "refusals": testPackRefusals, "damage": testPackDamage,
		"killed": func(t *testing.T, out string) { killPacks(t, out, 6) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, out)
		})
	}
}

func testPackTasks(t *testing.T, out string) {
	dir := t.TempDir()
	result := runBenchcut(t, 0, "pack", out, "--format", "openai", "--model", "m", "-o", dir)
	testenv.Contains(t, result.stdout, "task 1, setting separate: 24 requests; items left out: 11 withheld",
		"task 2, setting separate: 6 requests; items left out: 1 withheld")
	testenv.Contains(t, result.stderr, "no transcript for 12 items", "1 item without a gold answer")
	requests := batchRequests(t, dir)
	if len(requests) != 36 {
		t.Errorf("%d requests, want 24 + 6 + 6", len(requests))
	}
	for id, want := range map[string][]int{
		"task-1/separate/" + chefOnPower:                                   kitchenContext,
		"task-2/separate/" + chefOnPower:                                   chefKeyFrames,
		"task-3/separate/" + chefOnPower + "__cues":                        {124},
		"task-2/separate/workshop_5_35s__older_brother__younger_sister__S": {185, 335, 285, 147, 235, 83, 116, 150, 183, 216, 250, 283, 316},
	} {
		wantNumbers(t, id, requests[id].Frames, want)
	}
	// The transcript's {question} stays as it was said.
	testenv.Contains(t, requests["task-1/separate/"+chefOnPower].Text, "- P, power:", "What is said:\n"+modeltest.Speech+"\n", "P (Power) from Chef to Apprentice?")
	testenv.Contains(t, requests["task-3/separate/"+chefOnPower+"__cues"].Text, "A: Posture; B: Face; C: Manners; D: Hands; E: Clothes")
	testenv.Contains(t, requests["task-1/separate/workshop_5_35s__older_brother__younger_sister__P"].Text, "(No transcript is available")
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(dir, "gold.jsonl")), `P","dimension":"P","gold":1,`, `P","dimension":"P","answer":"B",`, `"answer":["A","D"]`)
	for id, r := range requests {
		if strings.Contains(r.Text, "stands over the board") {
			t.Errorf("%s shows the rationale", id)
		}
	}
}

func testPackSettings(t *testing.T, out string) {
	for setting, want := range map[string]struct {
		requests int
		id, text string
	}{
		"joint":       {4, "kitchen_0_30s__apprentice__chef", "six scores from Apprentice to Chef"},
		"pairwise":    {2, "kitchen_0_30s__chef__apprentice", "from Chef to Apprentice, and then the six from Apprentice to Chef"},
		"multi_stage": {24, chefOnPower, "First list what you can see"},
		"in_context":  {24, chefOnPower, "a referee who sends a player off"},
	} {
		requests := batchRequests(t, packInto(t, out, "--format", "openai", "--model", "m", "--setting", setting))
		if len(requests) != want.requests {
			t.Errorf("%s: %d requests, want %d", setting, len(requests), want.requests)
		}
		r := requests["task-1/"+setting+"/"+want.id]
		testenv.Contains(t, r.Text, want.text)
		wantNumbers(t, setting, r.Frames, kitchenContext)
	}
}

func testPackAblations(t *testing.T, out string) {
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "terms.txt"), "\ufeff[NAME]\r\nlee\r\n")
	for _, c := range []struct {
		flags            []string
		text             string
		requests, images int
	}{
		{[]string{"--no-video"}, modeltest.Speech, 24, 0},
		{[]string{"--redact"}, "One moment, [TITLE] Lee: my [PERSON] is that person.", 24, 8},
		{[]string{"--redact-list", list}, "One moment, Mr. [NAME]: my mother is", 24, 8},
		{[]string{"--no-transcript"}, "What is said:\n(The transcript is not shown.)", 24, 8},
		{[]string{"--need-transcript"}, modeltest.Speech, 12, 8},
	} {
		requests := batchRequests(t, packInto(t, out, append(c.flags, "--format", "openai", "--model", "m", "--task", "1")...))
		first := requests[slices.Min(slices.Collect(maps.Keys(requests)))]
		testenv.Contains(t, first.Text, c.text)
		if len(requests) != c.requests || len(first.Frames) != c.images {
			t.Errorf("%s: %d requests with %d images, want %d with %d", c.flags[0], len(requests), len(first.Frames), c.requests, c.images)
		}
	}
}

// The results come in another order and in two files, and two requests failed.
func testBatchResults(t *testing.T, out string) {
	dir := packInto(t, out, "--format", "openai", "--model", "m", "--task", "2", "--shuffle", "3")
	requests := batchRequests(t, dir)
	ids := slices.Sorted(maps.Keys(requests))
	var results string
	for _, id := range slices.Backward(ids[2:]) {
		results += fmt.Sprintf(`{"id":"batch_req_1","custom_id":%q,"response":{"status_code":200,"request_id":"r","body":%s},"error":null}`+"\n",
			id, standin.Completion(pickEvidence(requests[id])))
	}
	failures := fmt.Sprintf(`{"custom_id":%q,"response":null,"error":{"code":"batch_expired","message":"Expired."}}
{"custom_id":%q,"response":{"status_code":500,"body":{"error":{"message":"The answer is A"}}},"error":null}`, ids[0], ids[1])
	answered, failed := testenv.WriteFile(t, filepath.Join(dir, "output.jsonl"), results), testenv.WriteFile(t, filepath.Join(dir, "errors.jsonl"), failures)

	got := scoreOf(t, failed, answered, "--gold", filepath.Join(dir, "gold.jsonl"))
	if got.Accuracy != 100 || got.Items != 4 || !maps.Equal(got.Coverage.LeftOut, map[string]int{"withheld": 1, "request_failed": 2}) {
		t.Errorf("got %+v", got)
	}
	unshuffled := filepath.Join(packInto(t, out, "--format", "openai", "--model", "m", "--task", "2"), "gold.jsonl")
	testenv.Contains(t, runBenchcut(t, 1, "score", answered, "--gold", unshuffled).stderr, "output.jsonl:1", "use the gold.jsonl of the pack")
	testenv.Contains(t, runBenchcut(t, 1, "score", answered).stderr, "--gold")
	testenv.Contains(t, runBenchcut(t, 1, "score", unshuffled).stderr, "--gold")
}

func testPackShards(t *testing.T, out string) {
	dir := packInto(t, out, "--format", "openai", "--model", "m", "--shard-size", "300kB")
	files := packFiles(t, dir)
	for i := range len(files) - 1 {
		name := fmt.Sprintf("batch-%05d-of-%05d.jsonl", i, len(files)-1)
		if size := len(files[name]); size == 0 || size > 300_000 {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
	if n := len(batchRequests(t, dir)); n != 36 || len(files) < 4 {
		t.Errorf("%d requests in %d files", n, len(files))
	}

	// No shard of the earlier pack may stay to be sent with the next, and the user's files must.
	testenv.WriteFile(t, filepath.Join(dir, "notes.txt"), "mine")
	runBenchcut(t, 0, "pack", out, "--format", "openai", "--model", "m", "--task", "3", "-o", dir)
	if names := slices.Sorted(maps.Keys(packFiles(t, dir))); !slices.Equal(names, []string{"batch-00000-of-00001.jsonl", "gold.jsonl", "notes.txt"}) {
		t.Errorf("the folder has %q", names)
	}
	readme := testenv.WriteFile(t, filepath.Join(dir, "README.md"), "mine")
	testenv.Contains(t, runBenchcut(t, 1, "pack", out, "--format", "parquet", "-o", dir).stderr, "README.md is in the way")
	if testenv.ReadFile(t, readme) != "mine" || len(packFiles(t, dir)) != 4 {
		t.Error("a refused pack changed the folder")
	}
}

func testWebDataset(t *testing.T, out string) {
	shard := tar.NewReader(strings.NewReader(packFiles(t, packInto(t, out, "--format", "webdataset", "--task", "3"))["test-00000-of-00001.tar"]))
	var names []string
	for header, err := shard.Next(); err == nil; header, err = shard.Next() {
		names = append(names, header.Name)
	}
	if len(names) != 12 || !slices.Equal(names[:3], []string{"00000000.000.jpg", "00000000.json", "00000001.000.jpg"}) {
		t.Errorf("the shard has %q", names)
	}
}

func testInspect(t *testing.T, out string) {
	dir := packInto(t, out, "--format", "inspect", "--task", "2")
	type sample struct {
		ID, Target string
		Metadata   map[string]any
		Input      []struct {
			Role    string
			Content []struct{ Type, Text, Image string }
		}
	}
	samples := decodeEach[sample](t, testenv.ReadFile(t, filepath.Join(dir, "dataset.jsonl")), false)
	first := samples[0]
	if len(samples) != 6 || first.ID != "task-2/separate/"+chefOnPower || first.Target != "B" || first.Input[0].Role != "user" || first.Input[0].Content[0].Type != "text" {
		t.Errorf("%d samples, the first %+v", len(samples), first)
	}
	var frames []int
	for _, part := range first.Input[0].Content {
		if part.Type == "image" {
			frames = append(frames, testenv.StillNumber(t, filepath.Join(dir, part.Image)))
		}
	}
	wantNumbers(t, first.ID, frames, chefKeyFrames)
}

func testShareGPT(t *testing.T, out string) {
	type row struct {
		ID             string
		Messages       [2]struct{ Role, Content string }
		Images, Videos []string
	}
	for _, c := range []struct {
		flag           string
		images, videos int
	}{{"--with-video=false", 8, 0}, {"--with-video", 0, 1}} {
		dir := packInto(t, out, "--format", "sharegpt", "--setting", "joint", "--validation", "0.5", c.flag)
		files, clips := packFiles(t, dir), map[string]string{}
		for _, name := range []string{"train.jsonl", "validation.jsonl"} {
			testenv.Contains(t, files["dataset_info.json"], name)
			for _, r := range decodeEach[row](t, files[name], false) {
				// LLaMA-Factory counts the placeholders, and the transcript has one in it.
				text := r.Messages[0].Content
				if strings.Count(text, "<image>") != c.images || len(r.Images) != c.images || strings.Count(text, "<video>") != c.videos || len(r.Videos) != c.videos {
					t.Fatalf("%s: %+v", c.flag, r)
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
		testenv.Contains(t, files["train.jsonl"]+files["validation.jsonl"], `{"role":"assistant","content":"1,0,1,-1,1,2"}`)
	}
}

func TestShareGPTKeepsABenchmarksSplitsApart(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	root := releasetest.SocialIQ(t)
	rel := releasetest.Open(t, socialiq.Adapter, root, release.Options{})
	video := testenv.ReadFile(t, testenv.Video{Seconds: 2, Rate: "5"}.Make(t, filepath.Join(t.TempDir(), "cut.mp4")))
	for _, clip := range rel.Clips {
		testenv.WriteFile(t, filepath.Join(rel.Cuts, "video", clip.YouTubeID+".mp4"), video)
	}
	runBenchcut(t, 0, "build", root, "-o", out, "--offline", "--no-clips", "--frames", "1")
	testenv.Contains(t, runBenchcut(t, 1, "pack", out, "--format", "sharegpt", "-o", t.TempDir()).stderr, "train and val would be trained on together")
	if rows := packFiles(t, packInto(t, out, "--format", "sharegpt", "--split", "train"))["train.jsonl"]; rows == "" || strings.Contains(rows, "task-val") {
		t.Errorf("train.jsonl has %q", rows)
	}
}

func testPackRepeats(t *testing.T, out string) {
	moved := modeltest.Copy(t, out)
	for _, format := range pack.Formats {
		flags := []string{"--format", format, "--model", "m", "--task", "3", "--shuffle", "1"}
		if first := packFiles(t, packInto(t, out, flags...)); len(first) < 2 || !maps.Equal(first, packFiles(t, packInto(t, moved, flags...))) {
			t.Errorf("%s: the same build gave other bytes", format)
		}
	}
}

func testPackRefusals(t *testing.T, out string) {
	dir := filepath.Join(t.TempDir(), "pack")
	for flags, want := range map[string]string{
		"--format csv":                                "one of inspect, openai",
		"--format openai":                             "add --model",
		"--format inspect --task 4":                   "2 (Key frame)",
		"--format inspect --task 2 --setting joint":   "only separate",
		"--format inspect --task 2 --no-video":        "particular stills",
		"--format inspect --task 3 --redact":          "shows no transcript",
		"--format inspect --task 1 --shuffle 1":       "no options to shuffle",
		"--format inspect --temperature 0":            "for --format openai",
		"--format inspect --split val":                "has no splits",
		"--format openai --model m --param model=big": "cannot be set",
	} {
		testenv.Contains(t, runBenchcut(t, exitUsage, append([]string{"pack", out, "-o", dir}, strings.Fields(flags)...)...).stderr, want)
	}
	testenv.Contains(t, runBenchcut(t, 1, "pack", t.TempDir(), "--format", "inspect", "-o", dir).stderr, "has no benchcut.lock")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused pack made its folder")
	}
}

// A still that is no longer the one that was built must never reach a model.
func testPackDamage(t *testing.T, out string) {
	out, dir := modeltest.Copy(t, out), t.TempDir()
	still := filepath.Join(out, "frames", "kitchen_0_30s", "012400.jpg")
	whole := testenv.ReadFile(t, still)
	outside := testenv.WriteFile(t, filepath.Join(t.TempDir(), "still.jpg"), whole)
	for _, c := range []struct {
		damage func() error
		want   string
	}{
		{func() error { return os.WriteFile(still, []byte(whole[:len(whole)-1]+"x"), 0o666) }, "012400.jpg has changed"},
		{func() error { return os.Remove(still) }, "012400.jpg is missing"},
		{func() error { return os.Symlink(outside, still) }, "escapes"},
	} {
		if err := c.damage(); err != nil {
			t.Fatal(err)
		}
		testenv.Contains(t, runBenchcut(t, 1, "pack", out, "--format", "inspect", "--task", "3", "-o", dir).stderr, c.want)
		if files := packFiles(t, dir); len(files) > 0 {
			t.Errorf("a failed pack left %d files", len(files))
		}
	}
}
