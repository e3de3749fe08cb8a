package recipe_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
	"github.com/benchcut/benchcut/validate"
)

func TestEveryFormatGivesTheSameClips(t *testing.T) {
	const table = "yt,from,to\n-abcDEF1234,1:05,70.5\n"
	const object = `{"yt": "https://youtu.be/-abcDEF1234", "from": 65, "to": 70.5}`
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, table)
	w.Close()
	dir := releasetest.Write(t, files{
		"a.csv": table, "a.csv.gz": packed.String(), "a.tsv": strings.ReplaceAll(table, ",", "\t"),
		"a.jsonl": object, "a.json": "[" + object + "]", "one.json": object, "lines.json": object + "\n" + object,
		"saved.csv": "\ufeffMy clips\r\n\r\nYT;From;To\r\n -abcDEF1234 ;65;70,5\r\n;;\r\n",
	})
	releasetest.Parquet(t, filepath.Join(dir, "a.parquet"), []struct {
		YT   string  `parquet:"yt"`
		From int32   `parquet:"from"`
		To   float32 `parquet:"to"`
	}{{"-abcDEF1234", 65, 70.5}})
	r, err := recipe.Parse("r.yaml", spans)
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			rel, err := r.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			releasetest.WantFindings(t, rel)
			want(t, rel, "-abcDEF1234_65_70.5 -abcDEF1234 65-70.5")
		})
	}
}

func TestBadRowsAreNamedAndTheRestAreRead(t *testing.T) {
	rel := mustRead(t, spans, files{"a.csv": "yt,from,to\n#NAME?,0,5\naaaaaaaaaaa,0,5\nbbbbbbbbbbb,soon,5\n" +
		"ccccccccccc,9,5\nddddddddddd,3,\nTotal,12,20\neeeeeeeeeee,30"})
	releasetest.WantFindings(t, rel,
		`error bad-youtube-id a.csv:2: clip.youtube (r.yaml:5): found "#NAME?", which is not a YouTube id: a spreadsheet`,
		`error bad-value a.csv:4: clip.start (r.yaml:6): "soon" is not a time`,
		"error bad-value a.csv:6: clip.end (r.yaml:7): found nothing",
		`warning total-row a.csv:7: the row "Total"`,
		`error syntax a.csv:8: the last row, "eeeeeeeeeee,30", has 2 of 3 cells`)
	want(t, rel, "aaaaaaaaaaa_0_5 aaaaaaaaaaa 0-5", "ccccccccccc_9_5 ccccccccccc 9-5")
	blocked := validate.Clips(rel)
	if len(blocked["aaaaaaaaaaa_0_5"]) > 0 ||
		!strings.HasPrefix(fmt.Sprint(blocked["ccccccccccc_9_5"]), "[a.csv:5: clip.end (r.yaml:7): found 5, expected a time after") {
		t.Errorf("blocked: %v", blocked)
	}
}

func TestAMisspeltColumnDoesNotMeanTheWholeVideo(t *testing.T) {
	_, err := read(t, strings.Replace(spans, ".to", ".too", 1), files{"a.csv": "yt,from,to\naaaaaaaaaaa,0,5\n"})
	wantError(t, err, "a.csv:2: clip.end (r.yaml:7): `.too` gives null", `"to":"5"`, "can read no record")
}

func TestASpreadsheetsErrorIsNoComment(t *testing.T) {
	rel := mustRead(t, "name: a\nfiles: {main: {path: a.csv, header: false, comment: '#'}}\nclip:\n  youtube: .[0]",
		files{"a.csv": "# it's \"odd\n#NAME?, 1\naaaaaaaaaaa, 2\n"})
	releasetest.WantFindings(t, rel, "error bad-youtube-id a.csv:2")
	want(t, rel, "aaaaaaaaaaa aaaaaaaaaaa whole")
}

func TestEachElementOfAJSONFileHasItsOwnRowAndFault(t *testing.T) {
	const text = "name: a\nfiles: {main: {path: a.json}}\nrecords: %s\nclip: {file: .v}"
	for _, c := range []struct{ records, data, bad, cut string }{
		{`'.[] | {v: (.v + "")}'`, `[{"v":"a"},{"v":1},{"v":"c"},{"v":"d`, "2", "4"},
		{`'.all.rows[] | {v: (.v + "")}'`, "{\"n\": [],\n\"all\": {\"rows\": [\n{\"v\":\"a\"},\n{\"v\":1},\n{\"v\":\"c\"},\n{\"v", "4", "6"},
		{`'.all | to_entries[] | {v: (.key + .value)}'`, `{"all": {"a": "", "b": 1, "c": "", "d`, "2", "4"},
	} {
		rel := mustRead(t, fmt.Sprintf(text, c.records), files{"a.json": c.data})
		releasetest.WantFindings(t, rel, "error bad-value a.json:"+c.bad+": records (r.yaml:3): cannot add", "error syntax a.json:"+c.cut)
		want(t, rel, "a a whole", "c c whole")
	}
	// These see more than one element, so they get the whole file.
	for records, data := range map[string]string{
		`'.[] as $v | {v: ($v + (length | tostring))}'`:         `["a", "c"]`,
		`'to_entries[] | {v: (.value + (.key + 1 | "2"))}'`:     `["a", "c"]`,
		`'.n as $n | .rows[] | {v: (. + $n)}'`:                  `{"rows": ["a", "c"], "n": "2"}`,
		`'to_entries[] | {v: (["a2", "c2"][.key] // "wrong")}'`: `[0, 0]`,
	} {
		want(t, mustRead(t, fmt.Sprintf(text, records), files{"a.json": data}), "a2 a2 whole", "c2 c2 whole")
	}
}

func TestRecordsOfOneSpanAreOneClipWithAllTheirLabels(t *testing.T) {
	rel := mustRead(t, spans+"  caption: .text\n  split: .split\n  labels: '{kind, same: 7141686631676808454, none: null}'",
		files{"a.csv": "yt,from,to,kind,text,split\naaaaaaaaaaa,0,5,dog,x,val\nbbbbbbbbbbb,0,5,cow,x,val\n" +
			"aaaaaaaaaaa,0.0,0:05,cat,y,test\naaaaaaaaaaa,0,5,dog,x,val\n"})
	want(t, rel,
		`aaaaaaaaaaa_0_5 aaaaaaaaaaa 0-5 val+test {"kind":["dog","cat"],"same":7141686631676808454} x|y`,
		`bbbbbbbbbbb_0_5 bbbbbbbbbbb 0-5 val {"kind":["cow"],"same":7141686631676808454} x`)
}

func TestOneIDForTwoSpansIsAnError(t *testing.T) {
	rel := mustRead(t, spans+"  id: .yt", files{"a.csv": "yt,from,to\naaaaaaaaaaa,0,5\naaaaaaaaaaa,5,9\n"})
	releasetest.WantFindings(t, rel, `error clip-conflict a.csv:3: clip.id (r.yaml:8): "aaaaaaaaaaa" is also the id of another`)
}

func TestASideFilesDisputedKeyIsNotUsed(t *testing.T) {
	rel := mustRead(t, "name: a\nfiles:\n  main: {path: a.csv}\n  ends: {path: e.csv, index: .id}\nclip: {file: .id, end: '$ends[.id].s'}",
		files{"a.csv": "id,n\nx,1\ny,2\n", "e.csv": "id,s\nx,5\ny,6\nx,5\ny,7\n"})
	releasetest.WantFindings(t, rel, `error duplicate-key e.csv:5: the key "y" has both`, "error bad-value a.csv:3: clip.end")
	want(t, rel, "x_0_5 x 0-5")
}

func TestAnswers(t *testing.T) {
	var alphabet []string
	for i := range 27 {
		alphabet = append(alphabet, fmt.Sprint(`"o`, i, `"`))
	}
	for _, c := range []struct{ options, answer, want, finding string }{
		{`["x","y"]`, `1`, "x/y = B", ""},
		{`["x","y"]`, `"y"`, "x/y = B", ""},
		{`["x","y"]`, `"(b)"`, "x/y = B", ""},
		{`["1","0"]`, `"0"`, "1/0 = B", ""},
		{`["B","A"]`, `"A"`, "B/A =", "error ambiguous-answer a.jsonl:1"},
		{`["A. B","B. A"]`, `"A"`, "B/A = A", ""},
		{`["A. x","B. y"]`, `"y"`, "x/y = B", ""},
		{`["x","y"]`, `null`, "x/y =", ""},
		{"[" + strings.Join(alphabet[:26], ",") + "]", `25`, "o25 = Z", ""},
		{`null`, `["a cat", 2]`, " = a cat|2", ""},
		{`["x","y"]`, `2`, "x/y =", "error bad-value a.jsonl:1: item.answer (r.yaml:9): bad answer: `.a` gives 2, expected"},
		{`["x","y"]`, `"1"`, "x/y =", "error bad-value a.jsonl:1: item.answer"},
		{`["x","y","x"]`, `"x"`, "x/y/x =", "error ambiguous-answer a.jsonl:1"},
		{`["","y"]`, `1`, "/y = B", "warning empty-option a.jsonl:1"},
		{`["x"]`, `0`, "whole", "error bad-value a.jsonl:1: item.options"},
		{`["x",null]`, `0`, "whole", "error bad-value a.jsonl:1: item.options (r.yaml:8): option B is null"},
		{"[" + strings.Join(alphabet, ",") + "]", `0`, "whole", "error bad-value a.jsonl:1: item.options"},
	} {
		rel := mustRead(t, questions, files{"a.jsonl": fmt.Sprintf(`{"v":"v","q":"Q","o":%s,"a":%s}`, c.options, c.answer)})
		if lines := describe(rel); !strings.HasSuffix(lines[len(lines)-1], c.want) {
			t.Errorf("%s with %s gives %q, want it to end in %q", c.options, c.answer, lines, c.want)
		}
		releasetest.WantFindings(t, rel, slices.DeleteFunc([]string{c.finding}, func(f string) bool { return f == "" })...)
	}
}

const mixed = `{"v":"a/x.mp4","q":"Q1","a":"word","s":"val"}
not JSON
{"v":"y.mp4","q":"Q2","o":["no","yes"],"a":1,"s":"test"}
`

func TestChoicesAndOpenAnswersAreTwoTasks(t *testing.T) {
	rel := mustRead(t, questions, files{"a.jsonl": mixed})
	want(t, rel, "a_x a/x.mp4 whole", "y y.mp4 whole", "open a_1 on a_x: Q1  = word", "qa a_3 on y: Q2 no/yes = B")
	tasks := rel.Tasks()
	if tasks[0].Answer.Kind != release.Letters || tasks[1].Answer.Kind != release.Open || tasks[1].Metrics[1].Credit != release.F1 {
		t.Errorf("tasks: %+v", tasks)
	}
	if text := wording(t, rel, "transcript"); !strings.Contains(text, "<words>\n\nQuestion: Q1\n\nReply with a single word") {
		t.Errorf("prompt: %q", text)
	}
	var submitted strings.Builder
	err := rel.Benchmark.(release.Submitter).Submit(&submitted, "qa", map[string][]string{"a_3": {"B"}})
	if err != nil || submitted.String() != "{\n  \"a_3\": 1\n}\n" {
		t.Errorf("submitted %q, %v", &submitted, err)
	}
}

func TestWithoutGoldAsksTheSameAndTellsNoWithheldAnswer(t *testing.T) {
	text := strings.Replace(questions, "item:", "  split: .s\n  labels: '{a}'\nitem:", 1) +
		"  notes: '{why: .a}'\nprompts:\n  mine: |\n    \"Say: \\(.question)\\n\""
	rel := mustRead(t, text, files{"a.jsonl": mixed})
	listed, err := rel.Benchmark.(release.GoldWithholder).WithoutGold(rel.Files, []string{"val"})
	if err != nil || strings.Contains(fmt.Sprint(listed), "word") {
		t.Fatalf("%v, %v", listed, err)
	}
	published, err := benchmarks.Open(copyOf(t, listed), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want(t, published, "a_x a/x.mp4 whole val", `y y.mp4 whole test {"a":1}`,
		"open a_1 on a_x: Q1  =  split:val", "qa a_3 on y: Q2 no/yes = B split:test")
	if got := wording(t, published, "mine"); got != "<frames>Say: Q1\n" {
		t.Errorf("prompt: %q", got)
	}
}

func TestFaultsOfARecipeNameItsLine(t *testing.T) {
	for text, message := range map[string]string{
		spans + "  begin: .from":                         "r.yaml:8: clip.begin: the schema allows no such field",
		spans + "  labels: {a: .a}":                      "put quotes around a program",
		spans + "  id: .a +":                             "r.yaml:8: clip.id: not valid jq",
		spans + "  id: .Question text":                   `write ."Question text"`,
		spans + "  id: youtube":                          "r.yaml:8: clip.id: not valid jq: function not defined: youtube/0; a column is .name",
		spans + "  id: $other":                           "r.yaml:8: clip.id: not valid jq: variable not defined",
		spans + "  end: .x":                              "r.yaml:8: not valid YAML",
		spans + "  id: &a .x":                            "r.yaml:8: clip.id: a recipe has no anchors",
		spans + "  id: .yt, .yt":                         "a.csv:2: clip.id (r.yaml:8): `.yt, .yt` gives",
		strings.Replace(spans, "youtube: .yt", "", 1):    "r.yaml:4: clip: it names no video",
		strings.Replace(spans, "*.csv", "../a.csv", 1):   "r.yaml:3: files.main.path: found \"../a.csv\", but a recipe reads nothing outside",
		strings.Replace(spans, "*.csv", "/etc/a.csv", 1): "reads nothing outside",
		strings.Replace(spans, "*.csv", "b.csv", 1):      "has no b.csv",
		strings.Replace(spans, "name: mine", "", 1):      "name: missing",
		strings.Replace(spans, "mine", "../x", 1):        "r.yaml:1: name:",
		"name: a\nx: " + strings.Repeat("[", 30000):      "a recipe has at most",
		"": "expected one YAML document",
		spans + "item: {question: .yt}\nmean_over: type":                 `mean_over: no item of task qa has the key "type"`,
		strings.Replace(spans, "clip:", "  s: {path: s.json}\nclip:", 1): "r.yaml:4: files.s: s.json: file does not exist",
	} {
		_, err := read(t, text, files{"a.csv": "yt,from,to\naaaaaaaaaaa,0,5\n"})
		wantError(t, err, message)
	}
}

func TestValidateFindsAFaultyPrompt(t *testing.T) {
	rel := mustRead(t, questions+"prompts: {plain: '[.answer]'}", files{"a.jsonl": `{"v":"v","q":"Q","a":"secret"}`})
	releasetest.WantFindings(t, rel, "error bad-value a.jsonl:1: prompts.plain (r.yaml:10): it reads .answer, which it is not given")
	rel = mustRead(t, questions+"prompts: {plain: '[.groups.kind]'}", files{"a.jsonl": `{"v":"v","q":"Q","a":"secret"}`})
	releasetest.WantFindings(t, rel, "error bad-value a.jsonl:1: prompts.plain (r.yaml:10): `[.groups.kind]` gives null")
}
