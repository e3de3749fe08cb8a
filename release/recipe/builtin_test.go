package recipe_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

const (
	mmeVideo    = `"video_id":"001","duration":"short","domain":"D","sub_category":"S","url":"https://youtu.be/v_bcDEF1234"`
	mmeQuestion = `"question_id":"001-1","task_type":"T","question":"Q?","options":["A. x.","B. y."],"answer":"B"`
	mmeWant     = `v_bcDEF1234 v_bcDEF1234 whole test {"domain":"D","duration":"short","sub_category":"S","video_id":"001"}
qa 001-1 on v_bcDEF1234: Q? x./y. = B domain:D duration:short sub_category:S task_type:T split:test`
	anetRow    = `{"v_v_bcDEF1234": {"duration": 9, "timestamps": [[0.5, 9.01]], "sentences": [" Go."]}}`
	omniRow    = `[{"Question":"Q","Choice":["A. it's","B. y"],"Answer":"A","video_id":"-abcDEF1234","Type":"T","video_duration":"30s"}]`
	mlvuRow    = `[{"video":"c_1.mp4","duration":9,"question":"Q","candidates":["2","1"],"answer":"1","question_type":"count"}]`
	mlvuWant   = "4_count_c_1 4_count/c_1.mp4 whole dev\nqa 4_count_1 on 4_count_c_1: Q 2/1 = B task:count split:dev"
	gqaTable   = "video_id,frame_count,question,answer,qid,type,a0,a1,a2,a3,a4\n40,9,why,4,6,CW,1,2,3,4,5\n"
	cookRow    = `{"database": {"v_bcDEF1234": {"subset": "training", "recipe_type": "113", "annotations": [{"segment": [9, 12], "id": 3, "sentence": "stir"}]}}}`
	cookAsks   = "Which step of a recipe does this video show? Put it as a short instruction to a cook."
	vatexName  = "_abc_EF1234_000007_000017"
	vatexRow   = `[{"videoID": "` + vatexName + `", "enCap": ["A dog.", "A cat."], "chCap": ["狗"]}]`
	vatexValue = `{"vid_name": "` + vatexName + `", "clip_id": 25, "duration": 10, "descs": [{"desc": "A dog."}, {"desc": "A cat."}]}`
	vatexWant  = vatexName + " _abc_EF1234 7-17 validation A dog.|A cat.\n" +
		"caption " + vatexName + " on " + vatexName + ": What happens in this video?  = A dog.|A cat. split:validation"
	aLetter = "\nReply with the letter of the best option and nothing else."
	aPhrase = "\nReply with a single word or a short phrase and nothing else."
	aSpan   = "\nReply with its start and end in seconds, in the form START - END, and nothing else."
)

// samples are invented rows in each dataset's published layouts. The prompt is the first setting's.
var samples = []struct {
	recipe       string
	files        files
	want, prompt string
}{
	{"kinetics", files{"kinetics-400_val.csv": "label,youtube_id,time_start,time_end,split\n\"a b\",-abcDEF1234,7,17,val\n"},
		`-abcDEF1234_000007_000017 -abcDEF1234 7-17 val {"label":"a b"}`, ""},
	{"kinetics", files{"test.csv": "youtube_id,time_start,time_end,split\n-abcDEF1234,7,17,test\n"},
		"-abcDEF1234_000007_000017 -abcDEF1234 7-17 test", ""},
	{"audioset", files{
		"eval_segments.csv":        "# YTID, start_seconds\n-abcDEF1234, 20.000, 29.000, \"/m/a,/t/b\"\n",
		"class_labels_indices.csv": "index,mid,display_name\n0,/m/a,\"Dog, big\"\n1,/t/b,Cat\n",
	}, `-abcDEF1234_20_29 -abcDEF1234 20-29 eval {"label":["Dog, big","Cat"],"mid":["/m/a","/t/b"]}`, ""},
	{"vggsound", files{"test.csv": "_abc_EF1234_000030.mp4,bell,,\n"}, `_abc_EF1234_000030 _abc_EF1234 30-40 test {"label":"bell"}`, ""},
	{"vggsound", files{"vggsound.csv": "_abc_EF1234,30,bell,test\n"}, `_abc_EF1234_000030 _abc_EF1234 30-40 test {"label":"bell"}`, ""},
	{"audiocaps", files{"val.csv": "audiocap_id,youtube_id,start_time,caption\n1,-abcDEF1234,30,x\n2,-abcDEF1234,30,y\n"},
		`-abcDEF1234_30_40 -abcDEF1234 30-40 val {"audiocap_id":["1","2"]} x|y`, ""},
	{"musiccaps", files{"musiccaps-public.csv": "ytid,start_s,end_s,audioset_positive_labels,aspect_list,caption,is_balanced_subset,is_audioset_eval\n" +
		`-abcDEF1234,30,40,/m/a,"['sad', ""80's""]",Slow.,False,True`},
		`-abcDEF1234_30_40 -abcDEF1234 30-40 {"aspect":["sad","80's"],"is_audioset_eval":true,"is_balanced_subset":false,"mid":["/m/a"]} Slow.`, ""},
	{"ava", files{"ava_val_v2.2.csv": "-abcDEF1234,0902,0.1,0.2,0.3,1,80,3\n"},
		`-abcDEF1234_900.5_903.5 -abcDEF1234 900.5-903.5 val {"action":[80],"person":[{"action":80,"box":[0.1,0.2,0.3,1],"id":"3"}]}`, ""},
	{"vggsound", files{"data/train.csv": "_abc_EF1234_000030.mp4,bell\n"}, `_abc_EF1234_000030 _abc_EF1234 30-40 train {"label":"bell"}`, ""},
	{"audiocaps", files{"dataset/test.csv": "audiocap_id,youtube_id,start_time,caption\n1,-abcDEF1234,0,x\n"},
		`-abcDEF1234_0_10 -abcDEF1234 0-10 test {"audiocap_id":["1"]} x`, ""},
	{"activitynet-captions", files{"val_1.json": anetRow, "val_2.json": anetRow},
		"v_bcDEF1234 v_bcDEF1234 v_v_bcDEF1234 whole val_1\nv_bcDEF1234_0.5_9.01 v_bcDEF1234 v_v_bcDEF1234 0.5-9.01 val_1 Go.\n" +
			"grounding v_v_bcDEF1234_0 on v_bcDEF1234: Go.  = 0.5-9.01 split:val_1", "describes:\nGo." + aSpan},
	{"youcook2", files{"yc2_val.json": anetRow}, "v_bcDEF1234_0.5_9.01 v_bcDEF1234 0.5-9.01 validation Go.\n" +
		"caption v_bcDEF1234_0 on v_bcDEF1234_0.5_9.01: " + cookAsks + "  = Go. split:validation", ""},
	{"youcook2", files{"youcookii_annotations_trainval.json": cookRow},
		`v_bcDEF1234_9_12 v_bcDEF1234 9-12 training {"recipe_type":"113"} stir` +
			"\ncaption v_bcDEF1234_3 on v_bcDEF1234_9_12: " + cookAsks + "  = stir split:training",
		"<frames>" + cookAsks + "\nReply with one sentence and nothing else."},
	{"qvhighlights", files{"highlight_test_release.jsonl": `{"qid": 1, "query": "x", "duration": 150, "vid": "_abc_EF1234_60.0_210.0"}`},
		`_abc_EF1234_60.0_210.0 _abc_EF1234 60-210 test ` +
			`{"query":[{"qid":1,"query":"x","relevant_clip_ids":null,"relevant_windows":null,"saliency_scores":null}]} x` +
			"\ngrounding 1 on _abc_EF1234_60.0_210.0: x  =  split:test", ""},
	{"qvhighlights", files{"data/highlight_val_release.jsonl": `{"qid": 1, "query": "x", "duration": 126, ` +
		`"vid": "_abc_EF1234_60.0_210.0", "relevant_windows": [[0, 4], [8, 126]]}`},
		`_abc_EF1234_60.0_210.0 _abc_EF1234 60-186 val ` +
			`{"query":[{"qid":1,"query":"x","relevant_clip_ids":null,"relevant_windows":[[0,4],[8,126]],"saliency_scores":null}]} x` +
			"\ngrounding 1 on _abc_EF1234_60.0_210.0: x  = 0-4|8-126 split:val", "the likeliest first, and nothing else."},
	{"charades-sta", files{
		"charades_sta_test.txt":  "AB12C 2.4 9.0##a person sits.\r\nAB12C 0.0 31.5##a person types #1.\r\n",
		"charades_sta_train.txt": "AB12C 1.0 2.0##a person waves.\n",
	}, "AB12C AB12C.mp4 whole test\ngrounding AB12C_1 on AB12C: a person sits.  = 2.4-9 split:test\n" +
		"grounding AB12C_2 on AB12C: a person types #1.  = 0-31.5 split:test", "describes:\na person sits." + aSpan},
	{"vatex", files{"vatex_validation_v1.0.json": vatexRow}, vatexWant, ""},
	{"vatex", files{"reference_data/vatex_en_c/vatex_en_c_val_release.jsonl": vatexValue}, vatexWant, ""},
	{"vatex", files{"vatex_private_test_without_annotations.json": `[{"videoID": "` + vatexName + `"}]`},
		vatexName + " _abc_EF1234 7-17 private_test\n" +
			"caption " + vatexName + " on " + vatexName + ": What happens in this video?  =  split:private_test", ""},
	{"msvd-qa", files{
		"MSVD-QA/test_qa.json":        `[{"answer": "cat", "id": 40000, "question": "who naps?", "video_id": 1500}]`,
		"MSVD-QA/youtube_mapping.txt": "-abcDEF1234_5_15 vid1500\n",
	}, "vid1500 -abcDEF1234_5_15.avi whole test\nqa 40000 on vid1500: who naps?  = cat question_type:who split:test",
		"<frames>Who naps?" + aPhrase},
	{"msvd-qa", files{"val_qa.json": `[{"answer": "cat", "id": 31000, "question": "who naps?", "video_id": 1201}]`},
		"vid1201 vid1201.avi whole val\nqa 31000 on vid1201: who naps?  = cat question_type:who split:val", ""},
	{"msvd-qa", files{
		"test_q.json": `[{"video_name": "-abcDEF1234_5_15", "question_id": "v_-abcDEF1234_5_15_0", "question": "who naps?"}]`,
		"test_a.json": `[{"answer": "cat", "type": 3, "question_id": "v_-abcDEF1234_5_15_0"}]`,
	}, "-abcDEF1234_5_15 -abcDEF1234_5_15.avi whole test\n" +
		"qa v_-abcDEF1234_5_15_0 on -abcDEF1234_5_15: who naps?  = cat question_type:who split:test", ""},
	{"msrvtt-qa", files{"MSRVTT-QA/test_qa.json": `[{"answer": "cat", "category_id": 4, "id": 180000, "question": "what naps?", "video_id": 7500}]`},
		"video7500 video7500.mp4 whole test\nqa 180000 on video7500: what naps?  = cat question_type:what split:test", ""},
	{"msrvtt-qa", files{"train_qa.json": `[{"answer": "cat", "category_id": 4, "id": 9, "question": "what naps?", "video_id": 12}]`},
		"video12 video12.mp4 whole train\nqa 9 on video12: what naps?  = cat question_type:what split:train", ""},
	{"msrvtt-qa", files{"test.csv": "video_id,question,answer,qid,type\n7500,what naps,cat,180000,4\n"},
		"video7500 video7500.mp4 whole test\nqa 180000 on video7500: what naps  = cat question_type:what split:test",
		"<frames>What naps?" + aPhrase},
	{"msrvtt-qa", files{
		"test_q.json": `[{"video_name": "video7500", "question_id": "v_video7500_0", "question": "what naps?"}]`,
		"test_a.json": `[{"answer": "cat", "type": 3, "question_id": "v_video7500_0"}]`,
	}, "video7500 video7500.mp4 whole test\nqa v_video7500_0 on video7500: what naps?  = cat question_type:what split:test", ""},
	{"panda70m", files{"panda70m_testing.csv": "videoID,url,timestamp,caption,matching_score\n" +
		`-abcDEF1234,u,"[['1:00:19.227', '1:00:28.278']]",['It\'s.'],[0.5]`},
		`-abcDEF1234_3619.227_3628.278 -abcDEF1234 3619.227-3628.278 {"matching_score":0.5} It's.`, ""},
	{"condensedmovies", files{
		"clips.csv":     "videoid,year,clip_idx,clip_tot,title,clip_name,imdbid\naaaaaaaaaaa,2012.0,1,2,T,N,tt1\nbbbbbbbbbbb,2012.0,2,2,T,M,tt1\n",
		"durations.csv": "videoid,duration\naaaaaaaaaaa,128\n",
	}, `aaaaaaaaaaa aaaaaaaaaaa 0-128 {"clip_name":"N","imdbid":"tt1","outro_removed":true,"title":"T","year":"2012"}
bbbbbbbbbbb bbbbbbbbbbb whole {"clip_name":"M","imdbid":"tt1","outro_removed":false,"title":"T","year":"2012"}`, ""},
	{"videomme", files{"videomme.json": "[{" + mmeVideo + "," + mmeQuestion + "}]"}, mmeWant, "<frames>Q?\nA. x.\nB. y." + aLetter},
	{"videomme", files{"nested.json": "[{" + mmeVideo + `,"questions":[{` + mmeQuestion + "}]}]"}, mmeWant, ""},
	{"nextqa", files{
		"dataset/nextqa/val.csv":              "video,frame_count,question,answer,qid,type,a0,a1,a2,a3,a4\n40,9,why,4,6,TP,1,2,3,4,5\n",
		"dataset/nextqa/map_vid_vidorID.json": `{"40": "11/40"}`,
	}, "40 11/40.mp4 whole val\nqa 40_6 on 40: why 1/2/3/4/5 = E category:Temporal type:TN split:val",
		"<frames>why\nA. 1\nB. 2\nC. 3\nD. 4\nE. 5" + aLetter},
	{"nextgqa", files{"datasets/nextgqa/val.csv": gqaTable, "datasets/nextgqa/gsub_val.json": `{"40": {"location": {"6": [[1.5, 3]]}}}`},
		`40 40.mp4 whole val {"grounding":[{"qid":"6","spans":[[1.5,3]]}]}` +
			"\nqa 40_6 on 40: why 1/2/3/4/5 = D category:Causal type:CW split:val" +
			"\ngrounded 40_6 on 40: why 1/2/3/4/5 = D|1.5-3 category:Causal type:CW split:val", "E. 5" + aLetter},
	{"nextgqa", files{"test.csv": gqaTable}, "40 40.mp4 whole test\nqa 40_6 on 40: why 1/2/3/4/5 = D category:Causal type:CW split:test", ""},
	{"egoschema", files{
		"questions.json":      `[{"q_uid":"u","question":"Q","option 0":"a","option 1":"b","option 2":"c","option 3":"d","option 4":"e"}]`,
		"subset_answers.json": `{"u": 3}`,
	}, "u u.mp4 whole subset\nqa u on u: Q a/b/c/d/e = D split:subset", ""},
	{"mlvu", files{"data/4_count.json": mlvuRow}, mlvuWant, "<frames>Q\nA. 2\nB. 1" + aLetter},
	{"mlvu", files{"MLVU/json/4_count.json": mlvuRow}, mlvuWant, ""},
	{"longvideobench", files{"lvb_val.json": `[{"id":"@a-1_0","video_id":"@a-1","video_path":"1.mp4","question":"Q","candidates":["x","y","z"],
		"correct_choice":2,"question_category":"TOS","duration_group":15}]`},
		`1 1.mp4 whole val {"video_id":"@a-1"}` + "\nqa @a-1_0 on 1: Q x/y/z = C duration_group:15 question_category:TOS split:val",
		"<frames>Q\nA. x\nB. y\nC. z" + aLetter},
	{"longvideobench", files{"lvb_test.json": `[{"id":"a_0","video_path":"1.mp4","question":"Q","option0":"N/A","option1":"y",
		"option2":"z","option3":"N/A","option4":"N/A","correct_choice":-1,"question_category":"TOS","duration_group":15}]`},
		"1 1.mp4 whole test\nqa a_0 on 1: Q N/A/y/z =  duration_group:15 question_category:TOS split:test", ""},
	{"dailyomni", files{"qa.json": omniRow, "baseline/video_ids.csv": "video_id,start_time,duration\n-abcDEF1234,40.0,30\n"},
		"-abcDEF1234_video -abcDEF1234 40-70 test\nqa qa_1 on -abcDEF1234_video: Q it's/y = A type:T video_duration:30s split:test",
		"<frames>Q\nA. it's\nB. y" + aLetter},
	{"dailyomni", files{"qa.json": omniRow}, "-abcDEF1234_video Videos/-abcDEF1234/-abcDEF1234_video.mp4 whole test\n" +
		"qa qa_1 on -abcDEF1234_video: Q it's/y = A type:T video_duration:30s split:test", ""},
	{"how2qa", files{"how2QA/how2QA_val_release.csv": "-abcDEF1234,[7.2:18.0],White,grey,Red,Which?,Pink\n"},
		"-abcDEF1234_7.2_18 -abcDEF1234 7.2-18 val\n" +
			"qa how2QA_val_release_1 on -abcDEF1234_7.2_18: Which? Red/White/Pink/grey = C split:val", ""},
	{"activitynet-qa", files{
		"dataset/test_q.json": `[{"video_name":"-abcDEF1234","question":"is it red","question_id":"v_-abcDEF1234_3"}]`,
		"dataset/test_a.json": `[{"answer":"no","type":3,"question_id":"v_-abcDEF1234_3"}]`,
	}, "-abcDEF1234 -abcDEF1234 v_-abcDEF1234 whole test\n" +
		"qa v_-abcDEF1234_3 on -abcDEF1234: is it red  = no answer_type:Yes/No question_type:Free split:test", "<frames>Is it red?" + aPhrase},
	{"music-avqa", files{"data/json_update/avqa-test.json": `[{"video_id":"0028","question_id":7,"type":"[\"Audio\", \"Counting\"]",
		"anser":"electric_bass","question_content":"What is <LR> of the <Object>?","templ_values":"[\"left\", \"acoustic_guitar\"]"}]`},
		"0028 0028.mp4 whole test\nqa 7 on 0028: What is left of the acoustic guitar?  = electric_bass|electric bass " +
			"modality:Audio type:Audio Counting split:test", ""},
}

func TestEachBuiltInRecipeRecognisesAndReadsItsDataset(t *testing.T) {
	tried := map[string]bool{}
	for _, sample := range samples {
		tried[sample.recipe] = true
		t.Run(sample.recipe, func(t *testing.T) {
			rel, err := open(t, sample.files, "")
			if err != nil || rel.Kind != sample.recipe || !rel.Recognized {
				t.Fatalf("got %+v, %v", rel, err)
			}
			releasetest.WantFindings(t, rel)
			want(t, rel, strings.Split(sample.want, "\n")...)
			if sample.prompt != "" {
				if got := wording(t, rel, rel.Tasks()[0].Settings[0]); !strings.HasSuffix(got, sample.prompt) {
					t.Errorf("the prompt is %q", got)
				}
			}
			kept, err := benchmarks.Open(copyOf(t, rel.Files), release.Options{Kind: rel.Kind})
			if err != nil {
				t.Fatalf("a build's copy: %v", err)
			}
			want(t, kept, describe(rel)...)
		})
	}
	for _, layout := range choiceLayouts {
		tried[layout.recipe] = true
	}
	docs := testenv.ReadFile(t, "../../docs/reference/built-in.md")
	for _, r := range recipe.BuiltIn() {
		if !tried[r.Name] || r.Licence == "" || r.Citation == "" || r.Download == "" || !strings.Contains(docs, "| `"+r.Name+"` |") {
			t.Errorf("%s lacks a sample, a licence, a citation, a download or a row in the docs", r.Name)
		}
	}
}

func TestVideoMMEsParquet(t *testing.T) {
	type row struct {
		VideoID     string   `parquet:"video_id"`
		Duration    string   `parquet:"duration"`
		Domain      string   `parquet:"domain"`
		SubCategory string   `parquet:"sub_category"`
		YouTubeID   string   `parquet:"videoID"`
		QuestionID  string   `parquet:"question_id"`
		TaskType    string   `parquet:"task_type"`
		Question    string   `parquet:"question"`
		Options     []string `parquet:"options,list"`
		Answer      string   `parquet:"answer"`
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "videomme", "test-00000-of-00001.parquet")
	releasetest.Parquet(t, path, []row{{"001", "short", "D", "S", "v_bcDEF1234", "001-1", "T", "Q?", []string{"A. x.", "B. y."}, "B"}})
	for _, at := range []string{dir, path} {
		rel, err := benchmarks.Open(at, release.Options{})
		if err != nil {
			t.Fatal(err)
		}
		want(t, rel, strings.Split(mmeWant, "\n")...)
	}
}

func TestAnUnknownFileGetsAStarterThatReadsIt(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"My list.csv": {"Link,Begin,Stop,label\nhttps://youtu.be/-abcDEF1234,5,9,dog\n", `-abcDEF1234_5_9 -abcDEF1234 5-9 {"label":"dog"}`},
		"bare.csv":    {"# made by hand\n-abcDEF1234,5,9\n-abcDEF1234,5,9\n", "-abcDEF1234 -abcDEF1234 whole"},
		"quiz.csv":    {"clip,the question,question,A,B,correct\na.mp4,x,Why?,v,w,B\n", "a a.mp4 whole\nqa quiz_1 on a: Why? v/w = B"},
		"quiz.json": {`{"version": 1, "data": [{"video_name": "a", "question": "Why?", "choices": ["v", "w"], "answer": 1}]}`,
			"a a whole\nqa quiz_1 on a: Why? v/w = B"},
		"open.jsonl": {`{"video_id": "a", "question": "Who?", "answer": "me"}`, "a a whole\nqa open_1 on a: Who?  = me"},
		"keyed.json": {`{"-abcDEF1234": {"start": 1, "end": 2}}`, "-abcDEF1234_1_2 -abcDEF1234 1-2"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := open(t, files{name: c.data}, name)
			wantError(t, err, "built-in recipe fits it")
			if t.Failed() {
				return
			}
			_, starter, _ := strings.Cut(err.Error(), "pass it with `recipe`:\n\n")
			t.Log(starter)
			want(t, mustRead(t, starter, files{name: c.data}), strings.Split(c.want, "\n")...)
		})
	}
}

func TestNearMissesAndSeveralFitsAreNamed(t *testing.T) {
	_, err := open(t, files{"k.csv": "label,youtube_id,time_start,length,split\na,-abcDEF1234,7,10,val\n"}, "k.csv")
	wantError(t, err, "The nearest: kinetics (k.csv lacks time_end).")
	_, err = open(t, files{"val_1.json": anetRow, "yc2_val.json": anetRow}, "")
	wantError(t, err, "fits several recipes: activitynet-captions, youcook2")
}

func TestAFileThatTheRecipesPathMissesIsKeptAsItsMainFile(t *testing.T) {
	dir := releasetest.Write(t, files{"mine.txt": oneRow, "r.yaml": spans})
	rel, err := benchmarks.Open(filepath.Join(dir, "mine.txt"), release.Options{Recipe: filepath.Join(dir, "r.yaml")})
	if err != nil {
		t.Fatal(err)
	}
	kept, err := benchmarks.Open(copyOf(t, rel.Files), release.Options{Kind: "mine"})
	if err != nil {
		t.Fatal(err)
	}
	want(t, kept, "aaaaaaaaaaa_0_5 aaaaaaaaaaa 0-5")
}
