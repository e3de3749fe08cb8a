package benchcut_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/release"
)

// quiz is a benchmark of the program's own. Each line of its file is a YouTube id, a question and
// "yes" or "no".
type quiz struct{ items []release.Item }

func (q quiz) Tasks() []release.Task {
	return []release.Task{{
		Name: "quiz", Title: "Yes or no", Settings: []string{"plain"},
		Answer:  release.Answer{Kind: release.Letters, Min: 1, Max: 1},
		Metrics: []release.Metric{{Key: "accuracy", Credit: release.Exact, Pool: release.Mean}},
	}}
}

func (q quiz) Items() iter.Seq[release.Item] { return slices.Values(q.items) }

func (q quiz) Check() []release.Finding { return nil }

func (q quiz) Prompts(_, _ string, items []release.Item) (prompts []release.Prompt, err error) {
	for _, item := range items {
		text := fmt.Sprintf("%s Answer A for %s or B for %s.", item.Question, item.Options[0].Text, item.Options[1].Text)
		prompts = append(prompts, release.Prompt{
			ID: item.ID, ClipID: item.ClipID, Items: []release.Item{item},
			Parts: []release.Part{{Kind: release.Context}, {Kind: release.Text, Text: text}},
		})
	}
	return prompts, nil
}

const quizFile = "quiz.txt"

func readQuiz(dir string, _ release.Options) (*release.Release, error) {
	path := filepath.Join(dir, quizFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rel := &release.Release{Kind: "quiz", Title: "Quiz", Root: dir, Files: []release.File{{Name: quizFile, Path: path}}}
	var q quiz
	for n, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		pos, cells := release.Position{File: quizFile, Line: n + 1}, strings.Split(line, "|")
		if len(cells) != 3 {
			rel.Findings = append(rel.Findings, pos.Errorf("bad-line", "", "expected an id, a question and an answer"))
			continue
		}
		id := fmt.Sprintf("q%04d", n+1) // clips must be sorted by id
		rel.Clips = append(rel.Clips, release.Clip{ID: id, YouTubeID: cells[0], End: 10 * time.Second, Pos: pos})
		q.items = append(q.items, release.Item{
			ID: id, Task: "quiz", ClipID: id, Question: cells[1], Pos: pos,
			Options: []release.Option{{Text: "yes"}, {Text: "no"}},
			Gold:    map[string][]string{"yes": {"A"}, "no": {"B"}}[cells[2]],
		})
	}
	rel.Benchmark = q
	return rel, nil
}

func ExampleRegister() {
	err := benchcut.Register(release.Adapter{Kind: "quiz", Read: readQuiz, Detect: func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, quizFile))
		return err == nil
	}})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	rel, err := benchcut.Open(ctx, "testdata/quiz", release.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := benchcut.Validate(ctx, rel)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rel.Title, "has", report.Items, "items")
	for _, finding := range report.Findings {
		fmt.Println(finding)
	}
	// Output:
	// Quiz has 2 items
	// quiz.txt:3: expected an id, a question and an answer
}
