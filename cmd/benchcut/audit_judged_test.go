package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestAuditCountsTheVerdictsOfARecipesJudge(t *testing.T) {
	t.Parallel()
	root := releasetest.EveryType(t)
	var replies string
	for n := range 6 {
		replies += fmt.Sprintf(`{"custom_id": "task-judged/no_transcript+no-video/q%d", "reply": "insects"}`+"\n", n)
	}
	file := importAs(t, "m", root, testenv.WriteFile(t, filepath.Join(t.TempDir(), "replies.jsonl"), replies))
	judge := modeltest.Answering(t, func(m standin.Message) string {
		if strings.Contains(m.Text, "ants") || strings.Contains(m.Text, "bees") {
			return "Verdict: yes\nScore: 4"
		}
		return "Verdict: no\nScore: 1"
	})
	runBenchcut(t, 0, "score", file, "--judge", "j", "--judge-base-url", judge.URL)
	audited := func() string {
		for _, c := range decodeJSON[struct {
			Checks []struct {
				Name, Message string
				Score         float64
			}
		}](t, runBenchcut(t, 0, "audit", root, "--json", "--predictions", file).stdout).Checks {
			if c.Name == "audio-only" { // the benchmark sends sound
				return fmt.Sprintf("%.1f %s", c.Score, c.Message)
			}
		}
		return ""
	}
	testenv.Contains(t, audited(), "33.3 ", "judged by the model j")

	recipe := filepath.Join(root, "benchcut-recipe.yaml")
	testenv.WriteFile(t, recipe, strings.Replace(testenv.ReadFile(t, recipe), "      scale: [0, 5]\n",
		"      scale: [0, 5]\n    metrics: {points: {score: judge_score}}\n", 1))
	testenv.Contains(t, audited(), "40.0 ", "as a percentage of its scale", "never flagged")
}
