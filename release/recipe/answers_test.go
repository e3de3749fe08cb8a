package recipe_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
	"github.com/benchcut/benchcut/validate"
)

// rowsOf makes JSON Lines of rows such as `x,y,z="B"`.
func rowsOf(rows string) (text string) {
	for row := range strings.FieldsSeq(rows) {
		options, answer, _ := strings.Cut(row, "=")
		text += fmt.Sprintf(`{"v": "v.mp4", "q": "Q?", "o": ["%s"], "a": %s}`+"\n", strings.ReplaceAll(options, ",", `","`), answer)
	}
	return text
}

// golds has a letter for each item: its gold, ! for a bad one, or - for none.
func golds(rel *release.Release) (text string) {
	for item := range rel.Items() {
		if item.BadGold {
			text += "!" + strings.Join(item.Gold, "")
		} else {
			text += cmp.Or(strings.Join(item.Gold, ""), "-")
		}
	}
	return text
}

func rules(rel *release.Release) string {
	var all []string
	for _, f := range slices.Concat(rel.Findings, rel.Check()) {
		all = append(all, f.Rule)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestAColumnIsReadOneWay(t *testing.T) {
	for name, c := range map[string]struct{ rows, more, program, golds, rules string }{
		"letters":              {rows: `C,G,A="A" x,y,z="B"`, golds: "AB"},
		"texts":                {rows: `C,G,A="A" x,y,z="y"`, golds: "CB"},
		"letters, one bad":     {rows: `C,G,A="A" x,y,z="B" x,y,z="E" x,y,z="C" C,G,A="G"`, golds: "AB!C!", rules: "bad-value"},
		"letters, one text":    {rows: `C,G,A="A" x,y,z="B" x,y,z="C" tea,milk="tea"`, golds: "ABCA"},
		"texts, one bad":       {rows: `C,G,A="A" C,G,A="G" x,y,z="y" D,E,F="B"`, golds: "CBB!", rules: "bad-value"},
		"untold":               {rows: `C,G,A="A" A,G,C="A"`, golds: "!A", rules: "ambiguous-answer"},
		"mixed":                {rows: `x,y,z="B" x,y,z="z" x,y,z=0 x,y,z=null x,y,z=""`, golds: "BCA--"},
		"mixed and contested":  {rows: `x,y,z="B" x,y,z="z" C,G,A="A"`, golds: "BC!", rules: "ambiguous-answer"},
		"lettered":             {rows: `A.B,B.A="A"`, golds: "A"},
		"said":                 {rows: `C,G,A="A"`, program: ".a\n  answer_is: text", golds: "C"},
		"another file tells":   {rows: `C,G,A="A"`, more: `x,y,z="B"`, golds: "AB"},
		"files differ":         {rows: `C,G,A="A" x,y="x"`, more: `C,G,A="A" x,y="B"`, golds: "CAAB"},
		"numbers as texts":     {rows: `2,3,4=2 5,6,7=6`, golds: "AB"},
		"numbers 1 to 3":       {rows: `1,2,3=1 1,2,3=3`, golds: "AC"},
		"numbers as positions": {rows: `2,3,4=2 5,6,7=0`, golds: "CA"},
		"numbers untold":       {rows: `2,1,0=2 2,1,0=1`, golds: "!B", rules: "ambiguous-answer"},
		"numbers made":         {rows: `2,1,0="2"`, program: ".a | tonumber", golds: "C"},
		"digits as texts":      {rows: `2,1,0="2"`, golds: "A"},
		"digits as positions":  {rows: `2,1,0="2" x,y,z="0" x,y,z="1"`, golds: "!!!", rules: "bad-value unread-answers"},
		"from 1":               {rows: `x,y,z=1 x,y,z=2 x,y,z=3`, golds: "!!!", rules: "bad-value unread-answers"},
		"from 1, in two files": {rows: `x,y,z=1`, more: `x,y,z=3`, golds: "!!", rules: "bad-value unread-answers"},
		"from 1, mended":       {rows: `x,y,z=1 x,y,z=3 x,y,z=""`, program: ".a | tonumber - 1", golds: "AC-"},
		"from 0, less 1":       {rows: `x,y,z=0 x,y,z=1 x,y,z=2`, program: ".a - 1", golds: "!!!", rules: "bad-value unread-answers"},
		"from 0, one bad":      {rows: `x,y,z=0 x,y,z=2 x,y,z=3`, golds: "AC!", rules: "bad-value"},
	} {
		t.Run(name, func(t *testing.T) {
			data := files{"a.jsonl": rowsOf(c.rows)}
			if c.more != "" {
				data["b.jsonl"] = rowsOf(c.more)
			}
			rel := mustRead(t, strings.Replace(questions, "answer: .a", "answer: "+cmp.Or(c.program, ".a"), 1), data)
			if golds(rel) != c.golds || rules(rel) != c.rules {
				t.Errorf("got %s with %v, want %s with %q", golds(rel), rel.Findings, c.golds, c.rules)
			}
			if stops := rel.CheckAnswers() != nil; stops != strings.Contains(c.rules, release.RuleUnreadAnswers) {
				t.Errorf("CheckAnswers gives %v", rel.CheckAnswers())
			}
		})
	}
}

func TestStarterTellsTheFormOfNumbers(t *testing.T) {
	for name, c := range map[string]struct{ options, answers, says, golds string }{
		"from 1, late": {"w,x,y,z", "1231231231234", "count from 1", "ABCABCABCABCD"},
		"from 0":       {"w,x,y,z", "1203", "a position from 0\n", "BCAD"},
		"untold":       {"w,x,y,z", "123", "do not show", "BCD"},
		"texts":        {"2,3,5,8", "238", "answer_is: text", "ABD"},
		"either":       {"3,2,1,0", "123", "answer_is: CHOOSE", ""},
	} {
		t.Run(name, func(t *testing.T) {
			table := "clip,question,A,B,C,D,correct\n"
			for _, answer := range c.answers {
				table += fmt.Sprintf("v.mp4,Q?,%s,%c\n", c.options, answer)
			}
			data := files{"quiz.csv": table}
			text := recipe.NewSurvey(filepath.Join(releasetest.Write(t, data), "quiz.csv")).Starter()
			if !strings.Contains(text, c.says) {
				t.Fatalf("the starter lacks %q:\n%s", c.says, text)
			}
			if rel, err := read(t, text, data); (err != nil) != (c.golds == "") || err == nil && golds(rel) != c.golds {
				t.Errorf("got %v of\n%s", err, text)
			}
		})
	}
}

func TestMisspeltColumnsAreNamed(t *testing.T) {
	const text = "name: a\nfiles: {main: {path: '*.csv'}}\nclip: {file: .v}\nitem:\n  question: .q\n  options: '[.x, .y]'\n"
	table := func(column, cell string) files {
		return files{"a.csv": "v,q,x,y,topic," + column + "\n" + strings.Repeat("v.mp4,Q?,tea,milk,food,"+cell+"\n", 2)}
	}
	for _, c := range []struct{ program, column, cell, near string }{
		{".anwser", "answer", "B", "answer"}, {".answr | tonumber", "answer", "1", "answer"},
		{".answr | tostring", "answer", "tea", "answer"}, {".answer", "correct_idx", "1", "correct_idx"},
		{".answer", "pick", "B", "pick"}, {".answr // empty", "answer", "B", "answer"},
	} {
		rel := mustRead(t, text+"  answer: "+c.program, table(c.column, c.cell))
		wantError(t, rel.CheckAnswers(), "a.csv: item.answer (r.yaml:7)", `no record has "an`, `did you mean "`+c.near)
		if golds(rel) != "!!" {
			t.Errorf("%s gives %s", c.program, golds(rel))
		}
	}
	for program, data := range map[string]files{
		".answer": table("answer", ""), ".answer | tonumber": table("answer", ""), ".answer // empty": table("pick", "B"),
		"(.answer)": {"a.csv": table("answer", "B")["a.csv"], "test.csv": table("label", "7")["a.csv"]},
	} {
		releasetest.WantFindings(t, mustRead(t, text+"  answer: "+program, data))
	}
	releasetest.WantFindings(t, mustRead(t, text+"  answer: .answer", table("year", "1999")),
		"warning unknown-column a.csv: item.answer")
	for _, groups := range []string{"{type: .topc}", "{q, topc}", "{type: (.topc | tostring)}"} {
		releasetest.WantFindings(t, mustRead(t, text+"  groups: '"+groups+"'", table("year", "1999")),
			`warning unknown-column a.csv: item.groups (r.yaml:7): no record has "topc", so scores are not broken down by it; did you mean "topic"`)
	}
}

func TestBuiltInRecipeReadsASplitWithoutAnswers(t *testing.T) {
	rel, err := open(t, files{"lvb_test_wo_gt.json": `[{"id": "a", "video_path": "a.mp4", "question": "Q?",
		"candidates": ["x", "y"], "question_category": "S2E", "duration_group": 15}]`}, "")
	if err != nil {
		t.Fatal(err)
	}
	if report := validate.Release(rel); !report.Passes(true) || golds(rel) != "-" {
		t.Errorf("got %s and %v", golds(rel), report.Findings)
	}
}

func TestQuestionsOfBadRowsAreCounted(t *testing.T) {
	text := strings.Replace(questions, "item:\n  question: .q", "  split: .s\nitem:\n  id: .id\n  question: .q // empty", 1)
	rel := mustRead(t, text, files{"a.jsonl": `{"id": 1, "v": "v.mp4", "q": "Q?", "o": ["x", "y"], "a": "A"}
{"id": 1, "v": "v.mp4", "q": "Q?", "o": ["x", "y"], "a": "A", "s": "val"}
{"id": 3, "v": "v.mp4", "q": "Q?", "o": ["x"], "a": "A"}
{"id": 4, "q": "Q?", "o": ["x", "y"], "a": "A", "s": "test"}
{"id": 5,
{"id": 6}
{"id": "Total"}`})
	if got := fmt.Sprint(rel.Unread); got != "[{qa val a.jsonl:2} {qa  a.jsonl:3} {qa test a.jsonl:4} {qa  a.jsonl:5}]" {
		t.Errorf("got %s", got)
	}
}
