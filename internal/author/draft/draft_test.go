package draft

import (
	"bytes"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestPivotsScoresEachDirectedPair(t *testing.T) {
	tr := newTrial(t, "pivots", spoil("cast", func(_ drafttest.Call, good string) string {
		return strings.Replace(good, "]", `,"child  in\nred"]`, 1)
	}))
	tr.wantCount(tr.run(), "scores", 6, 0)
	calls := tr.wantCalls(map[string]int{"cast": 1, "scores": 6})
	if numbers := frameNumbers(t, calls[1].Images); !slices.Equal(numbers, []int{60, 100, 140, 180}) {
		t.Errorf("the model saw frames %v", numbers)
	}
	testenv.Contains(t, calls[1].Text, "At 4 s:", "[1 to 3 s] Mind the pot, {schema} and all.", "P (Power): from -2",
		"G: Gaze")
	clip := tr.drafts().Clips[0]
	last := clip.Pairs[5]
	if last.Subject != "child in red" || last.Target != "bearded man" || len(last.Scores) != 6 {
		t.Errorf("the last pair is %+v", last)
	}
	score := last.Scores["T"]
	want := label.Step{Model: "writer", Stage: "scores", Prompt: tr.Pipeline.stages["scores"].version}
	if p := score.Provenance; score.At == nil || len(score.Cues) != 2 || score.Rationale != "What shows T." ||
		p.Status != label.ModelLabelled || p.Step != want {
		t.Errorf("a score is %+v", score)
	}
}

func TestAClipOfOnePersonIsSetAside(t *testing.T) {
	tr := newTrial(t, "pivots", spoil("cast", func(drafttest.Call, string) string { return `{"people":["a man"]}` }))
	tr.MaxSide = 80
	if s := tr.run(); s.SetAside != 1 || !strings.Contains(s.Stage("cast").FirstDropped, "fewer than two") {
		t.Errorf("got %+v", s.Stage("cast"))
	}
	sent := tr.wantCalls(map[string]int{"cast": 1})[0].Images[0]
	if size, _, err := image.DecodeConfig(bytes.NewReader(sent)); err != nil || size.Width != 80 || size.Height != 45 {
		t.Errorf("an image is %+v: %v", size, err)
	}
}

func TestAChangeRedoesItsStageAndThoseAfterIt(t *testing.T) {
	tr := newTrial(t, "chains", drafttest.Good)
	tr.run()
	tr.wantCalls(map[string]int{"chains": 1, "correct": 1, "questions": 14, "verify": 2})
	first, original := testenv.ReadFile(t, tr.Out), tr.Pipeline
	tr.run()
	tr.wantCalls(nil)
	tr.reword("Check each against the video.", "Check each with care.")
	tr.run()
	tr.wantCalls(map[string]int{"verify": 2})
	tr.reword("Check each chain against", "Hold each chain to")
	tr.run()
	tr.wantCalls(map[string]int{"correct": 1, "questions": 14, "verify": 2})
	tr.Reviewer = Model{"judge", tr.Drafter.Client}
	tr.run()
	tr.wantCalls(map[string]int{"verify": 2})
	tr.Pipeline, tr.Reviewer = original, Model{}
	tr.run()
	if tr.wantCalls(nil); testenv.ReadFile(t, tr.Out) != first {
		t.Error("the first prompts do not give the first drafts again")
	}
}

func TestAFailedRunResumesAtItsStage(t *testing.T) {
	tr := newTrial(t, "chains", func(c drafttest.Call) drafttest.Response {
		if c.Stage == "verify" {
			return drafttest.Response{Status: http.StatusServiceUnavailable, Text: "busy"}
		}
		return drafttest.Good(c)
	})
	if s := tr.run(); s.Failed != 1 || s.SetAside != 0 {
		t.Errorf("got %+v", s)
	}
	if _, err := os.Stat(tr.Out); err == nil {
		t.Error("questions that were never verified are among the drafts")
	}
	// A killed run can leave half a line.
	testenv.WriteFile(t, JournalPath(tr.Out), testenv.ReadFile(t, JournalPath(tr.Out))+`{"key":"12`)
	tr.serve(drafttest.Good)
	tr.wantCount(tr.run(), "verify", 14, 0)
	tr.wantCalls(map[string]int{"verify": 2})
}

func TestLimitAndDryRun(t *testing.T) {
	tr := newTrial(t, "pivots", drafttest.Good)
	tr.build, tr.DryRun = drafttest.Crowd(t, tr.build, 5), true
	var said strings.Builder
	if err := tr.run().Print(&said); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, said.String(), "Stage cast, clip clip0000:", "At 4 s:\n[image]\n",
		"Stage cast would send 5 requests.")
	if left, _ := os.ReadDir(filepath.Dir(tr.Out)); len(left) > 0 || len(tr.endpoint.Take()) > 0 {
		t.Errorf("a dry run asked, or left %v", left)
	}
	tr.DryRun = false
	for _, step := range []struct{ limit, asked, drafted int }{{2, 2, 2}, {0, 3, 5}, {1, 0, 5}} {
		tr.Limit = step.limit
		if s := tr.run(); s.Stage("cast").Requests != step.asked || len(tr.drafts().Clips) != step.drafted {
			t.Errorf("%+v: got %+v", step, s)
		}
	}
	tr.DryRun = true
	if s := tr.run(); s.Drafted != 5 {
		t.Errorf("a dry run with a limit finds %d of 5 clips finished", s.Drafted)
	}
	tr.reword("Judge how", "Weigh how")
	if s := tr.run(); s.Stage("scores").Due != 2 {
		t.Errorf("with a limit, %+v are due", s.Stage("scores"))
	}
	tr.Limit = 0
	if s := tr.run(); s.Stage("cast").Due != 0 || s.Stage("scores").Due != 10 {
		t.Errorf("after a change, %+v and %+v are due", s.Stage("cast"), s.Stage("scores"))
	}
}

func TestNoOtherFileIsOverwritten(t *testing.T) {
	tr := newTrial(t, "pivots", drafttest.Good)
	refused := func(want string) {
		t.Helper()
		before := testenv.ReadFile(t, tr.Out)
		if _, err := Run(t.Context(), tr.build, tr.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if testenv.ReadFile(t, tr.Out) != before {
			t.Errorf("%s: the file was changed", want)
		}
	}
	tr.run()
	tr.serve(func(drafttest.Call) drafttest.Response {
		return drafttest.Response{Status: http.StatusUnauthorized, Text: "wrong key"}
	})
	tr.Drafter.Name = "another"
	refused("wrong key")
	tr.load("chains")
	refused("holds drafts of the pipeline pivots")
	tr.Out = testenv.WriteFile(t, tr.Out+"2", "my notes")
	refused("is no file of drafts that benchcut wrote")
}

func TestABadPipelineIsRefusedBeforeAnyCall(t *testing.T) {
	builtIn, err := Load("pivots")
	if err != nil {
		t.Fatal(err)
	}
	for _, bad := range [][3]string{
		{"pipeline: pivots", "pipeline: pivot", "expected one of [pivots chains motivations]"},
		{"stages:", "stagez:", `own.yaml:7: unknown key "stagez"`},
		{"  scores:\n    prompt", "  score:\n    prompt", "stage scores: it needs a prompt"},
		{"{transcript}", "{subtitles}", "stage cast: the prompt has {subtitles}, expected one of {frames}"},
		{`"{subject}"`, "them", "has no {subject}"},
		{`"{scale}"`, `"{range}"`, "the schema has {range}"},
		{"maxItems: 3", "maxItems: three", "not a usable schema"},
		{"#/$defs/rating", "https://example.org/rating.json", "nothing is read from the network"},
		{"# rubric: rubric.json", "rubric: rubric.json", "rubric.json: cannot be read"},
	} {
		path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "own.yaml"),
			strings.Replace(builtIn.Text, bad[0], bad[1], 1))
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%s: got %v, want %s", bad[1], err, bad[2])
		}
	}
	windows := "\ufeff" + strings.ReplaceAll(builtIn.Text, "\n", "\r\n")
	saved, err := Load(testenv.WriteFile(t, filepath.Join(t.TempDir(), "own.yaml"), windows))
	if err != nil || saved.stages["scores"].lineage != builtIn.stages["scores"].lineage {
		t.Errorf("as Windows saves it, the pipeline is another: %v", err)
	}
}
