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
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// A choiceLayout is invented rows in one of the layouts in which a benchmark is distributed.
type choiceLayout struct {
	recipe string
	main   string // the path of the main file
	text   string // its text, or for Parquet a JSON list of its rows
	others files
	want   string // as protocolLines writes it
}

// These are the rows of the benchmarks' copies on Hugging Face.
type (
	compassRow struct {
		VideoID  string `json:"video_id" parquet:"video_id"`
		Question string `json:"question" parquet:"question"`
		Answer   string `json:"answer"   parquet:"answer"`
		Dim      string `json:"dim"      parquet:"dim"`
		Asked    string `json:"asked"    parquet:"mc_question,optional"`
		Right    string `json:"right"    parquet:"mc_answer,optional"`
	}
	spatialRow struct {
		ID       int      `parquet:"id"`
		Dataset  string   `parquet:"dataset"`
		Scene    string   `parquet:"scene_name"`
		Type     string   `parquet:"question_type"`
		Question string   `parquet:"question"`
		Answer   string   `parquet:"ground_truth"`
		Options  []string `parquet:"options,list"`
	}
	longVideoRow struct {
		UID      string `parquet:"uid"`
		Video    string `parquet:"video_path"`
		Question string `parquet:"question"`
		Answer   string `parquet:"answer"`
	}
	lessonRow struct {
		ID       string   `parquet:"id"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		Answer   string   `parquet:"answer"`
		Type     string   `parquet:"question_type"`
	}
	expertRow struct {
		ID       string                         `parquet:"id"`
		Video    string                         `parquet:"video_path"`
		Type     string                         `parquet:"question_type"`
		Question string                         `parquet:"question"`
		Choices  struct{ A, B, C, D, E string } `parquet:"choices"`
		Answer   string                         `parquet:"answer"`
	}
	motionRow struct {
		ID       string   `parquet:"id"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		Answer   int      `parquet:"answer"`
		Video    string   `parquet:"video_path"`
		Type     string   `parquet:"reason_type"`
		Shown    string   `parquet:"demonstration_type"`
	}
	onlineRow struct {
		ID       int      `parquet:"id"`
		Task     string   `parquet:"task"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		GT       int      `parquet:"gt"`
	}
	perceptionRow struct {
		Video    string   `parquet:"video_name"`
		ID       string   `parquet:"question_id"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		Answer   string   `parquet:"answer_id"`
		Tag      []string `parquet:"tag,list"`
	}
)

func writeParquet[T any](t *testing.T, name, rows string) {
	t.Helper()
	var decoded []T
	if err := json.Unmarshal([]byte(rows), &decoded); err != nil {
		t.Fatal(err)
	}
	releasetest.Parquet(t, name, decoded)
}

var parquetWriters = map[string]func(t *testing.T, name, rows string){
	"tempcompass": writeParquet[compassRow], "vsi-bench": writeParquet[spatialRow], "lvbench": writeParquet[longVideoRow],
	"videommmu": writeParquet[lessonRow], "mmvu": writeParquet[expertRow], "tomato": writeParquet[motionRow],
	"ovo-bench": writeParquet[onlineRow], "perception-test": writeParquet[perceptionRow],
}

const (
	boundedRow = `[{"video": "K1.mp4", "question": "When?", "candidates": ["early", "late"], "answer": "late", "start": 1.5, "end": 9}]`
	compassAsk = `{"77": {"speed": [{"question": "How?\nA. slowly\nB.quickly", "answer": "A. slowly"}]}}`
	clueRow    = `[{"qid": 4, "video_uid": "u", "question": "Q", "answer": "y", "choices": ["x", "y"], "right_answer": "B",
		"clue_intervals": [[8, 11], [20, 21]], "domain": "D", "sub_category": "S"}]`
	onlineRows = `[{"id": 0, "task": "HLD", "video": "s/a.mp4", "realtime": 7.2, "question": "Q", "answer": "x", "options": ["x", "y"], "gt": 1},
		{"id": 1, "task": "REC", "video": "s/b.mp4", "activity": "hop", "test_info": [{"realtime": 3, "count": 0}, {"realtime": 9, "count": 2}]},
		{"id": 2, "task": "SSR", "video": "s/c.mp4", "test_info": [{"realtime": 4, "step": "fold", "type": 1}]},
		{"id": 3, "task": "CRR", "video": "s/d.mp4", "question": "Q", "answer": "x", "test_info": [{"realtime": 5, "type": 0}]}]`
	intentRows = "video_id,frame_count,width,height,question,answer,qid,type,a0,a1,a2,a3,a4,action,lemma,lemma_id\n" +
		"61,9,4,3,why,2,5,TP,v,w,x,y,z,going,go,1\n"
	perceptionRows = `{"video_7": {"metadata": {"frame_rate": 25}, "mc_question": [{"id": 0, "question": "Q", "options": ["2", "1", "0"],
		"answer_id": 2, "area": "physics", "reasoning": "predictive", "tag": ["motion", "solidity", "sequencing"]}]}}`
	longVideoRows = `{"key": "-abcDEF1234", "type": "sport", "qa": [{"uid": "9", "question": "Who?\n(A) x\n(B) y", "answer": "B", ` +
		`"question_type": ["reasoning", "summarization"], "time_reference": "00:15-00:19"}]}`
	longVideoWant = "qa 9 = B of 2 on -abcDEF1234 -abcDEF1234.mp4 question_type:reasoning question_type:summarization type:sport split:test"
)

var choiceLayouts = []choiceLayout{
	{"mvbench", "json/action_localization.json", boundedRow, files{"json/moving_count.json": "[]"},
		"qa action_localization_1 = B of 2 on sta_video/K1.mp4 1.5-9 task:action_localization split:test"},
	{"mvbench", "json/counterfactual_inference.json", `[{"video": "video_1.mp4", "question": "Q", "candidates": ["B"], "answer": "B"}]`, nil,
		"qa counterfactual_inference_1 = A of 1 on video_validation/video_1.mp4 task:counterfactual_inference split:test"},
	{"mvbench", "action_count.json", `[{"video": "video_1.mp4", "question": "Q", "candidates": ["2", "0", "1"], "answer": "0"}]`, nil,
		"qa action_count_1 = B of 3 on perception/videos/video_1.mp4 task:action_count split:test"},
	{"tvbench", "json/action_localization.json", boundedRow, files{"json/object_count.json": "[]"},
		"qa action_localization_1 = B of 2 on action_localization/K1.mp4 1.5-9 task:action_localization split:test"},
	{"tvbench", "action_count.json", `[{"video": "v.mp4", "question": "Q", "candidates": ["0", "1", "0", "3"], "answer": "0"}]`, nil,
		"qa action_count_1 = C of 4 on action_count/v.mp4 task:action_count split:test"},
	{"tvbench", "TVBench.jsonl", `{"messages": [{"content": [{}, {"text": "Question: Q\n(A) x\n(B) y"}]}, {"content": [{"reference": "B"}]}], ` +
		`"dataset": "TVBench/Object Count", "vid": "object_count/v.mp4"}`, nil,
		"qa TVBench_1 = B of 2 on object_count/v.mp4 task:object_count split:test"},

	{"tempcompass", "questions/multi-choice.json", compassAsk, nil, "multi-choice 77_speed_0 = A of 2 on 77.mp4 aspect:speed split:test"},
	{"tempcompass", "yes_no.json", `{"77": {"speed": [{"question": "Q", "answer": "no"}, {"question": "R", "answer": "yes"}],
		"order": [{"question": "S", "answer": "no"}]}}`, files{"meta_info.json": `{"77": {"eval_dim": {"speed": {"type": "relative speed"}}}}`},
		`yes_no 77_order_0 = no on 77.mp4 aspect:order fine_aspect:order split:test
yes_no 77_speed_0 = no on 77.mp4 aspect:speed fine_aspect:relative speed split:test
yes_no 77_speed_1 = yes on 77.mp4 aspect:speed fine_aspect:relative speed split:test`},
	{"tempcompass", "caption_matching/test-00000-of-00001.parquet", `[
		{"video_id": "77", "dim": "order", "question": "Q\nOption 1: x\nOption 2: y", "answer": "Option 2: y"},
		{"video_id": "77", "dim": "order", "question": "Q\nCaption A: y\nCaption B: x", "answer": "Caption A: y"}]`, nil,
		`caption_matching 77_order_0 = B of 2 on 77.mp4 aspect:order split:test
caption_matching 77_order_1 = A of 2 on 77.mp4 aspect:order split:test`},
	{"tempcompass", "captioning/test-00000-of-00001.parquet", `[{"video_id": "77", "dim": "speed",
		"question": "Describe it.\nInformation A: x", "answer": "A. x", "asked": "How?\nA. y\nB. x", "right": "B. x"}]`, nil,
		"captioning 77_speed_0 = B. x on 77.mp4 judge picks B aspect:speed split:test"},

	{"vsi-bench", "test.jsonl", `{"id": 0, "dataset": "scannet", "scene_name": "s0", "question_type": "object_counting", ` +
		`"question": "Q", "ground_truth": "4", "options": null}`, nil,
		"qa 0 = 4 on scannet/s0.mp4 question_type:object_counting task:object_counting split:test"},
	{"vsi-bench", "test_debiased.parquet", `[{"ID": 3, "Dataset": "scannet", "Scene": "s0", "Type": "object_rel_direction_easy",
		"Question": "Q", "Answer": "B", "Options": ["A. left", "B. right"]}]`, nil,
		"qa 3 = B of 2 on scannet/s0.mp4 question_type:object_rel_direction_easy task:object_rel_direction split:test"},
	{"vsi-bench", "eval_vsibench.json", `[{"problem_id": 5, "problem": "Q", "original_question_type": "room_size_estimation",
		"options": null, "solution": "<answer>2.5</answer>", "path": "./arkitscenes/41.mp4"}]`, nil,
		"qa 5 = 2.5 on arkitscenes/41.mp4 question_type:room_size_estimation task:room_size_estimation split:test"},

	{"lvbench", "data/video_info.meta.jsonl", longVideoRows, nil, longVideoWant},
	{"lvbench", "LVBench.json", "[" + longVideoRows + "]", nil, longVideoWant},
	{"lvbench", "data/train-00000-of-00001.parquet", `[{"UID": "9", "Video": "-abcDEF1234.mp4", "Question": "Who?\n(A) x\n(B) y", "Answer": "A"}]`,
		nil, "qa 9 = A of 2 on -abcDEF1234 -abcDEF1234.mp4 split:test"},
	{"lvbench", "lvbench_clean.json", `[{"video": "00000003", "question": "Who?", "candidates": ["(A) x", "(B) y"], "answer": "(B) y",
		"question_type": ["reasoning"], "time_reference": "00:15-00:19"}]`, nil,
		"qa lvbench_clean_1 = B of 2 on 00000003.mp4 question_type:reasoning split:test"},

	{"videommmu", "data/adaptation_video.json", `{"Adaptation": {
		"0": {"id": "dev_Art_Theory_3", "link_selected": "u", "question": "Q", "options": ["B", "A"], "answer": "A"},
		"1": {"id": "test_Math_1", "link_selected": "u", "question": "Q", "options": [], "answer": "['1/8', '0.125', '0.13]"},
		"2": {"id": "test_Math_2", "link_selected": "u", "question": "Q", "options": [], "answer": "C"}}}`, nil,
		`adaptation dev_Art_Theory_3 = A of 2 on dev_Art_Theory_3.mp4 discipline:Art subject:Art_Theory split:test
adaptation test_Math_1 = 0.125|0.13 on test_Math_1.mp4 discipline:Science subject:Math split:test
adaptation test_Math_2 = C on test_Math_2.mp4 discipline:Science subject:Math split:test`},
	{"videommmu", "Comprehension/test-00000-of-00001.parquet",
		`[{"ID": "dev_Finance_3", "Question": "Q", "Options": ["x", "y"], "Answer": "B", "Type": "multiple-choice"}]`, nil,
		"comprehension dev_Finance_3 = B of 2 on dev_Finance_3.mp4 discipline:Business subject:Finance split:test"},

	{"mmvu", "data/validation.json", `[{"id": "validation_0", "video": "https://example.org/main/videos/Law/0.mp4", "question": "Q",
		"question_type": "open-ended", "metadata": {"subject": "Law"}, "choices": {"A": "", "E": ""}, "answer": "Tort"}]`, nil,
		"qa validation_0 = Tort on https://example.org/main/videos/Law/0.mp4 videos/Law/0.mp4 judge question_type:open-ended subject:Law split:validation"},
	{"mmvu", "data/validation-00000-of-00001.parquet", `[{"ID": "validation_1", "Video": "videos/Law/0.mp4", "Type": "multiple-choice",
		"Question": "Q", "Choices": {"A": "v", "B": "w", "C": "x", "D": "y", "E": "z"}, "Answer": "E"}]`, nil,
		"qa validation_1 = E of 5 on videos/Law/0.mp4 question_type:multiple-choice split:validation"},

	{"tomato", "data/visual_cues.json", `{"4": {"question": "Q", "options": ["1", "0"], "answer": 0, "key": "02-03",
		"motion_type": "visual cues", "demonstration_type": "human"}}`, nil,
		"qa visual_cues_4 = A of 2 on human/02-03.mp4 demonstration_type:human reasoning_type:visual_cues split:test"},
	{"tomato", "data/test-00000-of-00001.parquet", `[{"ID": "4", "Question": "Q", "Options": ["1", "0"], "Answer": 1,
		"Video": "videos/object/02-03.mp4", "Type": "count", "Shown": "object"}]`, nil,
		"qa count_4 = B of 2 on object/02-03.mp4 demonstration_type:object reasoning_type:count split:test"},

	{"cg-bench", "cgbench_mini.json", clueRow, nil, `qa 4 = B of 2 on u.mp4 cg_subtitles/u.srt domain:D sub_category:S split:mini
grounding 4 = 8-11|20-21 on u.mp4 cg_subtitles/u.srt domain:D sub_category:S split:mini
grounded 4 = B|8-11|20-21 of 2 on u.mp4 cg_subtitles/u.srt domain:D sub_category:S split:mini`},

	{"ovo-bench", "data/ovo_bench_new.json", onlineRows, nil, `qa 0 = B of 2 on s/a.mp4 0-8 mode:backward task:HLD split:test
qa 1_0 = 0 on s/b.mp4 0-3 mode:forward task:REC split:test
qa 1_1 = 2 on s/b.mp4 0-9 mode:forward task:REC split:test
qa 2_0 = yes on s/c.mp4 0-4 mode:forward task:SSR split:test
qa 3_0 = no on s/d.mp4 0-5 mode:forward task:CRR split:test`},
	{"ovo-bench", "data/realtime-00000-of-00001.parquet", `[{"ID": 6, "Task": "OCR", "Question": "Q", "Options": ["1", "0"], "GT": 0}]`, nil,
		"qa 6 = A of 2 on chunked_videos/6.mp4 mode:realtime task:OCR split:test"},

	{"intentqa", "datasets/IntentQA/test.csv", intentRows, nil, "qa 61_5 = C of 5 on 61.mp4 category:Temporal type:TN split:test"},
	{"intentqa", "val.csv", intentRows, nil, "qa 61_5 = C of 5 on 61.mp4 category:Temporal type:TN split:val"},

	{"perception-test", "mc_question_valid.json", perceptionRows, files{"cut_frame_mapping_valid.json": `{"video_7": 60, "video_8": -1}`},
		"qa video_7_0 = C of 3 on video_7.mp4 0-2.4 area:memory area:physics reasoning:predictive tag:motion tag:solidity tag:sequencing split:valid"},
	{"perception-test", "mc_question_test.json",
		`{"video_9": {"metadata": {}, "mc_question": [{"id": 1, "question": "Q", "options": ["x", "y", "z"]}]}}`, nil,
		"qa video_9_1 =  of 3 on video_9.mp4 split:test"},
	{"perception-test", "mc_question_val/validation-00000-of-00001.parquet",
		`[{"Video": "video_7", "ID": "0", "Question": "Q", "Options": ["2", "1", "0"], "Answer": "0", "Tag": ["language"]}]`, nil,
		"qa video_7_0 = A of 3 on video_7.mp4 area:semantics tag:language split:valid"},
}

func (l choiceLayout) write(t *testing.T) string {
	t.Helper()
	texts := files{"README.md": ""}
	for name, text := range l.others {
		texts[name] = text
	}
	isParquet := path.Ext(l.main) == ".parquet"
	if !isParquet {
		texts[l.main] = l.text
	}
	dir := releasetest.Write(t, texts)
	if isParquet {
		parquetWriters[l.recipe](t, filepath.Join(dir, l.main), l.text)
	}
	return dir
}

// protocolLines writes each item with its gold, and the part of a video that it is asked about.
func protocolLines(rel *release.Release) string {
	var lines []string
	for item := range rel.Items() {
		line := fmt.Sprintf("%s %s = %s", item.Task, item.ID, strings.Join(item.Gold, "|"))
		if item.Options != nil {
			line += fmt.Sprintf(" of %d", len(item.Options))
		}
		clip := rel.Clips[slices.IndexFunc(rel.Clips, func(c release.Clip) bool { return c.ID == item.ClipID })]
		words := slices.Concat([]string{"on", clip.YouTubeID, clip.URL, clip.LocalFile}, clip.Subtitles)
		if !clip.IsWhole() {
			words = append(words, release.Seconds(clip.Start).String()+"-"+release.Seconds(clip.End).String())
		}
		if item.Rubric != nil {
			words = append(words, strings.TrimSuffix("judge picks "+item.Rubric.Right, " picks "))
		}
		for _, group := range item.Groups {
			words = append(words, group.By+":"+group.Name)
		}
		lines = append(lines, line+" "+strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " "))
	}
	return strings.Join(lines, "\n")
}

func TestChoiceBenchmarksAreReadAlikeFromTheRootTheFolderAndTheFile(t *testing.T) {
	for _, layout := range choiceLayouts {
		t.Run(layout.recipe+"/"+layout.main, func(t *testing.T) {
			dir := layout.write(t)
			for _, below := range []string{"", path.Dir(layout.main), layout.main} {
				rel, err := benchmarks.Open(filepath.Join(dir, below), release.Options{})
				if err != nil || rel.Kind != layout.recipe {
					t.Fatalf("%q gives %+v, %v", below, rel, err)
				}
				for _, finding := range slices.Concat(rel.Findings, rel.Check()) {
					t.Errorf("%q: %v", below, finding)
				}
				kept, err := benchmarks.Open(copyOf(t, rel.Files), release.Options{Kind: rel.Kind})
				if err != nil {
					t.Fatalf("a build's copy: %v", err)
				}
				if got, copied := protocolLines(rel), protocolLines(kept); got != layout.want || copied != got {
					t.Fatalf("%q gives\n%s\nand its copy\n%s\nwant\n%s", below, got, copied, layout.want)
				}
			}
		})
	}
}

func TestAFileThatMVBenchAndTVBenchShareIsNotGuessedAt(t *testing.T) {
	_, err := open(t, files{"action_localization.json": boundedRow}, "")
	wantError(t, err, "fits several recipes: mvbench, tvbench")
}

func TestTempCompassCaptionsAreJudgedByTheFirstMultiChoiceQuestion(t *testing.T) {
	data := files{"captioning.json": `{"77": {"speed": [{"question": "Describe it.\nInformation A: x", "answer": "B. slowly"}]}}`}
	rel, err := open(t, data, "captioning.json")
	if err != nil || len(rel.Findings) != 1 || !strings.Contains(rel.Findings[0].Message, "multi-choice.json has to be beside it") {
		t.Fatalf("without the questions, got %+v, %v", rel, err)
	}
	data["multi-choice.json"] = compassAsk
	if rel, err = open(t, data, "captioning.json"); err != nil {
		t.Fatal(err)
	}
	rubric := slices.Collect(rel.Items())[0].Rubric
	if prompt := strings.Join(rubric.Prompt, ""); rubric.Right != "A" || !strings.Contains(prompt, "How?\nA. slowly\nB.quickly") ||
		strings.Contains(prompt, "Information A") {
		t.Errorf("the judge should pick %s, and is asked %q", rubric.Right, prompt)
	}
}

func TestSubmissionsOfChoiceBenchmarks(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		answers map[string][]string
		want    string
	}{
		"video_info.meta.jsonl":  {longVideoRows, map[string][]string{"9": {"A"}}, `{"9":"A"}`},
		"test.csv":               {intentRows, map[string][]string{"61_5": {"E"}}, `{"61_5":{"answer":2,"prediction":4}}`},
		"mc_question_valid.json": {perceptionRows, map[string][]string{"video_7_0": {"A"}}, `{"video_7":[{"answer":"2","answer_id":0,"id":0}]}`},
		"ovo_bench_new.json": {onlineRows, map[string][]string{"0": {"A"}, "1_0": {"3"}, "1_1": nil, "2_0": {"no"}},
			`{"backward":[{"ground_truth":"B","id":0,"question":"Q","response":"A","task":"HLD","video":"s/a.mp4"}],"forward":[` +
				`{"id":1,"task":"REC","test_info":[{"count":0,"response":"3"},{"count":2,"response":null}],"video":"s/b.mp4"},` +
				`{"id":2,"task":"SSR","test_info":[{"response":"No","type":1}],"video":"s/c.mp4"}],"realtime":[]}`},
	} {
		rel, err := open(t, files{name: c.text}, "")
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := rel.Benchmark.(release.Submitter).Submit(&out, "qa", c.answers); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(out.String()), ""); got != c.want {
			t.Errorf("%s gives %s, want %s", rel.Kind, got, c.want)
		}
	}
}
