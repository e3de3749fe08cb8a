package r3

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

type files = map[string]string

func open(t *testing.T, path string) *release.Release {
	t.Helper()
	return releasetest.Open(t, Adapter, path, release.Options{})
}

func wantItems(t *testing.T, rel *release.Release, want ...string) {
	t.Helper()
	var got []string
	for item := range rel.Items() {
		var options []string
		for _, option := range item.Options {
			options = append(options, option.Text)
		}
		got = append(got, strings.Join([]string{item.Task, item.ID, item.ClipID, item.Question, strings.Join(options, "/"), item.Gold[0]}, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestFDT(t *testing.T) {
	dir := releasetest.FDT(t)
	for _, path := range []string{dir, filepath.Join(dir, "qas.parquet")} {
		rel := open(t, path)
		releasetest.WantFindings(t, rel)
		const options = "|Fear/Pride/Guilt/Relief/Envy|"
		wantItems(t, rel,
			"fdt|1|_heist-0001|Why does she run?"+options+"A", "fdt|2|_heist-0001|Why does he stay?"+options+"C",
			"fdt|3|-diner_0002|Why does she tip?"+options+"E", "fdt|4|-diner_0002|Why does he frown?"+options+"B")
		if c := rel.Clips[0]; len(rel.Clips) != 2 || c.YouTubeID != releasetest.Diner || c.Start != 0 || c.End != 1500*time.Millisecond || c.EndIsLimit {
			t.Errorf("got %+v", rel.Clips)
		}
	}
}

func TestAnUploadWithNoDurationIsNotTakenWhole(t *testing.T) {
	dir := releasetest.FDT(t)
	testenv.WriteFile(t, filepath.Join(dir, videosName), "videoid,duration\n#NAME?,1.5\n"+releasetest.Heist+",2\n"+releasetest.Heist+",3\nother,soon\n,4\n")
	rel := open(t, dir)
	releasetest.WantFindings(t, rel,
		`error bad-value videos_and_durations.csv:2: videoid: found "#NAME?"; a spreadsheet`,
		"error clip-conflict videos_and_durations.csv:4", `error bad-value videos_and_durations.csv:5: duration: "soon"`,
		"error bad-value videos_and_durations.csv:6: videoid: found nothing", "warning no-duration qas.parquet:3")
	if rel.Clips[0].YouTubeID != "" || rel.Findings[1].Clip != releasetest.Heist {
		t.Errorf("got %+v and %+v", rel.Clips[0], rel.Findings[1])
	}
}

func TestDurationsAsSpreadsheetsSaveThem(t *testing.T) {
	dir := releasetest.FDT(t)
	testenv.WriteFile(t, filepath.Join(dir, videosName), "videoid;duration\n"+releasetest.Diner+";120,5\n"+releasetest.Heist+";1.205E+02\nother;-1\n")
	rel := open(t, dir)
	releasetest.WantFindings(t, rel, "error bad-value videos_and_durations.csv:4: duration: found -1")
	if want := 120500 * time.Millisecond; rel.Clips[0].End != want || rel.Clips[1].End != want {
		t.Errorf("got %+v", rel.Clips)
	}
}

func TestNAIsAnEmptyCell(t *testing.T) {
	rel := open(t, releasetest.Write(t, files{"hard.csv": "QID,video,question,options,answer,youtube_id,url,duration\n" +
		"7,ad,Why?,\"['v', 'w', 'x', 'y', 'z']\",B,NA,NULL,NA\n"}))
	releasetest.WantFindings(t, rel)
	if c := rel.Clips[0]; c.YouTubeID != "" || c.URL != "" || c.End != release.NoEnd {
		t.Errorf("got %+v", c)
	}
}

func TestFilesOfAFailedExport(t *testing.T) {
	releasetest.WantFindings(t, open(t, releasetest.Write(t, files{"dx.csv": "QID,video,question,options,answer\n", "hard.jsonl": "", chainsName: ""})),
		"error bad-value dx.csv:1: the table has a header and no questions",
		"error bad-value hard.jsonl: the file has no records",
		"error bad-value chains.jsonl: the file has no records")
}

func TestEachFormatGivesTheSameItem(t *testing.T) {
	const list = `['A. v', 'B. w, too', 'C. x', 'D. y', 'E. z']`
	const object = `{"QID": 7, "video": "ad 1.5.mp4", "Question": "Why?", "Options": ["v", "w, too", "x", "y", "z"], "Answer_Index": 1}`
	for name, content := range (files{
		"hard.tsv":             "QID\tvideo\tquestion\tcandidates\tanswer\n7\tad 1.5\tWhy?\t" + list + "\tB\n",
		"hard.csv":             "QID,video,question,candidates,answer\n7,ad 1.5,Why?,\"" + list + "\",\"w, too\"\n",
		"Hard saved.CSV":       "\ufeffMy questions\r\n\r\nqid;Video;QUESTION;Options;Answer Index\r\n 7 ;C:\\clips\\ad 1.5.MP4;Why?;" + list + ";1.0\r\n;;;;\r\n",
		"r3_hard.jsonl":        object + "\n",
		"data/hard/test.jsonl": object,
		"hard array.jsonl":     "[\n" + object + "\n]",
		"hard.json":            "[\n" + object + "\n]",
	}) {
		t.Run(name, func(t *testing.T) {
			rel := open(t, releasetest.Write(t, files{name: content, "dataset_info.json": "{\n}", "out/release/hard.jsonl": object}))
			releasetest.WantFindings(t, rel)
			wantItems(t, rel, "hard|7|ad 1.5|Why?|v/w, too/x/y/z|B")
			if c := rel.Clips[0]; c.YouTubeID != "" || c.End != release.NoEnd || !c.EndIsLimit {
				t.Errorf("got %+v", c)
			}
		})
	}
}

const unknownTable = "uid,video,prompt,o1,o2,o3,o4,o5,label,kind,yt,from,to\n1,ad,Why?,v,w,x,y,z,5,why,abcdefghijk,1:05,70.5\n"

func TestAnUnknownTableShowsAMappingThatWorks(t *testing.T) {
	dir := releasetest.Write(t, files{"mine.csv": "uid,video,prompt,choices,answer\n1,ad,Why?,\"['v', 'w']\",b\n"})
	_, err := Adapter.Read(dir, release.Options{})
	if err == nil {
		t.Fatal("no error")
	}
	testenv.Contains(t, err.Error(), "mine.csv:1", "no column for id, options, question", `"uid", "video", "prompt", "choices", "answer"`)
	_, template, _ := strings.Cut(err.Error(), "`mapping`: ")
	for _, name := range []string{"uid", "prompt", "choices"} {
		template = strings.Replace(template, "?", name, 1)
	}
	mapping := testenv.WriteFile(t, filepath.Join(dir, "map.json"), template)
	wantItems(t, releasetest.Open(t, Adapter, dir, release.Options{Mapping: mapping}), "qa|1|ad|Why?|v/w|B")
}

func TestAMappingTellsVideoIDFromVideoIDAndTakesWatchURLs(t *testing.T) {
	const url = "https://www.youtube.com/watch?v=-abcDEF1234&t=5"
	tables := files{
		"t.csv": "QID,video_id,videoID,link,question,options,answer\n1,001,-abcDEF1234," + url + `,Why?,"['v', 'w']",B`,
		"t.jsonl": `{"QID":1,"video_id":"001","videoID":"-abcDEF1234","link":"` + url +
			`","question":"Why?","options":["v","w"],"answer":"B"}`,
	}
	dir := releasetest.Write(t, tables)
	for columns, want := range map[string]string{
		`{"video": "videoID", "youtube_id": "videoID"}`:  "-abcDEF1234 -abcDEF1234",
		`{"video": "video_id", "youtube_id": "videoID"}`: "001 -abcDEF1234",
		`{"video": "video_id", "youtube_id": "link"}`:    "001 -abcDEF1234",
		`{"video": "video_id", "url": "link"}`:           "001 -abcDEF1234",
		`{"video": "link"}`:                              "-abcDEF1234 -abcDEF1234",
		`{}`:                                             "-abcDEF1234 ",
	} {
		mapping := testenv.WriteFile(t, filepath.Join(t.TempDir(), "map.json"), `{"columns": `+columns+`}`)
		for name := range tables {
			clip := releasetest.Open(t, Adapter, filepath.Join(dir, name), release.Options{Mapping: mapping}).Clips[0]
			if got := clip.ID + " " + clip.YouTubeID + clip.URL; got != want {
				t.Errorf("%s with %s gives %q, want %q", name, columns, got, want)
			}
		}
	}
}

func TestADownloadIsKnownByItsNameWhateverItsColumns(t *testing.T) {
	dir := releasetest.Write(t, files{
		"R3-Bench/tables/test.csv": unknownTable, "other/test.csv": unknownTable,
		"R3-Bench/clips.csv": "video_id,youtube_id,start_sec,end_sec\n",
	})
	for name, want := range map[string]bool{"R3-Bench": true, "R3-Bench/tables/test.csv": true, "R3-Bench/clips.csv": false, "other": false, "other/test.csv": false} {
		if got := Adapter.Detect(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheMappingTravelsWithTheRelease(t *testing.T) {
	dir := releasetest.Write(t, files{"tables/mine.csv": unknownTable, "results.csv": "a,b\n"})
	mapping := testenv.WriteFile(t, filepath.Join(t.TempDir(), "map.json"), `{
		"columns": {"id": "uid", "question": "prompt", "type": "kind", "youtube_id": "yt", "start": "from", "end": "to"},
		"types": {"why": "CW"},
		"tables": [{"file": "tables/mine.csv", "task": "hard", "answer": "index1",
			"columns": {"options": ["o1", "o2", "o3", "o4", "o5"], "answer": "label"}}]}`)
	copied := files{}
	for _, file := range releasetest.Open(t, Adapter, dir, release.Options{Mapping: mapping}).Files {
		copied[file.Name] = testenv.ReadFile(t, file.Path)
	}
	rel := open(t, releasetest.Write(t, copied))
	releasetest.WantFindings(t, rel)
	wantItems(t, rel, "hard|1|ad|Why?|v/w/x/y/z|E")
	if c := rel.Clips[0]; c.YouTubeID != "abcdefghijk" || c.Start != 65*time.Second || c.End != 70500*time.Millisecond {
		t.Errorf("got %+v", c)
	}
	if got := groups(rel); got["type CW"] != "1" {
		t.Errorf("got %v", got)
	}
}

func TestBadMappings(t *testing.T) {
	for mapping, want := range (files{
		`{"columns": {"idd": "uid"}}`:            "columns.idd: the schema allows no such field",
		`{"columns": {"type": "sort"}}`:          `type (the mapping names "sort")`,
		`{"tables": [{"file": "../other.csv"}]}`: "../other.csv: cannot be read",
		`{"tables": [{"file": "qa.pkl"}]}`:       "never loaded",
	}) {
		dir := releasetest.Write(t, files{"r3/qa.csv": unknownTable, "r3/" + mappingName: mapping, "other.csv": unknownTable})
		if _, err := Adapter.Read(filepath.Join(dir, "r3"), release.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", mapping, err, want)
		}
	}
}

func TestBadRowsHaveFileRowAndCause(t *testing.T) {
	const five = "['v', 'w', 'x', 'y', 'z']"
	table := "QID\tvideo\tquestion\tcandidates\tanswer\ttype\n"
	for _, row := range [][]string{
		{"1", "ad", "Why?", five, "A", "ch/w"},
		{"1", "ad", "Again?", five, "A"},
		{"3", "ad", "Why?", five, "F"},
		{"4", "ad", "Why?", five, "2"},
		{"5", "ad", "Why?", "v or w", "A"},
		{"6", "", "Why?", five, "A"},
		{"7", "ad", "Why?", "['v', 'v']", "A", "other"},
		{"8", "ad", "Why?", "['v', ' ']", "A"},
	} {
		table += strings.Join(row, "\t") + "\n"
	}
	dir := releasetest.Write(t, files{"dx.tsv": table, "hard.csv": unknownTable})
	releasetest.Parquet(t, filepath.Join(dir, "qas.parquet"), []releasetest.FDTRow{
		{QID: 1, Video: "ad", Question: "Why?"}, {QID: 2, Video: "ad", Question: "Why?", Options: []string{"v", "w"}, Answer: 2},
	})
	releasetest.WantFindings(t, open(t, dir),
		`error repeated-id dx.tsv:3: QID: "1" is also the id of the item at dx.tsv:2`,
		`error bad-value dx.tsv:4: answer: found "F", expected a letter from A to E`,
		"error bad-value dx.tsv:5: answer: found 2, and a number may count from 0 or from 1",
		`error bad-value dx.tsv:6: candidates: found "v or w", expected a list`,
		"error bad-value dx.tsv:7: video: found nothing",
		"warning option-count dx.tsv:8", "warning question-type dx.tsv:8",
		"error bad-value dx.tsv:9: candidates: option B is empty",
		"error header hard.csv:1: found no column for",
		"error bad-value qas.parquet:1: Options: found [], expected a list of 2 to 26",
		`error bad-value qas.parquet:2: Answer_Index: found "2", expected a number from 0 to 1`)
}

// groups gives each group's questions, by "kind name", with "!" after an incomplete one.
func groups(rel *release.Release) map[string]string {
	members := map[string]string{}
	for item := range rel.Items() {
		for _, g := range item.Groups {
			key := fmt.Sprint(g.By, " ", g.Name)
			if g.Incomplete {
				key += "!"
			}
			members[key] = strings.TrimSpace(members[key] + " " + item.ID)
		}
	}
	return members
}

func TestAnswersAreReadOneWayThroughout(t *testing.T) {
	for _, c := range []struct {
		column, first, second, gold string
		unread                      int
	}{
		{"answer", "A", "B", "AB", 0}, {"answer", "A", "y", "CB", 0}, {"answer", "A", "?", "", 2},
		{"Answer_Index", "0", "2", "AC", 0}, {"Answer_Index", "1", "3", "!", 1},
	} {
		rel := open(t, releasetest.Write(t, files{"dx.tsv": "QID\tvideo\tquestion\tcandidates\t" + c.column + "\n" +
			"1\tad\tWhy?\t['C', 'G', 'A']\t" + c.first + "\n2\tad\tWhy?\t['x', 'y', 'z']\t" + c.second + "\n"}))
		gold := ""
		for item := range rel.Items() {
			if gold += strings.Join(item.Gold, ""); item.BadGold {
				gold += "!"
			}
		}
		if gold != c.gold || len(rel.Unread) != c.unread || (rel.CheckAnswers() != nil) != (gold == "!") {
			t.Errorf("%v gives %q, %v and %v", c, gold, rel.Unread, rel.Findings)
		}
	}
}

func TestRowsCompleteAClipAndTasksMayShareIDs(t *testing.T) {
	const header, rest = "QID,video,youtube_id,start_sec,duration,question,options,answer\n", `,Why?,"['v', 'w']",B` + "\n"
	rel := open(t, releasetest.Write(t, files{
		"dx.csv":   header + "1,ad,,0.1,0.2" + rest + "2,twin,abcdefghijk,0.1,0.2" + rest,
		"hard.csv": header + "1,ad,abcdefghijk,," + rest + "2,ad,,,0.3" + rest,
	}))
	wantItems(t, rel, "dx|1|ad|Why?|v/w|B", "dx|2|twin|Why?|v/w|B", "hard|1|ad|Why?|v/w|B")
	if len(rel.Findings) != 1 || rel.Findings[0].Rule != "clip-conflict" || rel.Findings[0].Position.String() != "hard.csv:3" {
		t.Errorf("got %v", rel.Findings)
	}
	for _, c := range rel.Clips {
		if len(rel.Clips) != 2 || c.YouTubeID != "abcdefghijk" || c.Start != 100*time.Millisecond || c.End != 300*time.Millisecond {
			t.Errorf("got %+v", rel.Clips)
		}
	}
}

func TestAMappingBesideATableMayNameAFieldOfAParquetStruct(t *testing.T) {
	type video struct {
		Path  string `parquet:"path"`
		Bytes []byte `parquet:"bytes"`
	}
	path := filepath.Join(releasetest.Write(t, files{mappingName: `{"columns": {"video": "clip.path"}}`}), "hard.parquet")
	releasetest.Parquet(t, path, []struct {
		ID       int64    `parquet:"QID"`
		Clip     video    `parquet:"clip"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		Answer   string   `parquet:"answer"`
	}{{7, video{"ad.mp4", []byte{0xff}}, "Why?", []string{"v", "w"}, "w"}})
	wantItems(t, open(t, path), "hard|7|ad|Why?|v/w|B")
}

func TestRowsOnOneLineKeepTheirOwnFaults(t *testing.T) {
	row := func(id int, question, answer string, options ...string) string {
		return releasetest.Lines(t, releasetest.Object{
			"QID": id, "video": "ad", "question": question, "options": options, "answer": answer,
		})
	}
	table := "[" + strings.Join([]string{
		row(1, "Why?", "A", "v"),
		row(1, "Why?", "A", "C", "G", "A", "y", "z"), // a bad row does not take its id
		row(2, "", "w", "v", "w"),                    // but its answer shows that A is a text
	}, ",") + "]"
	rel := open(t, releasetest.Write(t, files{"dx.json": strings.ReplaceAll(table, "\n", "")}))
	wantItems(t, rel, "dx|1|ad|Why?|C/G/A/y/z|C")
	releasetest.WantFindings(t, rel,
		`error bad-value dx.json:1: options: found ["v"]`, "error bad-value dx.json:1: question: found nothing")
}

func TestATextAnswerMustBeExact(t *testing.T) {
	const options = "\tad\tWhy?\t['3', '1']\t"
	rel := open(t, releasetest.Write(t, files{
		mappingName: `{"answer": "text"}`,
		"dx.tsv":    "QID\tvideo\tquestion\toptions\tanswer\n1" + options + "1\n2" + options + "1.0\n",
	}))
	wantItems(t, rel, "dx|1|ad|Why?|3/1|B")
}
