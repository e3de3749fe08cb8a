package recipe_test

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

func recognized(t *testing.T, data files) *release.Release {
	t.Helper()
	rel, err := open(t, data, "")
	testenv.OK(t, err)
	return rel
}

// firstSample reads the first of a recipe's samples.
func firstSample(t *testing.T, name string) *release.Release {
	t.Helper()
	for _, sample := range samples {
		if sample.recipe == name {
			return recognized(t, sample.files)
		}
	}
	t.Fatalf("%s has no sample", name)
	return nil
}

func TestASampleIsTheSameFromItsRootItsFolderAndItsFile(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.recipe, func(t *testing.T) {
			dir := releasetest.Write(t, sample.files)
			fromRoot, err := benchmarks.Open(dir, release.Options{})
			testenv.OK(t, err)
			var listed struct{ Main []string }
			testenv.OK(t, json.Unmarshal([]byte(fromRoot.Files[len(fromRoot.Files)-1].Text), &listed))
			named := []string{path.Dir(listed.Main[0])}
			if len(listed.Main) == 1 {
				named = append(named, listed.Main[0])
			}
			for _, below := range named {
				rel, err := benchmarks.Open(filepath.Join(dir, below), release.Options{})
				if err != nil || rel.Kind != sample.recipe {
					t.Fatalf("%s: got %+v, %v", below, rel, err)
				}
				want(t, rel, describe(fromRoot)...)
			}
		})
	}
}

func TestEachRecipeWithQuestionsSaysWhereTheAuthorsPromptIs(t *testing.T) {
	for _, r := range recipe.BuiltIn() {
		if r.HasQuestions() == (r.AuthorsPrompt == "") {
			t.Errorf("%s has the authors_prompt %q", r.Name, r.AuthorsPrompt)
		}
	}
}

func TestTasksHaveTheirSettingsKeysAndInputs(t *testing.T) {
	const judged = "qa [plain] [accuracy score exact_match f1]"
	for name, wanted := range map[string]string{
		"charades-sta":         "grounding [plain] [r1_0.5 r1_0.3 r1_0.7 miou] timestamps",
		"activitynet-captions": "grounding [plain] [r1_0.5 r1_0.3 r1_0.7 miou] optional timestamps",
		"qvhighlights":         "grounding [plain] [r1_0.5 r1_0.7 map map_0.5 map_0.75] optional timestamps",
		"nextgqa": "qa [plain] [accuracy]; " +
			"grounded [plain] [acc_gqa miop iop_0.3 iop_0.5 miou iou_0.3 iou_0.5 accuracy] optional timestamps",
		"youcook2":       "caption [plain] [cider bleu_4 rouge_l] optional",
		"vatex":          "caption [plain] [cider bleu_4 rouge_l]",
		"activitynet-qa": judged, "msvd-qa": judged, "msrvtt-qa": judged,
		"dailyomni":      "qa [plain] [accuracy] audio",
		"music-avqa":     "qa [plain] [exact_match f1] audio",
		"mlvu":           "qa [plain] [mean_over_task accuracy]",
		"how2qa":         "qa [subtitles no_subtitles] [accuracy]",
		"longvideobench": "qa [subtitles no_subtitles all_subtitles] [accuracy]",
		"videomme":       "qa [no_subtitles subtitles all_subtitles] [accuracy]",
	} {
		var tasks []string
		for _, task := range firstSample(t, name).Tasks() {
			var keys []string
			for _, m := range task.Metrics {
				keys = append(keys, m.Key)
			}
			text := fmt.Sprint(task.Name, " ", task.Settings, " ", keys)
			for i, is := range []bool{task.Optional, task.Inputs.Timestamps, task.Inputs.Audio, task.Inputs.Frames > 0} {
				if is {
					text += []string{" optional", " timestamps", " audio", " frames"}[i]
				}
			}
			tasks = append(tasks, text)
		}
		if got := strings.Join(tasks, "; "); got != wanted {
			t.Errorf("%s has %s\nwant %s", name, got, wanted)
		}
	}
}

func TestTheValidationSplitIsAskedByDefault(t *testing.T) {
	const query = `{"qid": %d, "query": "x", "duration": 150, "vid": "_abc_EF1234_60.0_210.0", "relevant_windows": [[0, 4]]}`
	for split, data := range map[string]files{
		"val":        {"highlight_train_release.jsonl": fmt.Sprintf(query, 1), "highlight_val_release.jsonl": fmt.Sprintf(query, 2)},
		"validation": {"yc2_train.json": strings.Replace(anetRow, "1234", "5678", 1), "yc2_val.json": anetRow},
	} {
		if got := recognized(t, data).Tasks()[0].Split; got != split {
			t.Errorf("the default split is %q, want %s", got, split)
		}
	}
}

func TestOnlyActivityNetsEventsAreItsOwnClips(t *testing.T) {
	rel, err := open(t, files{"val_1.json": "{}", "val_2.json": anetRow}, "val_2.json")
	testenv.OK(t, err)
	whole, event := rel.Clips[0], rel.Clips[1]
	if !whole.IsWhole() || !whole.OnlyAsked || event.OnlyAsked || !slices.Equal(whole.Splits, []string{"val_2"}) {
		t.Errorf("the clips are %+v", rel.Clips)
	}
}

func TestAClipWhoseUploadMayEndFirstHasALimit(t *testing.T) {
	for name, isLimit := range map[string]bool{"audiocaps": true, "vggsound": true, "vatex": true, "qvhighlights": false} {
		if clip := firstSample(t, name).Clips[0]; clip.EndIsLimit != isLimit {
			t.Errorf("%s has the clip %+v", name, clip)
		}
	}
}

func TestNExTGQAsQuestionsHaveTheirEvidence(t *testing.T) {
	for item := range firstSample(t, "nextgqa").Items() {
		if !slices.Equal(item.Spans, []release.Span{{Start: 1.5, End: 3}}) {
			t.Errorf("%s has the evidence %v", item.Task, item.Spans)
		}
	}
}

func TestLookalikesAreNotRecognised(t *testing.T) {
	intent := strings.NewReplacer("a4\n", "a4,action,lemma,lemma_id\n", "5\n", "5,playing,play,141\n").Replace(gqaTable)
	for name, text := range map[string]string{
		"val.csv":   intent,
		"mine.json": `[{"answer": "cat", "id": 1, "question": "who naps?", "video_id": 1500}]`,
		"test.csv":  "video_id,question,answer,qid,type\n7500,what naps,cat,1,4\n",
		"sent.json": `[{"vid_name": "` + vatexName + `", "clip_id": 25, "descs": [{"desc": "A dog."}]}]`,
		"yc2c.json": `[{"vid_name": "_abc_EF1234_3", "clip_id": 25, "duration": 7, "descs": [{"desc": "stir"}]}]`,
	} {
		rel, err := open(t, files{name: text}, name)
		if err == nil && rel.Kind != "intentqa" || err != nil && strings.Contains(err.Error(), "several recipes") {
			t.Errorf("%s: got %+v, %v", name, rel, err)
		}
	}
}

func TestMusicAVQAListsItsAnswersAndKeepsRepeatedIDs(t *testing.T) {
	const row = `{"video_id":"1","question_id":7,"type":"[\"Visual\", \"Location\"]","question_content":"Where?","templ_values":"[]","anser":%q}`
	rel := recognized(t, files{"avqa-val.json": fmt.Sprintf("["+row+","+row+"]", "indoor", "outdoor")})
	releasetest.WantFindings(t, rel)
	want(t, rel, "1 1.mp4 whole val",
		"qa 7 on 1: Where?  = indoor modality:Visual type:Visual Location split:val",
		"qa 7_2 on 1: Where?  = outdoor modality:Visual type:Visual Location split:val")
	prompt := wording(t, rel, "plain")
	listed := strings.Split(prompt[strings.LastIndex(prompt, "\n")+1:], ", ")
	if len(listed) != 42 || !slices.Contains(listed, "indoor") || !slices.Contains(listed, "electric bass") {
		t.Errorf("the prompt is %q", prompt)
	}
}

func TestTheJudgeOfShortAnswersSeesTheQuestionAndTheReference(t *testing.T) {
	for _, name := range []string{"activitynet-qa", "msvd-qa", "msrvtt-qa"} {
		for item := range firstSample(t, name).Items() {
			testenv.Contains(t, strings.Join(item.Rubric.Prompt, "REPLY"), "<question>"+item.Question+"<",
				"<reference>"+item.Gold[0]+"<", "<answer>REPLY<", "\nVerdict: ", "\nScore: ")
			if item.Rubric.Scale != [2]int{0, 5} {
				t.Errorf("%s has the scale %v", name, item.Rubric.Scale)
			}
		}
	}
}

func TestSubmissionsHaveTheAuthorsShapes(t *testing.T) {
	const (
		mme = `[{"domain":"D","duration":"short","questions":[{"answer":"B","options":["A. x.","B. y."],"question":"Q?",` +
			`"question_id":"001-1","response":%q,"task_type":"T"}],"sub_category":"S","video_id":"001"}]`
		windows = `{"pred_relevant_windows":%s,"qid":1,"query":"x","vid":"_abc_EF1234_60.0_210.0"}`
	)
	cook := recognized(t, files{
		"yc2_annotations_trainval.json": cookRow, "yc2c_val_release.jsonl": `{"vid_name": "v_bcDEF1234_3", "clip_id": 13}`,
	})
	vatex := recognized(t, files{"vatex_validation_v1.0.json": vatexRow, "vatex_en_c_val_release.jsonl": vatexValue})
	submit := func(rel *release.Release, name string, answer []string) ([]byte, error) {
		item := slices.Collect(rel.Items())[0]
		return rel.Benchmark.(release.ShapedSubmitter).Submission(name, item.Task, map[string][]string{item.ID: answer})
	}
	for _, c := range []struct {
		rel                *release.Release
		name, answer, want string
	}{
		{firstSample(t, "egoschema"), "s.csv", "A", "q_uid,answer\nu,0"},
		{firstSample(t, "egoschema"), "s.csv", "", "q_uid,answer\nu,-1"},
		{firstSample(t, "egoschema"), "s.json", "C", `{"u":2}`},
		{firstSample(t, "longvideobench"), "s.json", "C", `{"@a-1_0":"C"}`},
		{firstSample(t, "videomme"), "s.json", "A", fmt.Sprintf(mme, "A")},
		{firstSample(t, "videomme"), "s.json", "", fmt.Sprintf(mme, "")},
		{firstSample(t, "qvhighlights"), "s.jsonl", "8-12 0-4", fmt.Sprintf(windows, "[[8,12,1],[0,4,0.5]]")},
		{firstSample(t, "qvhighlights"), "s.jsonl", "8-12 " + release.Span{End: 4, Confidence: 0.25}.String(),
			fmt.Sprintf(windows, "[[8,12,0],[0,4,0.25]]")},
		{firstSample(t, "qvhighlights"), "s.jsonl", "", fmt.Sprintf(windows, "[[0,0,0]]")},
		{cook, "s.jsonl", "whisk", `{"clip_id":13,"descs":[{"desc":"whisk"}],"video_id":"v_bcDEF1234_3"}`},
		{cook, "s.json", "whisk", `[{"caption":"whisk","image_id":"v_bcDEF1234_3"}]`},
		{vatex, "s.jsonl", "", `{"clip_id":25,"descs":[{"desc":""}],"video_id":"` + vatexName + `"}`},
	} {
		got, err := submit(c.rel, c.name, strings.Fields(c.answer))
		var value any
		if json.Unmarshal(got, &value) == nil {
			got, _ = json.Marshal(value)
		}
		if err != nil || strings.TrimSpace(string(got)) != c.want {
			t.Errorf("%s %s: got %s, %v\nwant %s", c.rel.Kind, c.name, got, err, c.want)
		}
	}
	_, err := submit(firstSample(t, "vatex"), "s.jsonl", []string{"A dog."})
	wantError(t, err, "vatex_en_c_val_release.jsonl beside the annotations")
}
