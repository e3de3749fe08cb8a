package validate_test

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/validate"
)

type fault struct {
	name  string
	files files
	want  []string
}

func faulty(name string, f files, want ...string) fault { return fault{name, f, want} }

var scoresOnly = files{task1: annToZoe + zoeToAnn}

var faults = []fault{
	faulty("none", flawless),
	faulty("no records", files{task1: "\n"}, "error empty task1_scoring.jsonl: the release has no records"),
	faulty("no clips", list(), "error empty videos.csv: the list has no clips"),
	faulty("a folder for a file", flawless.with(task3).with(task3+"/x", ""), "error unreadable-file task3_causal.jsonl: cannot be read: it is not a regular file"),
	faulty("Latin-1", flawless.edit(task3, "Zoë", "Zo\xeb"), "error encoding task3_causal.jsonl:1: this is not UTF-8"),
	faulty("deep nesting", flawless.with(task3, strings.Repeat("[", 65)), "error limit task3_causal.jsonl:1: arrays and objects are nested deeper than the limit of 64"),
	faulty("two broken lines", flawless.with(task3, causal[:50], "\n", causal, `{"score":NaN}`),
		"error syntax task3_causal.jsonl:1: not valid JSON: it ends too early", "error syntax task3_causal.jsonl:3: not valid JSON at column 10"),
	faulty("an array", flawless.with(task3, "[\n", causal, "]\n"), "error syntax task3_causal.jsonl:1: this is a JSON array"),
	faulty("more options than letters", flawless.edit(task2, "[17.5,", "["+strings.Repeat("1,", 23)).with("data/schema/task2_keyframe.schema.json", "{}"),
		"error bad-value task2_keyframe.jsonl:1: options_sec: found 27 elements"),
	faulty("a key twice", flawless.edit(task2, `"end_sec":95`, `"end_sec":95,"end_sec":96`), `error duplicate-key task2_keyframe.jsonl:1: video.end_sec: the key "end_sec" appears twice`),
	faulty("a missing column", flawless.edit(videos, "end_sec", "stop"), "error header videos.csv:1: the header lacks end_sec"),
	faulty("a time that is none", list("c,-abcDEF1234,soon,30"), `error bad-value videos.csv:2: start_sec: "soon" is not a time`),
	faulty("an ambiguous time", list(`c,-abcDEF1234,0,"1,234"`), `error bad-value videos.csv:2: end_sec: "1,234" may mean 1.234 or 1234 seconds`),
	faulty("a score off the scale", scoresOnly.edit(task1, `"score":-1`, `"score":3`), "error schema task1_scoring.jsonl:2: scores.P.score: found 3, expected one of"),
	faulty("a misspelt field", flawless.edit(task2, `"answer"`, `"anwser"`),
		"error schema task2_keyframe.jsonl:1: answer: missing", "error schema task2_keyframe.jsonl:1: anwser: the schema allows no such field"),
	faulty("the release's own schema", flawless.with("data/schema/task2_keyframe.schema.json", `{"required":["checked"]}`), "error schema task2_keyframe.jsonl:1: checked: missing"),
	faulty("a broken schema", flawless.with("data/schema/task2_keyframe.schema.json", `{"type":"objekt"}`), "error bad-schema schema/task2_keyframe.schema.json: not a usable schema"),
	faulty("a record twice", flawless.with(task2, keyFrame, keyFrame), `error repeated-id task2_keyframe.jsonl:2: item_id: "c__ann__zoë__P" is also the id of the record on line 1`),
	faulty("a row twice", list("c,-abcDEF1234,0,30", "c,-abcDEF1234,0,30"), `error repeated-id videos.csv:3: video_id: "c" is also the id of the clip on line 2`),

	faulty("two spans", flawless.edit(task3, `"end_sec":95`, `"end_sec":96`), `error clip-conflict task3_causal.jsonl:1: video.end_sec: found 96, but clip "c" has 95`),
	faulty("two uploads", flawless.edit(videos, "DEF", "XYZ"), `error clip-conflict videos.csv:2: youtube_id: found "-abcXYZ1234", but clip "c" has "-abcDEF1234"`),
	faulty("eaten ids", list("a,#NAME?,0,30", "b,=-abcDEF1234,0,30", "c,abcDEF1234,0,30", "#NAME?,-abcDEF1234,0,30"),
		`error bad-youtube-id videos.csv:2: youtube_id: found "#NAME?", which is not a YouTube id: a spreadsheet`,
		`error bad-youtube-id videos.csv:3: youtube_id: found "=-abcDEF1234", which is not a YouTube id: a spreadsheet`,
		`error bad-youtube-id videos.csv:4: youtube_id: found "abcDEF1234", expected 11 letters, digits, "-" or "_"; it has 10, so a spreadsheet`,
		`error spreadsheet-id videos.csv:5: video_id: found "#NAME?": a spreadsheet`),
	faulty("URLs of no video", list("a,,0,30,clips/a.mp4", "b,,0,30,https://www.youtube.com/@someone"),
		`error bad-url videos.csv:2: url: found "clips/a.mp4"`, "error bad-url videos.csv:3: url: found a YouTube URL with no video"),
	faulty("spans", list("a,-abcDEF1234,40,30", "b,-abcDEF1234,-1,30"),
		"error bad-span videos.csv:2: end_sec: found 30, expected a time after the start, 40", "error bad-span videos.csv:3: start_sec: found -1"),
	faulty("nearly Social-IQ", list("a,-abcDEF1234,0,30,,Social-IQ"), `error unclear-source videos.csv:2: source: found "Social-IQ"`),
	faulty("names that leave their folder", list("a,-abcDEF1234,0,30,,,../a.mp4", "..,-abcDEF1234,1,30", `c,-abcDEF1234,2,30,,,,..\c.txt`),
		"error unsafe-name videos.csv:2: clip_file:", "error unsafe-name videos.csv:3: video_id:", "error unsafe-name videos.csv:4: transcript_file:"),
	faulty("one clip file", list("a,-abcDEF1234,0,30,,,B.mp4", "b,-abcDEF1234,30,60"), "error file-clash videos.csv:2:", "error file-clash videos.csv:3:"),
	faulty("one transcript file", list("a,-abcDEF1234,0,30,,,,x.txt", "b,-abcDEF1234,30,60,,,,x.txt"), `warning shared-transcript videos.csv:3: transcript_file: clip "a" also claims "x.txt"`),
	faulty("one span twice", list("b,-abcDEF1234,0,30", "a,-abcDEF1234,0:00,30.0", "c,-abcDEF1234,0,31"),
		`warning same-span videos.csv:3: video_id: clip "a" is the same span of the same video as clip "b" (videos.csv:2)`),
	faulty("a total row", list("a,-abcDEF1234,0,30", "Total,,0,30"), `warning total-row videos.csv:3: the row "Total"`),
	faulty("a total row with a count", list("a,-abcDEF1234,0,30", "TOTAL:,1,,30"), "warning total-row videos.csv:3:"),
	faulty("a clip called total", list("Total,-abcDEF1234,0,30")),
	faulty("no id", list("a,,0,30"), `warning withheld videos.csv:2: youtube_id: clip "a" has no YouTube id`),
	faulty("an id half withheld", flawless.edit(task1, `"-abcDEF1234"`, "null"), "warning partly-withheld task1_scoring.jsonl:1: video.youtube_id:"),
	faulty("a table of other clips", flawless.edit(videos, "\nc,", "\nd,"), "warning unlisted-clip task1_scoring.jsonl:1: video.video_id:", "warning unused-clip videos.csv:2: video_id:", "warning same-span videos.csv:2:"),

	faulty("a time of the upload", scoresOnly.edit(task1, "12.5", "77.5"),
		"error time-outside-clip task1_scoring.jsonl:1: scores.P.timestamp_sec: found 77.5, expected a time within the clip, 0 to 30; times count from the clip's start"),
	faulty("the clip's very end", scoresOnly.edit(task1, "12.5", "30")),
	faulty("an option after the end", flawless.edit(task2, "22.5", "30.001"),
		"error time-outside-clip task2_keyframe.jsonl:1: options_sec: found 30.001", "warning off-recipe task2_keyframe.jsonl:1:"),
	faulty("one person", scoresOnly.with(task1, annToZoe).edit(task1, `"Zoë"`, `"ANN"`), `error self-pair task1_scoring.jsonl:1: target: found "ANN"`),
	faulty("a pair twice", scoresOnly.with(task1, annToZoe, zoeToAnn, strings.Replace(annToZoe, "c__ann", "c__ann2", 1)), "error repeated-pair task1_scoring.jsonl:3: subject: the record on line 1"),
	faulty("one direction", scoresOnly.with(task1, annToZoe), `warning one-direction task1_scoring.jsonl:1: target: "Ann" is scored towards "Zoë"`),
	faulty("an id of another form", flawless.edit(task3, "__P__cues", "__3"), `warning id-form task3_causal.jsonl:1: item_id: found "c__ann__zoë__3", expected "c__ann__zoë__P__cues"`),
	faulty("unknown cues", flawless.edit(task1, `"H"]`, `"H","K"]`).edit(task3, `"J"`, `"Z"`),
		`error unknown-cue task1_scoring.jsonl:1: scores.P.cues: found "K"`, `error unknown-cue task3_causal.jsonl:1: options: found "Z"`),
	faulty("a cue twice", scoresOnly.edit(task1, `"H"]`, `"F"]`), "error repeated-cue task1_scoring.jsonl:1: scores.P.cues: found F, F"),

	faulty("an item on a stranger", flawless.edit(task2, `"Ann"`, `"Bob"`), `error no-task1-record task2_keyframe.jsonl:1: subject: no Task 1 record scores "Bob"`),
	faulty("items with no Task 1 at all", flawless.with(task1)),
	faulty("another score", flawless.edit(task3, `"score":1`, `"score":2`), "error score-mismatch task3_causal.jsonl:1: score: found +2, but data/task1_scoring.jsonl:1 has +1"),
	faulty("another evidence time", flawless.edit(task1, "12.5", "13"),
		"error evidence-mismatch task2_keyframe.jsonl:1: options_sec: the answer is at 12.5 s", "error evidence-mismatch task3_causal.jsonl:1: frame_sec: found 12.5"),
	faulty("the wrong frame", flawless.edit(task2, `"B"`, `"C"`),
		"error wrong-answer task2_keyframe.jsonl:1: answer: found C, which is 2.5 s, but data/task1_scoring.jsonl:1 has the evidence at 12.5 s; expected B"),
	faulty("cue letters for positions", flawless.edit(task1, `"F","H"`, `"B","D"`),
		"error wrong-answer task3_causal.jsonl:1: answer: positions B, D are the cues F, H, but the cues at data/task1_scoring.jsonl:1 are B, D; an answer holds positions"),
	faulty("an option twice", flawless.edit(task3, `"J"`, `"C"`), `error repeated-option task3_causal.jsonl:1: options: options A and E are both "Proximity"`),
	faulty("an answer twice", flawless.edit(task3, `"D"]`, `"B"]`), "error repeated-answer task3_causal.jsonl:1: answer: found B twice"),
	faulty("an answer past the options", flawless.edit(task2, `"B"`, `"F"`).with("data/schema/task2_keyframe.schema.json", "{}"),
		`error answer-not-an-option task2_keyframe.jsonl:1: answer: found "F", expected the position of an option, A to E`),
	faulty("a distractor that is right", flawless.edit(task1, `"H"]`, `"H","G"]`), "warning distractor-is-cue task3_causal.jsonl:1: options: G counts as wrong"),
	faulty("a distractor astray", flawless.edit(task2, "22.5", "23"), "warning off-recipe task2_keyframe.jsonl:1: options_sec: the evidence is at 12.5 s"),
	faulty("a replacement too near", flawless.with(task2, keyFrame2).edit(task1, ":15}", ":20}").edit(task2, "5,10,15,20,25", "10,15,20,25,25.5"),
		"warning off-recipe task2_keyframe.jsonl:1: options_sec: found 25.5 s beside 25 s"),
	faulty("time order", flawless.with(task2, keyFrame, keyFrame2).edit(task2, `17.5,12.5,2.5,22.5,7.5],"answer":"B"`, `2.5,7.5,12.5,17.5,22.5],"answer":"C"`),
		"warning answer-position task2_keyframe.jsonl:1: answer: C is right in 2 of the 2", "warning options-in-time-order task2_keyframe.jsonl:1: options_sec: 2 of the 2"),

	faulty("old statistics", flawless.edit(scores, "0,1,0,1,0", "0,0,1,1,0").with("data/stats/agreement.csv", "dimension,krippendorff_alpha\nP,81.25\nI,undefined"),
		"warning stale-statistics stats/agreement.csv:2: krippendorff_alpha:", "warning stale-statistics stats/score_distribution.csv:2: P: found 0, 0, 1, 1, 0, 2, but the records give 0, 1, 0, 1, 0, 2"),
	faulty("a misspelt placeholder", flawless.edit(template, "{question}", "{qestion}"),
		"warning missing-placeholder prompts/task1_separate.txt: the template has no {question}", "warning unknown-placeholder prompts/task1_separate.txt:3: found {qestion}"),
	faulty("no template", flawless.with(template), "warning missing-prompt prompts/task1_separate.txt: task 1 has records but no template"),
}

func TestRules(t *testing.T) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			report := f.files.check(t)
			wantFindings(t, report, f.want...)
			invalid := slices.ContainsFunc(f.want, func(want string) bool { return strings.HasPrefix(want, "error") })
			if report.Passes(false) == invalid || report.Passes(true) != (len(f.want) == 0) {
				t.Errorf("passes: %v, and strictly: %v", report.Passes(false), report.Passes(true))
			}
		})
	}
}

// choices is a benchmark of text questions, for the rules that no PIVOTSBench file can break.
type choices struct {
	release.Benchmark
	items []release.Item
}

func (choices) Tasks() []release.Task {
	return []release.Task{{Name: "qa", Answer: release.Answer{Kind: release.Letters, Min: 1, Max: 1}}}
}
func (c choices) Items() iter.Seq[release.Item] { return slices.Values(c.items) }
func (choices) Check() []release.Finding        { return nil }

// checkChoices validates four-option questions with these answers, once edit has changed them.
func checkChoices(answers string, edit func([]release.Item)) *validate.Report {
	var items []release.Item
	for i, answer := range answers {
		items = append(items, release.Item{
			ID: fmt.Sprint(i), Task: "qa", ClipID: "c", Gold: []string{string(answer)}, Pos: release.Position{File: "qa", Line: i + 1},
			Options: []release.Option{{Text: "yes"}, {Text: "no"}, {Text: "both"}, {Text: "neither"}},
		})
	}
	edit(items)
	return validate.Release(&release.Release{Clips: []release.Clip{{ID: "c", YouTubeID: "-abcDEF1234", End: release.NoEnd}}, Benchmark: choices{items: items}})
}

var neutralFaults = []string{
	`error unknown-clip qa:1: video_id: found "d"`, `warning equal-options qa:2: options: options A and C are both "yes"`, "error repeated-id qa:3: item_id:",
}

func TestRulesOfAnyBenchmark(t *testing.T) {
	wantFindings(t, checkChoices("ABC", func(items []release.Item) {
		items[0].ClipID, items[1].Options[2].Text, items[2].ID = "d", "yes ", "0"
	}), neutralFaults...)
}

func TestAnswerPositionTellsBiasFromChance(t *testing.T) {
	even := strings.Repeat("ABCD", 100)
	wantFindings(t, checkChoices(even+strings.Repeat("B", 20), func([]release.Item) {}))
	wantFindings(t, checkChoices(even+strings.Repeat("B", 60), func([]release.Item) {}),
		"warning answer-position qa:1: answer: B is right in 160 of the 460 items of task qa (35%), expected about 25%")
}

func TestEveryRuleHasATestAndARowInTheDocs(t *testing.T) {
	tested := map[string]bool{}
	for _, f := range append(faults, fault{want: neutralFaults}) {
		for _, want := range f.want {
			tested[strings.Join(strings.Fields(want)[:2], " ")] = true
		}
	}
	documented := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\| (error|warning) \\|").FindAllStringSubmatch(testenv.ReadFile(t, "../docs/reference/validate.md"), -1) {
		rule := row[2] + " " + row[1]
		if documented[rule] = true; !tested[rule] {
			t.Errorf("%s has no test", rule)
		}
	}
	for rule := range tested {
		if !documented[rule] {
			t.Errorf("%s has no row in docs/reference/validate.md", rule)
		}
	}
}

func TestLinkOutOfTheReleaseIsNotRead(t *testing.T) {
	dir := releasetest.Write(t, flawless.with(task3))
	if err := os.Symlink(testenv.WriteFile(t, filepath.Join(t.TempDir(), "other"), causal), filepath.Join(dir, task3)); err != nil {
		t.Fatal(err)
	}
	rel := open(t, dir)
	wantFindings(t, validate.Release(rel), "error unreadable-file task3_causal.jsonl: cannot be read: a link or its name leads out of the folder")
	if slices.ContainsFunc(rel.Files, func(f release.File) bool { return f.Name == task3 }) {
		t.Error("a build would copy the file")
	}
}

func TestClipsNamesOnlyThoseThatCannotBeBuilt(t *testing.T) {
	blocked := validate.Clips(open(t, releasetest.Write(t, list("good,-abcDEF1234,0,30", "withheld,,0,30", "span,-abcDEF1234,9,3", "time,-abcDEF1234,x,3"))))
	if len(blocked) != 2 || blocked["span"][0].Rule != "bad-span" || blocked["time"][0].Rule != "bad-value" {
		t.Errorf("blocked: %v", blocked)
	}
}

func TestBadAnswersAndUnreadItemsAreCounted(t *testing.T) {
	report := flawless.edit(task1, `"score":-1`, `"score":7`).edit(task2, `"answer":"B"`, `"answer":"F"`).
		edit(task3, `"D"]`, `"B"]`).edit(task1, `"subject":"Ann"`, `"subject":`).check(t)
	var text strings.Builder
	if err := report.Print(&text, validate.Printing{}); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, text.String(), "8 items (1 without a gold answer; 3 with a bad answer; 6 more could not be read)")
}

func TestSubtitlesMustStayInTheirFolder(t *testing.T) {
	for name, unsafe := range map[string]bool{"subtitle/a.srt": false, "../a.srt": true, "/a.srt": true, `sub\a.srt`: true} {
		clip := release.Clip{ID: "c", End: release.NoEnd, Subtitles: []string{"a.srt", name}}
		found := validate.Clips(&release.Release{Clips: []release.Clip{clip}, Benchmark: choices{}})["c"]
		if unsafe != (len(found) == 1 && found[0].Rule == "unsafe-name" && found[0].Field == "subtitles") {
			t.Errorf("%s: found %v", name, found)
		}
	}
}
