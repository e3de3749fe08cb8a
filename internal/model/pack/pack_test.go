package pack

import (
	"archive/tar"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestPack(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	for name, test := range map[string]func(*testing.T, string){
		"tasks": testPackTasks, "settings": testPackSettings, "ablations": testPackAblations, "results": testBatchResults,
		"shards": testPackShards, "webdataset": testWebDataset, "inspect": testInspect,
		"sharegpt": testShareGPT, "targets": testTargets, "same bytes": testPackRepeats, "damage": testPackDamage,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, out)
		})
	}
}

func testPackAblations(t *testing.T, out string) {
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "terms.txt"), "\ufeff[NAME]\r\nlee\r\n")
	for _, c := range []struct {
		asked            request.Options
		text             string
		requests, images int
	}{
		{request.Options{NoVideo: true}, modeltest.Speech, 24, 0},
		{request.Options{Redact: true}, "One moment, [TITLE] Lee: my [PERSON] is that person.", 24, 8},
		{request.Options{RedactList: list}, "One moment, Mr. [NAME]: my mother is", 24, 8},
		{request.Options{NoTranscript: true}, "What is said:\n(The transcript is not shown.)", 24, 8},
		{request.Options{NeedTranscript: true}, modeltest.Speech, 12, 8},
	} {
		c.asked.Task = "1"
		requests := batchRequests(t, packed(t, out, formatOpenAI, c.asked))
		first := requests[slices.Min(slices.Collect(maps.Keys(requests)))]
		testenv.Contains(t, first.Text, c.text)
		if len(requests) != c.requests || len(first.Frames) != c.images {
			t.Errorf("%+v: %d requests with %d images", c, len(requests), len(first.Frames))
		}
	}
}

// The results come in another order and in two files, and two requests failed.
func testBatchResults(t *testing.T, out string) {
	dir := packed(t, out, formatOpenAI, request.Options{Task: "2", Shuffle: new(uint64(3))})
	requests := batchRequests(t, dir)
	ids := slices.Sorted(maps.Keys(requests))
	isEvidence := func(frame int) bool { return slices.Contains([]int{124, 180, 145, 212, 285, 160}, frame) }
	var results string
	for _, id := range slices.Backward(ids[2:]) {
		reply := fmt.Sprintf("**Answer:** %c", 'A'+slices.IndexFunc(requests[id].Frames, isEvidence))
		results += fmt.Sprintf(`{"custom_id":%q,"response":{"status_code":200,"body":%s},"error":null}`+"\n",
			id, standin.Completion(reply))
	}
	failures := fmt.Sprintf(`{"custom_id":%q,"response":null,"error":{"code":"batch_expired","message":"Expired."}}
{"custom_id":%q,"response":{"status_code":500,"body":{"error":{"message":"The answer is A"}}},"error":null}`, ids[0], ids[1])
	answered := testenv.WriteFile(t, filepath.Join(dir, "output.jsonl"), results)
	failed := testenv.WriteFile(t, filepath.Join(dir, "errors.jsonl"), failures)

	got, err := score.Files(t.Context(), []string{failed, answered}, score.Options{Gold: filepath.Join(dir, goldName)})
	if err != nil {
		t.Fatal(err)
	}
	leftOut := map[string]int{"withheld": 1, "request_failed": 2}
	if r := got.Reports[0]; *r.Figures[0].Value != 100 || r.Items != 4 || !maps.Equal(r.Coverage.LeftOut, leftOut) {
		t.Errorf("got %+v, %+v", r, r.Coverage)
	}
	unshuffled := filepath.Join(packed(t, out, formatOpenAI, request.Options{Task: "2"}), goldName)
	for _, c := range []struct{ file, gold, want string }{
		{answered, unshuffled, "use the gold.jsonl of the pack"}, {answered, "", "pack's gold.jsonl"}, {unshuffled, "", "`gold`"},
	} {
		_, err := score.Files(t.Context(), []string{c.file}, score.Options{Gold: c.gold})
		testenv.Contains(t, fmt.Sprint(err), c.want)
	}
}

func testPackTasks(t *testing.T, out string) {
	dir := t.TempDir()
	result, err := write(t, out, Options{Format: formatOpenAI, Out: dir})
	if err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, result.String(), "task 1, setting separate: 24 requests; items left out: 11 withheld",
		"task 2, setting separate: 6 requests; items left out: 1 withheld")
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
		requests := batchRequests(t, packed(t, out, formatOpenAI, request.Options{Setting: setting}))
		if len(requests) != want.requests {
			t.Errorf("%s: %d requests, want %d", setting, len(requests), want.requests)
		}
		r := requests["task-1/"+setting+"/"+want.id]
		testenv.Contains(t, r.Text, want.text)
		wantNumbers(t, setting, r.Frames, kitchenContext)
	}
}

func testPackShards(t *testing.T, out string) {
	dir := packedWith(t, out, Options{Format: formatOpenAI, ShardBytes: 300_000})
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
	packedWith(t, out, Options{Format: formatOpenAI, Out: dir, RequestOptions: request.Options{Task: "3"}})
	if names := slices.Sorted(maps.Keys(packFiles(t, dir))); !slices.Equal(names, []string{"batch-00000-of-00001.jsonl", "gold.jsonl", "notes.txt"}) {
		t.Errorf("the folder has %q", names)
	}
	readme := testenv.WriteFile(t, filepath.Join(dir, "README.md"), "mine")
	testenv.Contains(t, refusal(t, out, Options{Format: formatParquet, Out: dir}), "README.md is in the way")
	if testenv.ReadFile(t, readme) != "mine" || len(packFiles(t, dir)) != 4 {
		t.Error("a refused pack changed the folder")
	}
}

func testWebDataset(t *testing.T, out string) {
	shard := tar.NewReader(strings.NewReader(packFiles(t, packed(t, out, formatWebDataset, request.Options{Task: "3"}))["test-00000-of-00001.tar"]))
	var names []string
	for header, err := shard.Next(); err == nil; header, err = shard.Next() {
		names = append(names, header.Name)
	}
	if len(names) != 12 || !slices.Equal(names[:3], []string{"00000000.000.jpg", "00000000.json", "00000001.000.jpg"}) {
		t.Errorf("the shard has %q", names)
	}
}

func testInspect(t *testing.T, out string) {
	dir := packed(t, out, formatInspect, request.Options{Task: "2"})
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

func testPackRepeats(t *testing.T, out string) {
	moved := modeltest.Copy(t, out)
	for _, format := range Formats {
		asked := request.Options{Task: "3", Shuffle: new(uint64(1))}
		if first := packFiles(t, packed(t, out, format, asked)); len(first) < 2 || !maps.Equal(first, packFiles(t, packed(t, moved, format, asked))) {
			t.Errorf("%s: the same build gave other bytes", format)
		}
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
		testenv.Contains(t, refusal(t, out, Options{Format: formatInspect, Out: dir, RequestOptions: request.Options{Task: "3"}}), c.want)
		if files := packFiles(t, dir); len(files) > 0 {
			t.Errorf("a failed pack left %d files", len(files))
		}
	}
}
