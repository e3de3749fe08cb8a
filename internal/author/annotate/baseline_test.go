package annotate_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	scoring "github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const onlyItem = label.Key("item/1")

func baseline(t *testing.T, p annotate.Person, opts request.Options) (annotatetest.Client, func()) {
	t.Helper()
	session, err := annotate.Baseline(p, opts)
	testenv.OK(t, err)
	return annotatetest.ServeUntilStopped(t, session)
}

func TestBaselineOfEveryAnswerType(t *testing.T) {
	build := modeltest.AnswerTypes(t)
	for name, test := range map[string]func(*testing.T, *manifest.Build){
		"answers score": testAnswersScore, "bad answers": testBadAnswers, "half an answer": testHalfAnAnswer,
		"what is shown": testWhatIsShown, "no evidence": testNoEvidence,
	} {
		t.Run(name, func(t *testing.T) { test(t, build) })
	}
}

func testAnswersScore(t *testing.T, build *manifest.Build) {
	for _, c := range []struct {
		task    string
		replies []string // one for each item, with | between its parts
		figure  string
	}{
		{"span", []string{"2.25-6.25", "2.25-4.25", "7-8", "7-8"}, "miou 37.50"},
		{"spans", []string{"6-8|1-3", "1-3", "4-5", "4-5"}, "map 37.50"},
		{"grounded", []string{"B|3-4", "A|3-4", "B|7-8", "B|2-6"}, "acc_gqa 50.00"},
		{"labelled", []string{"B", "B", "B", "A"}, "both 50.00"},
		{"choices", []string{"A|C", "A", "B", "A|C"}, "accuracy 50.00"},
		{"yes_no", []string{"yes", "no", "yes", "yes"}, "accuracy 75.00"},
		{"caption", []string{"A cook stirs the soup.", "x", "x", "x"}, "rouge_l 25.00"},
		{"mixed", []string{"12.5", "-3", "B", "A"}, "overall 62.50"},
	} {
		dee := person(t, build, "dee")
		page, stop := baseline(t, dee, request.Options{Task: c.task})
		page.AnswerAll(func(view annotate.View) label.Sheet {
			return label.Sheet{onlyItem: {Reply: strings.Split(c.replies[view.Number-1], "|")}}
		})
		stop()
		page, _ = baseline(t, dee, request.Options{Task: c.task})
		if view := page.View("1"); view.Status.Done != 4 || strings.Join(view.Answers[onlyItem].Reply, "|") != c.replies[0] {
			t.Errorf("%s: a new session has %+v and %+v", c.task, view.Answers, view.Status)
		}
		for _, reparse := range []bool{false, true} {
			result, err := scoring.Files(t.Context(), []string{dee.Out}, scoring.Options{Reparse: reparse})
			testenv.OK(t, err)
			var figures []string
			for _, f := range result.Reports[0].Figures {
				figures = append(figures, fmt.Sprintf("%s %.2f", f.Key, *f.Value))
			}
			if !slices.Contains(figures, c.figure) {
				t.Errorf("%s, reparse %t: the figures are %v, want %s", c.task, reparse, figures, c.figure)
			}
		}
	}
}

func testBadAnswers(t *testing.T, build *manifest.Build) {
	for _, c := range []struct{ task, good, bad, why string }{
		{"span", "1-2", "soon", "spans in seconds"},
		{"span", "1-2", "5-3", "ends after it starts"},
		{"span", "1-2", "1-2|3-4", "no more than 1"},
		{"grounded", "A|1-2", "C|1-2", "an option's letter"},
		{"yes_no", "no", "maybe", "one of yes, no"},
		{"mixed", "3", "NaN", "a number"},
		{"labelled", "A", "C", "one of A, B"},
	} {
		dee := person(t, build, "dee")
		page, _ := baseline(t, dee, request.Options{Task: c.task})
		view, good := page.View("1"), label.Answer{Reply: strings.Split(c.good, "|")}
		page.Save(view.ID, label.Sheet{onlyItem: good})
		stored := testenv.ReadFile(t, dee.Out)
		status, said := page.Do(page.Request("api/save", annotate.Save{
			Clip: view.ID, Basis: view.Basis, Was: map[label.Key]*label.Answer{onlyItem: &good},
			Answers: map[label.Key]*label.Answer{onlyItem: {Reply: strings.Split(c.bad, "|")}},
		}))
		if status != http.StatusBadRequest || !strings.Contains(said, c.why) || testenv.ReadFile(t, dee.Out) != stored {
			t.Errorf("%s: %q gets %d, %s", c.task, c.bad, status, said)
		}
	}
}

func testHalfAnAnswer(t *testing.T, build *manifest.Build) {
	page, _ := baseline(t, person(t, build, "dee"), request.Options{Task: "grounded"})
	for reply, want := range map[string]string{"B": "give the span that shows it", "1-2": "choose an option"} {
		status := page.Save(page.View("1").ID, label.Sheet{onlyItem: {Reply: []string{reply}}})
		if status.Finished || status.Faults[onlyItem] != want {
			t.Errorf("%s: the status is %+v", reply, status)
		}
	}
}

func testWhatIsShown(t *testing.T, build *manifest.Build) {
	const (
		system = "<system>Watch <b>closely</b>."
		frames = "<text>[1.667 s]<image at 1.667><text>[5 s]<image at 5><text>[8.333 s]<image at 8.333>"
	)
	for want, opts := range map[string]request.Options{
		system + "<text>Mind the saffron.\n" + frames[len("<text>"):] + "<sound><text>What": {},
		system + frames + "<text>Subtitles:\nMind the saffron.\nWhat":                       {Setting: "subtitles_after", NoAudio: true},
		system + "<image><image><image><sound><text>What":                                   {NoTimestamps: true, NoTranscript: true},
		system + "<sound><text>What":                                                        {NoVideo: true, NoTranscript: true},
	} {
		opts.Task = "span"
		page, _ := baseline(t, person(t, build, "dee"), opts)
		var got string
		for _, part := range page.View("1").Parts {
			if got += "<" + part.Kind; part.At != nil {
				got += fmt.Sprint(" at ", *part.At)
			}
			if got += ">" + part.Text; part.Path == "" {
				continue
			}
			if status, _ := page.Do(page.Request(part.Path, nil)); status != http.StatusOK {
				t.Errorf("%s: status %d", part.Path, status)
			}
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("the page shows\n%q, want\n%q", got, want)
		}
	}
}

func testNoEvidence(t *testing.T, build *manifest.Build) {
	for _, task := range []string{"span", "grounded", "labelled"} {
		page, _ := baseline(t, person(t, build, "dee"), request.Options{Task: task, WithVideo: true, NoTranscript: task == "span"})
		view := page.View("1")
		sent, _ := json.Marshal(view)
		for _, secret := range []string{"2.25", "6.25", "gold", "stills", "saffron"} {
			if strings.Contains(string(sent), secret) {
				t.Errorf("%s: the page got %q in %s", task, secret, sent)
			}
		}
		if hasPlayer := view.Media != nil; hasPlayer != (task != "labelled") {
			t.Errorf("%s: the player is %+v", task, view.Media)
		}
	}
}
