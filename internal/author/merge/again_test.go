package merge_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const scores = "bench/data/task1_scoring.jsonl"

// enterStudy works in a copy of testdata/released, with the footage that its files name.
func enterStudy(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "released"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, name := range []string{"first.mp4", "second.mp4", "third.mp4", "third.en.vtt"} {
		testenv.WriteFile(t, name, "the content of "+name)
	}
}

// enterOldRelease also has the release of testdata/released as bench, with footage of every clip.
func enterOldRelease(t *testing.T) {
	enterStudy(t)
	must(t, os.Rename("release", "bench"))
	for _, name := range []string{"first.mp4", "second.mp4", "third.mp4", "third.en.vtt"} {
		must(t, os.Link(name, "bench/"+name))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mergeInto(t *testing.T, out string, files ...string) (*merge.Result, error) {
	t.Helper()
	in, err := merge.Read(files)
	must(t, err)
	return in.Write(t.Context(), merge.Options{Out: out, Rule: merge.Majority})
}

func mustMerge(t *testing.T, files ...string) *merge.Result {
	t.Helper()
	result, err := mergeInto(t, "bench", files...)
	must(t, err)
	return result
}

// contents has the files of a folder, but for the records of what was written.
func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != output.LedgerName {
			all[name] = testenv.ReadFile(t, filepath.Join(dir, name))
		}
		return err
	}))
	return all
}

var everyone = []string{"r1.jsonl", "r2.jsonl", "a1.jsonl"}

func TestMergingAgainGivesWhatMergingAnewDoes(t *testing.T) {
	enterStudy(t)
	mustMerge(t, "r1.jsonl")
	if contents(t, "bench")["third.en.vtt"] == "" {
		t.Fatal("the first release lacks the clip that is to be rejected")
	}
	mustMerge(t, everyone...)
	_, err := mergeInto(t, "anew", everyone...)
	must(t, err)
	if again := contents(t, "bench"); !maps.Equal(again, contents(t, "anew")) || again["third.mp4"] != "" {
		t.Errorf("the release has %v", again)
	}
	testenv.Contains(t, testenv.ReadFile(t, "third.mp4"), "third")
}

func TestMergingAgainLosesNothing(t *testing.T) {
	for want, change := range map[string]func(*testing.T){
		"task1_scoring.jsonl has been changed": func(t *testing.T) {
			testenv.WriteFile(t, scores, strings.Replace(testenv.ReadFile(t, scores), "Invented", "Corrected", 1))
		},
		"labelling.json has been changed": func(t *testing.T) { testenv.WriteFile(t, "bench/labelling.json", "mine") },
		"third.mp4 may be the only copy":  func(t *testing.T) { must(t, os.Remove("third.mp4")) },
		"third.en.vtt has been changed": func(t *testing.T) {
			must(t, os.Remove("bench/third.en.vtt"))
			testenv.WriteFile(t, "bench/third.en.vtt", "corrected")
		},
	} {
		t.Run(want, func(t *testing.T) {
			enterStudy(t)
			mustMerge(t, "r1.jsonl")
			change(t)
			before := contents(t, "bench")
			_, err := mergeInto(t, "bench", everyone...)
			if err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(before, contents(t, "bench")) {
				t.Errorf("got %v, want %q and the folder as it was", err, want)
			}
		})
	}
}

func TestFootageThatHasMovedStaysWithItsClip(t *testing.T) {
	enterStudy(t)
	mustMerge(t, "r1.jsonl")
	must(t, os.Rename("third.mp4", "moved.mp4"))
	testenv.WriteFile(t, "bench/LICENSE", "mine")
	before := contents(t, "bench")
	if r := mustMerge(t, "r1.jsonl"); !maps.Equal(before, contents(t, "bench")) || len(r.Notes) > 0 {
		t.Errorf("the release has changed, with the notes %q", r.Notes)
	}
}

func TestAReleaseWithNoRecordIsMergedAgain(t *testing.T) {
	enterOldRelease(t)
	edited := strings.Replace(testenv.ReadFile(t, scores), "Invented", "Corrected", 1)
	testenv.WriteFile(t, scores, edited)
	r := mustMerge(t, everyone...)
	testenv.Contains(t, strings.Join(r.Notes, "\n"), "task1_scoring.jsonl.bak")
	_, err := mergeInto(t, "anew", everyone...)
	must(t, err)
	got := contents(t, "bench")
	if got["data/task1_scoring.jsonl.bak"] != edited {
		t.Error("the edit is lost")
	}
	delete(got, "data/task1_scoring.jsonl.bak")
	delete(got, "labelling.json.bak")
	if !maps.Equal(got, contents(t, "anew")) {
		t.Errorf("the release has %v", got)
	}
}

func TestRejectingEveryClipRemovesTheRelease(t *testing.T) {
	for name, enter := range map[string]func(*testing.T){
		"recorded":   func(t *testing.T) { enterStudy(t); mustMerge(t, "r1.jsonl") },
		"unrecorded": enterOldRelease,
	} {
		t.Run(name, func(t *testing.T) {
			enter(t)
			text := testenv.ReadFile(t, "r1.jsonl")
			for _, id := range []string{"first", "second", "third"} {
				text += `{"clip":"` + id + `","answers":{"clip":{"rejected":true,"reason":"no consent"}}}` + "\n"
			}
			derived := testenv.WriteFile(t, "bench/data/task2_keyframe.jsonl", "{}\n")
			r := mustMerge(t, testenv.WriteFile(t, "none.jsonl", text))
			must(t, os.Remove(derived))
			testenv.Contains(t, printed(t, r), "the earlier release in bench is removed", "task2_keyframe.jsonl was made from")
			for name := range contents(t, "bench") {
				if name != merge.SummaryFile && !strings.HasSuffix(name, ".bak") || strings.Contains(name, ".mp4") {
					t.Errorf("%s is left", name)
				}
			}
			if !mustMerge(t, "r1.jsonl").Written {
				t.Error("the folder takes no later release")
			}
		})
	}
}

func TestAnAddressIsNoFolder(t *testing.T) {
	enterStudy(t)
	if _, err := mergeInto(t, "s3://bucket/bench", "r1.jsonl"); err == nil || !strings.Contains(err.Error(), "is an address") {
		t.Errorf("got %v", err)
	}
}

func TestAVideoThatAKeptClipNeedsStays(t *testing.T) {
	enterStudy(t)
	for _, name := range everyone {
		testenv.WriteFile(t, name, strings.ReplaceAll(testenv.ReadFile(t, name), "third.mp4", "first.mp4"))
	}
	mustMerge(t, "r1.jsonl")
	testenv.Contains(t, printed(t, mustMerge(t, everyone...)), `clip "third" is rejected, but other clips need its video`)
	testenv.Contains(t, testenv.ReadFile(t, "bench/first.mp4"), "first")
}
