package pivots

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const ownRubric = `{
	"name": "TeamTalk", "scale": {"min": 1, "max": 7},
	"dimensions": [
		{"key": "warmth", "name": "Warmth", "low": "cold", "high": "warm", "levels": {"4": "civil"}},
		{"key": "trust", "name": "Trust", "low": "wary", "high": "trusting"}
	],
	"cues": {"face": "Face", "hands": "Hands", "gaze": "Gaze", "lean": "Lean", "touch": "Touch"}
}`

func ownRelease(t *testing.T, scores string, more map[string]string) string {
	t.Helper()
	const plain = `"warmth":{"score":4},"trust":{"score":null}`
	files := map[string]string{
		"data/rubric.json": ownRubric,
		"data/task1_scoring.jsonl": heads("x", "y", "") + `"scores":{` + scores + "}}\n" +
			heads("y", "x", "") + `"scores":{` + plain + "}}\n",
	}
	for name, text := range more {
		files[name] = text
	}
	return releasetest.Write(t, files)
}

const ownScores = `"warmth":{"score":7,"timestamp_sec":12,"cues":["face","lean"]},"trust":{"score":1}`

func TestAReleaseFollowsItsOwnRubric(t *testing.T) {
	dir := ownRelease(t, ownScores, nil)
	scores, err := ReadScores(dir)
	if err != nil {
		t.Fatal(err)
	}
	drafts, err := Candidates(scores, CandidateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range drafts {
		testenv.WriteFile(t, filepath.Join(dir, "data", d.Name), string(d.Data))
	}
	rel := releasetest.Open(t, Adapter, dir, release.Options{})
	releasetest.WantFindings(t, rel)
	if answer := rel.Tasks()[0].Answer; rel.Title != "TeamTalk" || answer.Min != 1 || answer.Max != 7 {
		t.Errorf("%s is rated %+v", rel.Title, answer)
	}
	var items []string
	for item := range rel.Items() {
		if len(item.Notes) > 0 {
			items = append(items, item.ID+" "+item.Notes[0].Text)
		}
	}
	want := []string{
		"a__b__x__y__warmth 7 (warm)", "a__b__x__y__trust 1 (wary)", "a__b__y__x__warmth 4 (civil)",
		"a__b__x__y__warmth 7 (warm)", "a__b__x__y__warmth__cues 7 (warm)",
	}
	if !slices.Equal(items, want) {
		t.Errorf("the items are %q", items)
	}
	testenv.Contains(t, shown(t, rel, "1", pairwise)[0], "warmth (Warmth): from 1, cold, to 7, warm.", "4: civil",
		"each in the order warmth, trust?", "###[N,N],[N,N]###, where each N is a whole number from 1 to 7")
	testenv.Contains(t, shown(t, rel, "3", separate)[0], "Face", "Touch")
}

func TestRecordsAreHeldToTheRubric(t *testing.T) {
	for scores, want := range map[string]string{
		`"warmth":{"score":0},"trust":{"score":1}`:                 "expected a whole number from 1 to 7",
		`"warmth":{"score":2}`:                                     "scores.trust",
		`"warmth":{"score":2},"trust":{"score":1},"P":{"score":1}`: "scores.P: the schema allows no such field",
		`"warmth":{"score":2,"cues":["A"]},"trust":{"score":1}`:    `found "A", expected a cue of the vocabulary: face`,
	} {
		rel := releasetest.Open(t, Adapter, ownRelease(t, scores, nil), release.Options{})
		says := func(f release.Finding) bool {
			return f.Severity == release.Error && strings.Contains(f.String(), want)
		}
		if found := slices.Concat(rel.Findings, rel.Check()); !slices.ContainsFunc(found, says) {
			t.Errorf("%s gives %v, want %s", scores, found, want)
		}
	}
	dir := ownRelease(t, ownScores, map[string]string{
		"prompts/pivots_definition.md": "Power, Valence and Warmth",
		"prompts/task1_separate.txt":   "{question} Reply from -2 to 2.",
	})
	releasetest.WantFindings(t, releasetest.Open(t, Adapter, dir, release.Options{}),
		"warning stale-definition prompts/pivots_definition.md", "warning stale-definition prompts/task1_separate.txt")
}

func TestABadRubricIsTheOnlyFinding(t *testing.T) {
	dir := ownRelease(t, ownScores, map[string]string{"data/rubric.json": strings.Replace(ownRubric, "7", `"7"`, 1)})
	releasetest.WantFindings(t, releasetest.Open(t, Adapter, dir, release.Options{}),
		"error schema data/rubric.json:2: scale.max")
}

func TestReadRubric(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rubric.json")
	rubric, err := ReadRubric(testenv.WriteFile(t, path, "\ufeff{\"name\": \"Mine\"}\r\n"))
	if err != nil || rubric.Name != "Mine" || strings.Join(rubric.Keys(), "") != "PIVOTS" || len(rubric.Cues) != 10 {
		t.Errorf("a name alone gives %+v, %v", rubric, err)
	}
	for _, change := range [][3]string{
		{`"max": 7`, `"max": 1`, "min below max"},
		{`"trust"`, `"Warmth"`, "two dimensions have the key"},
		{`"trust"`, `"cues"`, `not "cues"`},
		{`"trust"`, `"a__b"`, "expected a letter or a word"},
		{`"4"`, `"9"`, `has the level "9"`},
		{`"Hands"`, `"face"`, "a name that no other cue has"},
		{`"low": "wary"`, `"lo": "wary"`, "rubric.json:5: dimensions[1].lo"},
	} {
		_, err := ReadRubric(testenv.WriteFile(t, path, strings.Replace(ownRubric, change[0], change[1], 1)))
		if err == nil || !strings.Contains(err.Error(), change[2]) {
			t.Errorf("%s: got %v, want %s", change[1], err, change[2])
		}
	}
	if _, err := ReadRubric(path + "x"); err == nil {
		t.Error("a file that is not there gives a rubric")
	}
}

func TestARecordNamesItsVideoByURLOrFile(t *testing.T) {
	for reference, want := range map[string]release.Clip{
		`"url":"https://example.org/a.mp4"`:    {URL: "https://example.org/a.mp4"},
		`"url":"https://youtu.be/-abcDEF1234"`: {YouTubeID: "-abcDEF1234"},
		`"file":"footage/a.mov"`:               {LocalFile: "footage/a.mov"},
	} {
		dir := ownRelease(t, ownScores, nil)
		path := filepath.Join(dir, "data", taskFiles[scoring])
		testenv.WriteFile(t, path,
			strings.ReplaceAll(testenv.ReadFile(t, path), `"start_sec"`, reference+`,"start_sec"`))
		rel := releasetest.Open(t, Adapter, dir, release.Options{})
		releasetest.WantFindings(t, rel)
		c := rel.Clips[0]
		if c.URL != want.URL || c.YouTubeID != want.YouTubeID || c.LocalFile != want.LocalFile || c.Withheld {
			t.Errorf("%s gives %+v", reference, c)
		}
	}
}
