package pack

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestEveryAnswerType(t *testing.T) {
	t.Parallel()
	root := releasetest.EveryType(t)
	releasetest.EveryTypeVideos(t, root)
	out := built(t, root, release.Options{}, build.Options{Frames: 1})
	t.Run("targets", func(t *testing.T) { testTargetsOfEveryType(t, out) })
	t.Run("inputs", func(t *testing.T) { testDefaultInputs(t, out) })

	var log strings.Builder
	packedWith(t, out, Options{Format: formatInspect, RequestOptions: request.Options{Task: "judged"}, Progress: &log})
	testenv.Contains(t, log.String(), "judge_accuracy needs a judge", "judge_score needs a judge", "only its default split, val")
	testenv.Contains(t, refusal(t, out, Options{Format: formatShareGPT}), "choose the one to train on")
}

func testTargetsOfEveryType(t *testing.T, out string) {
	for task, want := range map[string][]string{
		"pick": {"A", "B"}, "several": {"A,C", "B,C"}, "labelled": {"Option 1", "Option 2"}, "yes_no": {"yes", "no"},
		"number": {"20.5"}, "judged": {"ants"}, "caption": {"A small ant walks across the yard."},
		"span": {"1 - 2.25"}, "spans": {"[[1, 2.25], [3, 3.75]]"}, "grounded": {"A, 1 - 2.25"},
		"grounded_all": {"A, [[1, 2.25], [3, 3.75]]"}, "mixed": {"A", "21.5", "1.14 - 2.25"},
	} {
		asked := request.Options{Task: task, Split: "val"}
		dir := packed(t, out, formatShareGPT, asked)
		rows := decodeEach[conversation](t, packFiles(t, dir)["train.jsonl"], false)
		samples := parquetRows[sample](t, packFiles(t, packed(t, out, formatParquet, asked))["val-00000-of-00001.parquet"])
		if len(rows) != 6 || len(samples) != 6 {
			t.Fatalf("%s: %d conversations and %d rows", task, len(rows), len(samples))
		}
		var replies string
		for i, row := range rows {
			target := row.Messages[2].Content
			if i < len(want) && target != want[i] || samples[i].Answer != target {
				t.Errorf("%s: the target is %q and the answer %q, want %q", row.ID, target, samples[i].Answer, want)
			}
			for _, secret := range []string{"2.25", "3.75", "20.5", "ants", "yard"} {
				if strings.Contains(row.Messages[0].Content+row.Messages[1].Content, secret) {
					t.Errorf("%s shows %s", row.ID, secret)
				}
			}
			replies += fmt.Sprintf(`{"custom_id":%q,"reply":%q}`+"\n", row.ID, target)
		}
		file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "replies.jsonl"), replies)
		result, err := score.Files(t.Context(), []string{file}, score.Options{Gold: filepath.Join(dir, goldName)})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Reports[0].Figures {
			// CIDEr is a mean over all the references, so no one of them earns the most.
			if !strings.HasPrefix(f.Key, "judge_") && f.Key != "cider" && f.Value.Round(4) != 100 {
				t.Errorf("%s: the targets score %v in %s", task, *f.Value, f.Key)
			}
		}
	}
	for _, task := range []string{"labelled", "grounded", "grounded_all", "mixed"} {
		wantFullMarks(t, packed(t, out, formatShareGPT, request.Options{Task: task, Split: "val", Circular: true}))
	}
}

func testDefaultInputs(t *testing.T, out string) {
	usual := request.Options{Split: "val"}
	varied := request.Options{Split: "val", NoAudio: true, FrameSampling: release.Ends, Prompt: `"Mine: \(.question)"`}
	for _, format := range Formats {
		for _, asked := range []request.Options{usual, varied} {
			dir := packed(t, out, format, asked)
			var text string
			var frames []int
			var hasSound bool
			switch files := packFiles(t, dir); format {
			case formatOpenAI:
				for id, m := range batchRequests(t, dir) {
					if strings.HasSuffix(id, "/q0") {
						text, frames, hasSound = m.System+m.Text, m.Frames, m.Sound != nil
					}
				}
			case formatParquet:
				row := parquetRows[sample](t, files["val-00000-of-00001.parquet"])[0]
				text, hasSound = row.System+row.Prompt, row.Audio != nil
				for _, image := range row.Images {
					frames = append(frames, numberOn(t, string(image.Bytes)))
				}
			case formatWebDataset:
				members := tarMembers(t, files["val-00000-of-00001.tar"])
				text, hasSound = members["00000000.json"], members["00000000.wav"] != ""
				frames = []int{numberOn(t, members["00000000.000.jpg"]), numberOn(t, members["00000000.001.jpg"])}
			default:
				text, _, _ = strings.Cut(files["dataset.jsonl"]+files["benchcut_types_pick.jsonl"]+files["train.jsonl"], "\n")
				for name, content := range files {
					if named := strings.Contains(text, name); named && strings.HasSuffix(name, ".jpg") {
						frames = append(frames, numberOn(t, content))
					} else if named && strings.HasPrefix(content, "RIFF") {
						hasSound = true
					}
				}
				slices.Sort(frames)
			}
			isVaried := asked.NoAudio
			// The recipe's system message goes with its own wording.
			if strings.Contains(text, "Be brief.") == isVaried || strings.Contains(text, "Mine: What") != isVaried || hasSound == isVaried {
				t.Errorf("%s, %+v: the sound is %t with %s", format, asked, hasSound, text)
			}
			wantNumbers(t, format, frames, map[bool][]int{false: {13, 26}, true: {0, 39}}[isVaried])
		}
	}
}

func numberOn(t *testing.T, image string) int {
	t.Helper()
	return testenv.StillNumber(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), "still.jpg"), image))
}

func TestASpanThatNoReplyCanMatchIsNotTrainedOn(t *testing.T) {
	t.Parallel()
	out := recipeBuild(t, `item: {id: .id, type: span, question: '"When?"', answer: '{a: [0.9, 0.2], b: [0.2, 0.9]}[.id]'}
prompts: {marked: '.question + " Reply as ###START - END###."'}
`, build.Options{Frames: 1})
	result, err := write(t, out, Options{Format: formatShareGPT})
	if err != nil || result.NoGold != 1 || result.Samples != 1 {
		t.Fatalf("%+v, %v", result, err)
	}
	testenv.Contains(t, packFiles(t, result.Dir)["train.jsonl"], `"content":"###0.2 - 0.9###"`)
}

func TestADatasetWithOnlyOptionalTasksIsPackedAsItsClips(t *testing.T) {
	t.Parallel()
	before := recipeBuild(t, "", build.Options{Frames: 1})
	out := recipeBuild(t, `tasks:
  grounding:
    optional: true
    clip: {file: '"v.mp4"'}
    item: {id: .id, type: span, question: .said, answer: '[.start, (.start | tonumber) + 1]'}
`, build.Options{Frames: 1})
	for _, format := range []string{formatParquet, formatWebDataset} {
		got, want := packFiles(t, packed(t, out, format, request.Options{})), packFiles(t, packed(t, before, format, request.Options{}))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s has the clips %s, want %s", format, got[indexName], want[indexName])
		}
	}
	for format, task := range map[string]string{formatParquet: "grounding", formatInspect: ""} {
		if gold := packFiles(t, packed(t, out, format, request.Options{Task: task}))[goldName]; strings.Count(gold, "\n") != 2 {
			t.Errorf("%s has the gold %q", format, gold)
		}
	}
	testenv.Contains(t, refusal(t, out, Options{Format: formatParquet, RequestOptions: request.Options{Frames: 3}}), "choose a `task`: grounding")
}
