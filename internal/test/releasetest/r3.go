package releasetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// An FDTRow is a row of R3-FDT's qas.parquet.
type FDTRow struct {
	QID      int64    `parquet:"QID"`
	Video    string   `parquet:"video"`
	Question string   `parquet:"Question"`
	Options  []string `parquet:"Options,list"`
	Answer   int64    `parquet:"Answer_Index"`
}

// Parquet writes rows, and the file's folder.
func Parquet[T any](t testing.TB, path string, rows []T) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := parquet.WriteFile(path, rows, parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
}

// The videos of FDT, and their durations.
const (
	Heist = "_heist-0001" // 2 s
	Diner = "-diner_0002" // 1.5 s
)

// FDT writes R3-FDT with four questions, whose answers are A, C, E and B.
func FDT(t testing.TB) string {
	t.Helper()
	dir := Write(t, map[string]string{"videos_and_durations.csv": "videoid,duration\n" + Heist + ",2\n" + Diner + ",1.5\nunasked0003,9\n"})
	options := []string{"Fear", "Pride", "Guilt", "Relief", "Envy"}
	Parquet(t, filepath.Join(dir, "qas.parquet"), []FDTRow{
		{1, "videos/" + Heist + ".mp4", "Why does she run?", options, 0},
		{2, "videos/" + Heist + ".mp4", "Why does he stay?", options, 2},
		{3, Diner + ".mkv", "Why does she tip?", options, 4},
		{4, Diner + ".mkv", "Why does he frown?", options, 1},
	})
	return dir
}

// DX writes ten questions on two local videos, as the authors' scripts read them, with chains:
//
//	chain  subchain  questions
//	gift   s1        1 (the event), 2 (the belief), 4
//	gift   s2        2 (the belief), 3 (the emotion), 5
//	door   s1        6, 7, 8
//	rain   s1        9, 10
//
// Question n has the text "Question n?", and the answers run A, B, C, D, E, A and so on.
func DX(t testing.TB) string {
	t.Helper()
	const options = `['A. Fear', 'B. Pride', "C. It's guilt", 'D. Relief', 'E. Envy']`
	table := "QID\tvideo\tquestion\tcandidates\tanswer\tsubtitle_path\n"
	for i, id := range []string{"1", "2", "3", "4", "5", "6", "7", "8", "9", "10"} {
		video := []string{"birthday", "porch"}[i/5]
		table += id + "\t" + video + "\tQuestion " + id + "?\t" + options + "\t" + "ABCDE"[i%5:i%5+1] + "\tsubtitle/" + video + ".pkl\n"
	}
	node := func(id, kind string, questions ...int) Object {
		return Object{"id": id, "kind": kind, "questions": append([]int{}, questions...)}
	}
	return Write(t, map[string]string{
		"R3-Bench-DX.tsv": table,
		"chains.jsonl": Lines(t,
			Object{
				"id": "gift", "video": "birthday",
				"nodes": []Object{node("box", "event", 1), node("forgot", "belief", 2), node("hurt", "emotion", 3)},
				"subchains": []Object{
					{"id": "s1", "causes": []string{"box"}, "result": "forgot", "why": []int{4}},
					{"id": "s2", "causes": []string{"forgot"}, "result": "hurt", "how": []int{5}},
				},
			},
			Object{
				"id": "door", "nodes": []Object{node("knock", "event", 6), node("hide", "intent", 7)},
				"subchains": []Object{{"id": "s1", "causes": []string{"knock"}, "result": "hide", "why": []int{8}}},
			},
			Object{
				"id": "rain", "nodes": []Object{node("wet", "event"), node("tea", "desire", 9)},
				"subchains": []Object{{"id": "s1", "causes": []string{"wet"}, "result": "tea", "how": []int{10}}},
			}),
	})
}
