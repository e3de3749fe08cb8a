//go:build realdata

package replay

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// A replayFolder has an excerpt of a benchmark, predictions for it, and their official figures.
type replayFolder struct {
	*testing.T
	dir string
}

func replayFolderOf(t *testing.T, name string) replayFolder {
	t.Helper()
	return replayFolder{t, testenv.Folder(t, "BENCHCUT_SHARED", "data", "replays", name)}
}

func (f replayFolder) lines(name string) []string {
	f.Helper()
	return strings.Split(strings.TrimSpace(testenv.ReadFile(f, filepath.Join(f.dir, name))), "\n")
}

// read takes a JSON Lines file for a list.
func (f replayFolder) read(name string, into any) {
	f.Helper()
	text := strings.Join(f.lines(name), "\n")
	if strings.HasSuffix(name, ".jsonl") {
		text = "[" + strings.Join(f.lines(name), ",") + "]"
	}
	testenv.OK(f, json.Unmarshal([]byte(text), into))
}

// hold scores replies, and wants the official figures. keys has the official name of each of ours.
func (f replayFolder) hold(recipe, task, split string, replies, keys map[string]string, official map[string]float64) report {
	f.Helper()
	r := scored(f.T, imported(f.T, f.dir, recipe, task, replies), benchcut.ScoreOptions{})
	if r.Items != len(replies) || r.Split != split {
		f.Errorf("%d items of the split %q were scored, want %d of %s", r.Items, r.Split, len(replies), split)
	}
	for ours, theirs := range keys {
		value, found := official[theirs]
		if !found {
			f.Fatalf("there is no official %s", theirs)
		}
		r.Figures.want(f.T, ours, value)
	}
	return r
}

var recallKeys = map[string]string{"r1_0.3": "R1@0.3", "r1_0.5": "R1@0.5", "r1_0.7": "R1@0.7", "miou": "mIoU"}

// spanReply words a span in one of the ways that models do, by turns.
func spanReply(turn int, span []float64) string {
	if len(span) == 0 {
		return "I cannot tell."
	}
	clock := func(seconds float64) string {
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(seconds, 'f', -1, 64), ".")
		n, _ := strconv.Atoi(whole)
		return strings.TrimSuffix(fmt.Sprintf("%d:%02d.%s", n/60, n%60, fraction), ".")
	}
	return []string{
		fmt.Sprintf("%v - %v", span[0], span[1]),
		"from " + clock(span[0]) + " to " + clock(span[1]),
		fmt.Sprintf("[[%v, %v]]", span[0], span[1]),
	}[turn%3]
}

func TestCharadesSTA(t *testing.T) {
	for _, name := range []string{"charades-sta", "charades-sta-synthetic"} {
		t.Run(name, func(t *testing.T) {
			f := replayFolderOf(t, name)
			var gold struct{ Annotations []struct{ ID int } }
			var predicted map[string]struct{ Timestamp [][]float64 }
			var expected struct {
				Excerpt struct {
					NoSpan int                `json:"no_span"`
					TALL   map[string]float64 `json:"tall_official"`
					VSLNet map[string]float64 `json:"vslnet_gold_as_published"`
				}
			}
			f.read("example_gt_file.json", &gold)
			f.read("example_pred_file.json", &predicted)
			f.read("expected.json", &expected)
			replies := map[string]string{}
			for i, line := range f.lines("charades_sta_test.txt") {
				var first []float64
				if spans := predicted[strconv.Itoa(gold.Annotations[i].ID)].Timestamp; len(spans) > 0 {
					first = spans[0]
				}
				replies[fmt.Sprint(strings.Fields(line)[0], "_", i+1)] = spanReply(i, first)
			}
			official := expected.Excerpt.TALL
			official["mIoU"] = expected.Excerpt.VSLNet["mIoU"] // TALL has none
			if r := f.hold("charades-sta", "grounding", "test", replies, recallKeys, official); r.Unparsed != expected.Excerpt.NoSpan {
				t.Errorf("%d replies were not read, want %d", r.Unparsed, expected.Excerpt.NoSpan)
			}
		})
	}
}

func TestActivityNetCaptions(t *testing.T) {
	f := replayFolderOf(t, "activitynet-captions")
	var predicted map[string][][]float64
	var expected struct {
		Excerpt struct {
			Figures map[string]float64 `json:"gold_as_published"`
		}
	}
	f.read("predictions.json", &predicted)
	f.read("expected.json", &expected)
	replies := map[string]string{}
	for video, spans := range predicted {
		for i, span := range spans {
			replies[fmt.Sprint(video, "_", i)] = spanReply(i, span)
		}
	}
	f.hold("activitynet-captions", "grounding", "val_2", replies, recallKeys, expected.Excerpt.Figures)
}

func TestQVHighlights(t *testing.T) {
	f := replayFolderOf(t, "qvhighlights")
	var predicted []struct {
		QID     int
		Windows [][]float64 `json:"pred_relevant_windows"`
	}
	var expected struct {
		Excerpt   struct{ Brief map[string]float64 }
		FirstOnly map[string]float64 `json:"excerpt_first_window_only"`
	}
	f.read("sample_val_preds.jsonl", &predicted)
	f.read("expected.json", &expected)
	withScores, ranked, first := map[string]string{}, map[string]string{}, map[string]string{}
	for i, p := range predicted {
		var pairs []string
		for _, window := range p.Windows {
			pairs = append(pairs, fmt.Sprintf("[%v, %v]", window[0], window[1]))
		}
		id := strconv.Itoa(p.QID)
		text, _ := json.Marshal(p.Windows)
		withScores[id], ranked[id], first[id] = string(text), "["+strings.Join(pairs, ", ")+"]", spanReply(i, p.Windows[0])
	}
	keys := map[string]string{
		"r1_0.5": "MR-full-R1@0.5", "r1_0.7": "MR-full-R1@0.7",
		"map": "MR-full-mAP", "map_0.5": "MR-full-mAP@0.5", "map_0.75": "MR-full-mAP@0.75",
	}
	f.hold("qvhighlights", "grounding", "val", withScores, keys, expected.Excerpt.Brief)
	f.hold("qvhighlights", "grounding", "val", ranked, keys, expected.Excerpt.Brief)
	f.hold("qvhighlights", "grounding", "val", first, keys, expected.FirstOnly)
}

func TestNExTGQA(t *testing.T) {
	f := replayFolderOf(t, "nextgqa")
	var chosen map[string]struct{ Prediction int }
	var spans map[string][2]float64
	var expected struct {
		Excerpt struct {
			Unrounded map[string]float64
			Accuracy  float64 `json:"qa_accuracy_computed_here"`
		}
	}
	f.read("val-res.json", &chosen)
	f.read("val_ground_ada.json", &spans)
	f.read("expected.json", &expected)
	letters, grounded := map[string]string{}, map[string]string{}
	for id, span := range spans {
		letters[id] = release.Letter(chosen[id].Prediction)
		grounded[id] = fmt.Sprintf("%s, %v - %v", letters[id], span[0], span[1])
	}
	official := expected.Excerpt.Unrounded
	official["Acc@QA"] = expected.Excerpt.Accuracy
	f.hold("nextgqa", "qa", "val", letters, map[string]string{"accuracy": "Acc@QA"}, official)
	f.hold("nextgqa", "grounded", "val", grounded, map[string]string{
		"acc_gqa": "Acc@GQA", "miop": "mIoP", "iop_0.3": "IoP@0.3", "iop_0.5": "IoP@0.5",
		"miou": "mIoU", "iou_0.3": "IoU@0.3", "iou_0.5": "IoU@0.5", "accuracy": "Acc@QA",
	}, official)
}

func TestVATEXAndYouCook2(t *testing.T) {
	for recipe, file := range map[string]string{"vatex": "vatex_en_c_val_predictions.jsonl", "youcook2": "yc2c_val_predictions.jsonl"} {
		t.Run(recipe, func(t *testing.T) {
			f := replayFolderOf(t, recipe)
			var predicted []struct {
				Name  string `json:"vid_name"`
				ID    string `json:"video_id"` // in its place
				Descs []struct{ Desc string }
			}
			var expected struct {
				Excerpt struct{ Figures map[string]float64 }
			}
			f.read(file, &predicted)
			f.read("expected.json", &expected)
			replies := map[string]string{}
			for _, p := range predicted {
				replies[p.Name+p.ID] = p.Descs[0].Desc
			}
			for key := range expected.Excerpt.Figures {
				expected.Excerpt.Figures[key] *= 100
			}
			keys := map[string]string{"bleu_4": "Bleu_4", "rouge_l": "ROUGE_L", "cider": "CIDEr"}
			f.hold(recipe, "caption", "validation", replies, keys, expected.Excerpt.Figures)
		})
	}
}

func TestExcerptsOfSpanAndCaptionBenchmarksGiveTheCountsOfTheirIndex(t *testing.T) {
	dir := testenv.Folder(t, "BENCHCUT_SHARED", "data", "benchmarks")
	var index []struct {
		Name, File        string
		Questions, Videos int
	}
	replayFolder{t, dir}.read("index.json", &index)
	tasks := map[string]string{
		"charades-sta": "grounding", "qvhighlights": "grounding", "activitynet-captions": "grounding", "nextgqa": "grounded",
		"vatex": "caption", "youcook2": "caption", "msvd-qa": "qa", "msrvtt-qa": "qa",
	}
	checked := map[string]bool{}
	for _, excerpt := range index {
		if tasks[excerpt.Name] == "" {
			continue
		}
		checked[excerpt.Name] = true
		// The spans are a side file, and the task has only the questions that they cover.
		path := filepath.Join(dir, strings.Replace(excerpt.File, "gsub_test.json", "test.csv", 1))
		rel, err := benchcut.Open(t.Context(), path, release.Options{})
		if err != nil || rel.Kind != excerpt.Name || len(rel.Findings) > 0 {
			t.Fatalf("%s: got %.200v, %v", excerpt.File, rel, err)
		}
		questions, videos := 0, map[string]bool{}
		for item := range rel.Items() {
			if clip := rel.FindClip(item.ClipID); item.Task == tasks[rel.Kind] && len(item.Gold) > 0 {
				questions++
				videos[clip.YouTubeID+clip.LocalFile] = true
			}
		}
		if rel.Kind == "qvhighlights" && len(rel.Clips) != excerpt.Videos || // whose videos are parts of uploads
			rel.Kind != "qvhighlights" && len(videos) != excerpt.Videos || questions != excerpt.Questions {
			t.Errorf("%s has %d questions, %d videos and %d clips, want %+v", excerpt.File, questions, len(videos), len(rel.Clips), excerpt)
		}
	}
	if len(checked) != len(tasks) {
		t.Errorf("the index has only %v", checked)
	}
}
