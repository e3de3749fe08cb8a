package publish

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

var formats = []string{"rows.csv", "rows.csv.gz", "utf16.csv", "rows.jsonl", "rows.parquet"}

// encoded is a table, whose first row is its header, in the format that its name says.
func encoded(t *testing.T, name string, rows [][]string) string {
	t.Helper()
	var out, text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(rows)
	group, objects := parquet.Group{}, make([]map[string]any, len(rows)-1)
	for i, row := range rows[1:] {
		objects[i] = map[string]any{}
		for column, key := range rows[0] {
			objects[i][key], group[key] = row[column], parquet.String()
		}
	}
	switch {
	case name == "utf16.csv":
		data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text.Bytes())
		return string(data)
	case strings.HasSuffix(name, ".gz"):
		w := gzip.NewWriter(&out)
		_, _ = w.Write(text.Bytes())
		err = w.Close()
	case strings.HasSuffix(name, ".jsonl"):
		return releasetest.Lines(t, objects...)
	case strings.HasSuffix(name, ".parquet"):
		err = parquet.Write(&out, objects, parquet.NewSchema("rows", group), parquet.Compression(&parquet.Zstd),
			parquet.KeyValueMetadata("by", "unreadmetadata"))
	default:
		out = text
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// unpacked is all that can be read from published files: their names, bytes, and Parquet's values.
func unpacked(t *testing.T, files map[string]string) string {
	t.Helper()
	var all strings.Builder
	for name, content := range files {
		fmt.Fprintln(&all, name, strings.ReplaceAll(content, "\x00", ""))
		if strings.HasPrefix(content, "\x1f\x8b") {
			t.Errorf("%s is packed with gzip", name)
		}
		if strings.HasPrefix(content, "PAR1") {
			rows, err := parquet.Read[any](strings.NewReader(content), int64(len(content)))
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&all, "%s\n", rows)
		}
	}
	return all.String()
}

func TestNoMarkerOfAWithheldOrUnreadFieldIsInAnyOutput(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d, random := newDesk(t), rand.New(rand.NewPCG(seed, 0))
			format, sharesClips, asksTopic := formats[seed%5], random.IntN(2) == 0, random.IntN(2) == 0
			clipSplit, groupSplit := ", split: .split", ""
			if random.IntN(2) == 0 {
				clipSplit, groupSplit = "", ", split: .split"
			}
			recipe := fmt.Sprintf(`name: desk
# unreadcomment
files: {main: {path: %s}}
clip: {file: .video, start: .start, end: .end, labels: '{label}', caption: .caption%s}
item: {id: .id, question: .question, answer: .answer, groups: '{kind: .kind, topic: .topic%s}', notes: '{why: .why}'}
`, format, clipSplit, groupSplit)
			if random.IntN(2) == 0 {
				recipe += "mean_over: kind\n"
			}
			if asksTopic {
				recipe += `prompts: {plain: '"On \(.groups.topic): \(.question)"'}` + "\n"
			}
			d.opts.WithholdGold, d.opts.WithFootage = []string{"test", "val"}[:1+random.IntN(2)], random.IntN(2) == 0
			if seed == 9 {
				d.opts.WithholdGold = []string{"test", "val", "train"}
			}

			marked := []string{"question", "answer", "label", "caption", "kind", "topic", "why", "email"}
			rows := [][]string{append([]string{"id", "split", "video", "start", "end"}, marked...)}
			public, secret := []string{}, []string{"unreadcomment", "unreadmetadata"}
			for i := range 6 {
				split, start := []string{"train", "val", "test"}[i%3], i%3
				if sharesClips {
					start = random.IntN(3)
				}
				row := []string{fmt.Sprint("q", i), split, "raw.mp4", fmt.Sprint(start), fmt.Sprint(start + 1)}
				withheld := slices.Contains(d.opts.WithholdGold, split)
				for _, field := range marked {
					marker := fmt.Sprintf("%s%dx%x", field, i, random.Uint32())
					switch row = append(row, marker); {
					case field == "question", field == "topic" && asksTopic:
						public = append(public, marker)
					case withheld, field == "email":
						secret = append(secret, marker)
					case !sharesClips || field != "label" && field != "caption":
						public = append(public, marker)
					}
				}
				rows = append(rows, row)
			}
			testenv.WriteFile(t, filepath.Join(d.root, format), encoded(t, format, rows))
			testenv.WriteFile(t, filepath.Join(d.root, "recipe.yaml"), recipe)
			d.opts.Build = d.build(d.open(d.root))

			all := unpacked(t, d.publish())
			testenv.Contains(t, all, public...)
			testenv.Contains(t, d.notes, "Left out of "+format+", since nothing reads them: email.")
			for _, marker := range secret {
				if strings.Contains(all, marker) {
					t.Errorf("%s was published, with the recipe\n%s", marker, recipe)
				}
			}
		})
	}
}

func TestAKeyOrHomePathIsRefusedInEveryEncoding(t *testing.T) {
	d := newDesk(t)
	for _, format := range formats {
		d.edit("recipe.yaml", "path: questions.csv, format: csv", "path: "+format)
		for private, what := range map[string]string{
			"file:///home/ann/a.mp4": "a local path", `C:\Users\ann`: "a local path",
			"sk-" + strings.Repeat("a1", 12):  "what looks like a key",
			"gsk_" + strings.Repeat("a1", 26): "what looks like a key",
		} {
			testenv.WriteFile(t, filepath.Join(d.root, format), encoded(t, format, [][]string{
				{"id", "split", "video", "start", "end", "question", "a", "b", "answer"},
				{"q1", "train", "raw.mp4", "0", "1", "What is in " + private, "a pen", "a cup", "a pen"},
			}))
			d.refused(format+":", " has "+what)
		}
		d.edit("recipe.yaml", "path: "+format, "path: questions.csv, format: csv")
	}
}

// withLock gives a release a build in which none of its clips could be made.
func withLock(t *testing.T, root string) *desk {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(root, AboutName), filledIn)
	d := &desk{T: t, root: root, opts: Options{Dir: filepath.Join(t.TempDir(), "upload")}}
	rel, path := d.open(root), filepath.Join(t.TempDir(), manifest.LockName)
	lock := releasetest.Lines(t, releasetest.Object{"format": manifest.Format, "benchmark": rel.Kind},
		releasetest.Object{"id": rel.Clips[0].ID, "status": "missing", "reason": "no unreadfile.mp4"})
	read, err := manifest.ReadLock(testenv.WriteFile(t, path, lock))
	if err != nil {
		t.Fatal(err)
	}
	d.opts.Build = &manifest.Build{Dir: filepath.Dir(path), Lock: read, Release: rel}
	return d
}

func demoRelease(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("../../../data/demo")); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestEveryFormatLeavesOutAndNamesTheFieldsThatItLacks(t *testing.T) {
	t.Parallel()
	type r3Row struct {
		QID      string
		Video    string   `parquet:"video"`
		Rater    string   `parquet:"rater"`
		Question string   `parquet:"Question"`
		Options  []string `parquet:"Options,list"`
		Answer   int64    `parquet:"Answer_Index"`
	}
	r3 := t.TempDir()
	releasetest.Parquet(t, filepath.Join(r3, "qas.parquet"), []r3Row{
		{"1", "aaaaaaaaaaa", "unread@example.org", "Why?", []string{"a", "b", "c", "d", "e"}, 0},
		{"2", "aaaaaaaaaaa", "unread@example.org", "How?", []string{"f", "g", "h", "i", "j"}, 3},
	})
	row := releasetest.SocialIQRow("aaaaaaaaaaa", "q1_0", "Why?", 1)
	row["rater"] = "unread@example.org"
	stories := releasetest.Stories()
	for _, point := range stories[0]["questions"].(releasetest.Object) {
		point.(releasetest.Object)["rater"] = "unread@example.org"
	}
	pivots := demoRelease(t)
	testenv.WriteFile(t, filepath.Join(pivots, "data", "videos.csv"), "Sheet of unread@example.org\n"+
		"video_id,rater,youtube_id,start_sec,end_sec\nkitchen_0_30s,unread@example.org,demoKitchen,0,30\n")
	list := encoded(t, "utf16.csv", [][]string{
		{"Video ID", "rater", "youtube_id", "start_sec", "end_sec"}, {"a", "unread@example.org", "aaaaaaaaaaa", "0", "5"},
	})
	for root, note := range map[string]string{
		r3: "qas.parquet, since nothing reads them: rater", pivots: "data/videos.csv, since nothing reads them: rater",
		releasetest.Write(t, map[string]string{"videos.csv": list}):                          "videos.csv, since nothing reads them: rater",
		releasetest.Write(t, map[string]string{"qa/qa_val.json": releasetest.Lines(t, row)}): "qa_val.json, since nothing reads them: rater",
		releasetest.Multivation(t, stories):                                                  "questions.*.rater",
	} {
		d := withLock(t, root)
		all := unpacked(t, d.publish())
		for _, marker := range []string{"unread@", "unreadfile"} {
			if strings.Contains(all, marker) {
				t.Errorf("%s: %s was published", note, marker)
			}
		}
		testenv.Contains(t, d.notes, note)
	}

	published := withLock(t, r3).publish()["qas.parquet"]
	file, err := parquet.OpenFile(strings.NewReader(published), int64(len(published)))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, fmt.Sprint(file.Schema().Columns()), "[video] [Question] [Options list element] [Answer_Index]")
}

func TestAnEscapedPathIsFound(t *testing.T) {
	line, _ := json.Marshal("see\n/home/ann/")
	err := secrets{}.check(release.Position{File: "a.json", Line: 3}, strings.ReplaceAll(string(line), "/", `\/`))
	testenv.Contains(t, fmt.Sprint(err), "a.json:3 has a local path")
	if err := (secrets{}).check(release.Position{}, "https://example.org/home/ann/ has a task-oriented-and-very-long-name"); err != nil {
		t.Error(err)
	}
}

func TestWithheldAnswersStayOutUntilTheAuthorRevealsThem(t *testing.T) {
	d := newDesk(t)
	d.opts.WithholdGold = []string{"test"}
	d.publish()
	d.opts.WithholdGold = []string{"train"}
	d.refused("withholds answers of test", "reveal-gold")
	d.opts.WithholdGold = nil
	d.refused("withholds answers of test")
	if err := os.Remove(filepath.Join(d.opts.Dir, cardName)); err != nil {
		t.Fatal(err)
	}
	d.refused("withholds answers of test")
	if text := testenv.ReadFile(t, filepath.Join(d.opts.Dir, "questions.jsonl")); strings.Count(text, `"answer"`) != 1 {
		t.Errorf("the folder now has %s", text)
	}
	if err := os.RemoveAll(d.opts.Dir); err != nil {
		t.Fatal(err)
	}
	d.refused("withholds answers of test")
	undo := d.edit("questions.csv", "q2,test,", "q2,dev,")
	undoRecipe := d.edit("recipe.yaml", "id: .split, ", "")
	build := d.opts.Build
	d.opts.Build = d.build(d.open(d.root))
	d.publish() // it has no test split
	undo()
	undoRecipe()
	d.opts.Build = build
	d.refused("withholds answers of test")
	d.opts.Dir = filepath.Join(d.opts.Dir, "v2")
	d.refused("withholds answers of test")
	d.opts.Dir = filepath.Dir(d.opts.Dir)
	d.opts.RevealGold = []string{"test"}
	testenv.Contains(t, d.publish()["questions.jsonl"], `"a phone"],"answer":1`)
	d.opts.RevealGold = nil
	d.publish()
}

func TestNamesAndNoticesThatTellAWithheldAnswerAreRefused(t *testing.T) {
	d := newDesk(t)
	d.opts.WithholdGold = []string{"test"}
	undo := d.edit("questions.csv", "q2,", "A_Phone_01,")
	d.refused("contain the withheld answer of A_Phone_01")
	undo()
	testenv.WriteFile(t, filepath.Join(d.root, "CHANGELOG.md"), "- q1's answer was wrong.\n- `q2` is now a phone.\n")
	d.refused("CHANGELOG.md:2 may reveal the withheld answer to item q2")
	for _, line := range []string{"Clip test now shows a phone.", `"What rings?" is a phone.`, "- q2: A -> B", "|q2|A|B|", "q2 is not A", "test: B",
		"- q1/Q2 now B", "_q2_ is new", "What\n  rings? See above.", "raw.mp4: the answer is off", "## test\n\nThe answer is new."} {
		testenv.WriteFile(t, filepath.Join(d.root, "CHANGELOG.md"), line)
		d.refused("CHANGELOG.md:1 may reveal the withheld answer to item q2")
	}
	testenv.WriteFile(t, filepath.Join(d.root, "CHANGELOG.md"), "- Corrected q1.\n")
	for _, text := range []string{"q2: A -> B", "Jo found that q2\nhas another answer."} {
		testenv.WriteFile(t, filepath.Join(d.root, "NOTICE"), text)
		d.refused("NOTICE:1 may reveal the withheld answer to item q2")
	}
	testenv.WriteFile(t, filepath.Join(d.root, "NOTICE"), "raw.mp4 is by Gold Coast Films, a record label.\n")
	testenv.Contains(t, d.publish()["NOTICE"], "Gold Coast Films")
}

func TestAnAnswerInThePromptOrInAnUnclearSplitIsRefused(t *testing.T) {
	d := newDesk(t)
	d.opts.WithholdGold = []string{"test"}
	undo := d.edit("recipe.yaml", "answer: .answer}\n",
		`answer: .answer, groups: '{kind: .answer}'}`+"\n"+`prompts: {plain: '"On \(.groups.kind): \(.question)"'}`+"\n")
	d.refused("a group that the prompt shows contains the withheld answer of q2")
	undo()
	for _, split := range []string{"", "Test"} {
		undo = d.edit("questions.csv", "q1,train,", "q3,"+split+",raw.mp4,2,3,What else?,a,b,a,\nq1,train,")
		undoRecipe := d.edit("recipe.yaml", "id: .split, ", "")
		d.opts.Build = d.build(d.open(d.root))
		d.refused("the split of q3 is blank, or is another spelling of a withheld split")
		undo()
		undoRecipe()
	}
}

func TestADatasetOfLabelsWithholdsThem(t *testing.T) {
	d := newDesk(t)
	testenv.WriteFile(t, filepath.Join(d.root, "recipe.yaml"), `name: desk
files: {main: {path: questions.csv}}
clip: {file: .video, start: .start, end: .end, id: .id, split: .split, labels: '{why}'}
`)
	d.opts.Build, d.opts.WithholdGold = d.build(d.open(d.root)), []string{"test"}
	if all := unpacked(t, d.publish()); strings.Contains(all, "lights up") || !strings.Contains(all, "pen rolls") {
		t.Error("the wrong labels were published")
	}
	d.opts.WithholdGold = nil
	d.refused("withholds answers of test")
}

func TestAPrivatePathIsFoundInAnyRowOfAParquetFile(t *testing.T) {
	type row struct {
		Notes []string `parquet:"notes,list"`
	}
	rows := make([]row, 200)
	rows[149].Notes = []string{"fine", "see /home/ann/notes.txt"}
	p := &publication{stage: &stage{dir: t.TempDir()}}
	releasetest.Parquet(t, p.path("rows.parquet"), rows)
	testenv.Contains(t, fmt.Sprint(p.checkPrivateParquet("rows.parquet")), "rows.parquet:150 has a local path")
}
