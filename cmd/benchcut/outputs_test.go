package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// spares runs a command that must fail, and leave a file as it is.
func (l *lab) spares(name, line, why string) {
	l.Helper()
	was := l.read(name)
	if testenv.Contains(l, l.do(1, 0, line), why, "left as it is"); l.read(name) != was {
		l.Errorf("%s changed %s", line, name)
	}
}

func TestNoCommandReplacesAnothersFile(t *testing.T) {
	l := newLab(t, 6)
	l.study("{frames: 2, offline: true}", "{task: qa}", "a", "b")
	l.do(0, 12, runStudy)
	paid, _ := fs.Glob(os.DirFS(l.dir), "out/predictions/*.jsonl")
	l.spares(paid[0], "report -o out/predictions/*.jsonl", "is not a report")
	l.spares(paid[0], "audit release --predictions "+paid[0]+" --subset "+paid[0], "is not a subset")
	l.spares(questions, "audit release --subset "+questions, "is not a subset")
	l.spares(questions, "audit release --page "+questions, "is not an audit page")
	l.write("own.jsonl.failures", "mine\n")
	l.spares("own.jsonl.failures", "eval out --model m --base-url URL -o own.jsonl", "is not a list of failures")
	l.spares("release/v1.mp4", "cut release/v0.mp4 --start 0 --end 1 -o release/v1.mp4", "is not a clip")
}

func TestNoCommandReplacesAnEditedFile(t *testing.T) {
	l := newLab(t, 6)
	l.do(0, 6, runStudy)
	l.write("replies.jsonl", `{"item_id":"q0","reply":"A"}`+"\n")
	for _, c := range []struct{ line, file string }{
		{"report out/predictions/*.jsonl -o table.tex", "table.tex"},
		{"audit release --subset hard.jsonl", "hard.jsonl"},
		{"audit release --page audit.html", "audit.html"},
		{"review out", "out/review.html"},
		{"cut release/v0.mp4 --start 0 --end 1 -o clip.mp4", "clip.mp4"},
		{"frames release/v0.mp4 --at 1 -o stills", "stills/001000.jpg"},
		{"pack out --format openai --model m -o batch", "batch/gold.jsonl"},
		{"pack out --format inspect -o inspect", "inspect/benchcut_scoring.py"},
		{"import replies.jsonl --release release --model own -o own.jsonl", "own.jsonl"},
		{runStudy, "out/report/report.md"},
	} {
		l.do(0, 0, c.line)
		l.do(0, 0, c.line)
		l.write(c.file, l.read(c.file)+"\n")
		l.spares(c.file, c.line, "has been changed")
		if err := os.Remove(l.path(c.file)); err != nil {
			t.Fatal(err)
		}
		l.do(0, 0, c.line)
	}
}

func TestABuildKeepsWhatItMustMakeAgain(t *testing.T) {
	l := newLab(t, 3)
	l.write("release/v1.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello.\n")
	l.write("out/videos/v0.mp4", "my own video")
	l.do(0, 0, buildLab)
	l.edit(questions, "Question 0?", "Question zero?")
	l.film(2, 5)
	l.lacks(l.do(0, 0, buildLab), "Kept")

	l.edit("out/transcripts/v1.txt", "Hello", "Hullo")
	l.edit("out/release/questions.csv", "Question 1?", "Corrected in the copy?")
	testenv.Contains(t, l.do(0, 0, buildLab), "Kept the earlier v1.txt", "Kept the earlier questions.csv")
	testenv.Contains(t, l.read("out/.benchcut/kept/videos/v0.mp4.bak"), "my own video")
	testenv.Contains(t, l.read("out/.benchcut/kept/transcripts/v1.txt.bak"), "Hullo")
	testenv.Contains(t, l.read("out/.benchcut/kept/release/questions.csv.bak"), "Corrected in the copy?")
	l.do(0, 0, "verify out")
}

func TestTwoStudiesOfOneBuildKeepTheirReports(t *testing.T) {
	l := newLab(t, 3)
	l.write("blind.yaml", strings.Replace(l.read("study.yaml"), "{task: qa}", "{no-video: true}", 1))
	l.do(0, 3, runStudy)
	first := l.read("out/report/report.md")
	testenv.Contains(t, l.do(0, 3, "run blind.yaml"), "report/blind.md")
	testenv.Contains(t, l.do(0, 0, "run blind.yaml"), "report/blind.md")
	if testenv.Contains(t, l.read("out/report/blind.md"), "no-video"); l.read("out/report/report.md") != first {
		t.Error("the first study's report was replaced")
	}
	if err := os.Rename(l.path("study.yaml"), l.path("renamed.yaml")); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, l.do(0, 0, "run renamed.yaml"), "report/report.md")
	testenv.Contains(t, l.do(0, 0, "run blind.yaml"), "report/blind.md")
}

func TestAnAddressIsNoOutput(t *testing.T) {
	l := newLab(t, 3)
	l.do(0, 3, runStudy)
	l.edit("study.yaml", "out: out", "out: s3://bucket/out")
	for _, line := range []string{
		"build release -o", "pack out --format parquet -o", "eval out --model m --base-url URL -o",
		"report out/predictions/*.jsonl -o", "audit release --subset", "audit release --page", "demo",
		"cut release/v0.mp4 --start 0 --end 1 -o", "frames release/v0.mp4 --at 1 -o",
	} {
		testenv.Contains(t, l.do(2, 0, line+" s3://bucket/x"), "only to local paths")
	}
	testenv.Contains(t, l.do(1, 0, runStudy), "study.yaml:2", "only to local paths")
	if _, err := os.Stat(l.path("s3:")); err == nil {
		t.Error("a folder s3: was made")
	}
}

func TestACredentialAmongTheParamsIsInNoFile(t *testing.T) {
	const secret = "very-secret-0123"
	l := newLab(t, 3)
	l.edit("study.yaml", "{model: m,", "{model: m, param: {api_key: "+secret+", eos_token: stop},")
	printed := l.do(0, 3, runStudy)
	evaluate := "eval out --model m --base-url URL -o own.jsonl --param extra_headers={\"X-Api-Key\":\"" + secret + "\"}"
	printed += l.do(0, 3, evaluate) + l.do(0, 0, "score own.jsonl --json")
	printed += l.do(2, 0, "pack out --format openai --model m -o batch --param api_key="+secret)
	for _, call := range l.model.Calls() {
		testenv.Contains(t, call.Body, secret)
	}
	testenv.Contains(t, l.read("out/report/report.md"), "eos_token")

	// Earlier releases stored the credential, and took it for part of the run's name.
	paid, _ := fs.Glob(os.DirFS(l.dir), "out/predictions/*.jsonl")
	l.edit(paid[0], `"sampling":{`, `"sampling":{"api_key":"`+secret+`",`)
	if err := os.Rename(l.path(paid[0]), l.path(paid[0][:len(paid[0])-len("123456.jsonl")]+"123456.jsonl")); err != nil {
		t.Fatal(err)
	}
	printed += l.do(0, 0, "report out/predictions/*.jsonl -o old.html") + l.do(0, 0, runStudy)
	l.write("out/report/report.md.bak", "api_key="+secret)
	testenv.Contains(t, l.do(0, 0, runStudy), "report.md.bak contains a credential")
	l.write("out/report/report.md.bak", "")
	l.lacks(printed+l.do(2, 0, evaluate+" --param api_key:"+secret), secret)
	err := filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "study.yaml" && strings.Contains(testenv.ReadFile(t, path), secret) {
			t.Errorf("%s has the credential", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPublishSaysThatAMergeLeftNoClip(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "labelling.json"), `{"clips": 0, "clips_rejected": 2}`)
	got := runBenchcut(t, exitFailed, "publish", dir, "--build", dir, "-o", filepath.Join(dir, "upload"))
	testenv.Contains(t, got.stderr, "the last merge left no clip")
}
