package annotate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

const power = label.Key("score/1/2/P")

func score(value int) label.Answer { return label.Score{Value: &value}.Answer() }

func acceptAll(view annotate.View) label.Sheet { return view.Offered }

// buildClips builds the clips "first" and "second", of 3 s each.
func buildClips(t *testing.T) *manifest.Build {
	dir := t.TempDir()
	testenv.Video{Seconds: 6, Rate: "10"}.Make(t, filepath.Join(dir, "take.mp4"))
	testenv.WriteFile(t, filepath.Join(dir, "take.en.vtt"),
		"WEBVTT\n\n00:00.200 --> 00:01.400\nMind the saffron.\n\n00:01.500 --> 00:02.800\nIs it meant to smoke, chef?\n")
	list := "video_id,file,start_sec,end_sec\nfirst,take.mp4,0,3\nsecond,take.mp4,3,6\n"
	return annotatetest.Build(t, testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), list), benchcut.BuildOptions{Frames: 2})
}

func person(t *testing.T, build *manifest.Build, name string) annotate.Person {
	return annotate.Person{Build: build, Name: name, Out: filepath.Join(t.TempDir(), name+".jsonl")}
}

func rate(t *testing.T, p annotate.Person, opts annotate.RateOptions) (annotatetest.Client, *annotate.Session) {
	t.Helper()
	session, err := annotate.Rate(p, opts)
	if err != nil {
		t.Fatal(err)
	}
	return annotatetest.Serve(t, session), session
}

// mergeFiles gives the folder of a release that has no findings.
func mergeFiles(t *testing.T, files ...string) (string, *merge.Result) {
	t.Helper()
	in, err := merge.Read(files)
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "bench")
	result, err := in.Write(t.Context(), merge.Options{Out: out, Rule: merge.Majority})
	if err != nil {
		t.Fatal(err)
	}
	rel, err := benchmarks.Open(out, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if findings := validate.Release(rel).Findings; len(findings) > 0 {
		t.Errorf("the release has findings: %v", findings)
	}
	return out, result
}

// sessionTests share one build.
var sessionTests = map[string]func(*testing.T, *manifest.Build){
	"every pipeline merges":       testEveryPipeline,
	"blind clips":                 testBlind,
	"work lasts":                  testWorkLasts,
	"two tabs":                    testTwoTabs,
	"another person's file":       testAnotherPersonsFile,
	"a stale view":                testStaleView,
	"a redraft between raters":    testRedraftBetweenRaters,
	"forgotten drafts":            testForgottenDrafts,
	"guards":                      testGuards,
	"nothing left to ask":         testNothingLeftToAsk,
	"no drafts":                   testNoDrafts,
	"adjudication, then baseline": testAdjudicationAndBaseline,
}

func TestBaselineOfOpenAnswers(t *testing.T) {
	dir := t.TempDir()
	testenv.Video{Seconds: 1, Rate: "5"}.Make(t, filepath.Join(dir, "take.mp4"))
	data := testenv.WriteFile(t, filepath.Join(dir, "data.csv"), "video,question,answer\ntake,What slides?,a stone\n")
	recipe := testenv.WriteFile(t, filepath.Join(t.TempDir(), "r.yaml"), "name: sports\nfiles:\n  main: {path: data.csv}\n"+
		"clip:\n  file: .video\nitem:\n  id: .video\n  question: .question\n  answer: .answer\n")
	dee := person(t, annotatetest.BuildWith(t, data, release.Options{Recipe: recipe}, benchcut.BuildOptions{Frames: 1}), "dee")
	for _, typed := range []string{"2", "The stone, I think "} {
		session, err := annotate.Baseline(dee, request.Options{})
		if err != nil {
			t.Fatal(err)
		}
		page := annotatetest.Serve(t, session)
		if status := page.Save(page.About().Resume, label.Sheet{"item/1": {Reply: []string{typed}}}); !status.Finished {
			t.Errorf("the status is %+v", status)
		}
		if err := session.Close(); err != nil {
			t.Fatal(err)
		}
		file, err := prediction.Read(dee.Out, nil)
		if err != nil || strings.TrimSpace(strings.Join(file.Sets[0].Records[0].Pred, "|")) != strings.TrimSpace(typed) {
			t.Errorf("the predictions are %s: %v", testenv.ReadFile(t, dee.Out), err)
		}
	}
}

func TestSessions(t *testing.T) {
	build := buildClips(t)
	for name, test := range sessionTests {
		t.Run(name, func(t *testing.T) { test(t, build) })
	}
}

func testEveryPipeline(t *testing.T, build *manifest.Build) {
	for kind, want := range map[label.Kind]int{label.Pivots: 24, label.Chains: 4, label.Motivations: 4} {
		ana := person(t, build, "ana")
		page, session := rate(t, ana, annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, kind, build)})
		page.AnswerAll(acceptAll)
		if done, total := session.Progress(); done != 2 || total != 2 {
			t.Errorf("%s: %d of %d are finished", kind, done, total)
		}
		if _, result := mergeFiles(t, ana.Out); result.Labels[label.Confirmed] != want {
			t.Errorf("%s: the labels are %v, want %d confirmed", kind, result.Labels, want)
		}
	}
}

func testBlind(t *testing.T, build *manifest.Build) {
	giveaways := []string{`"value"`, "he follows", `"answer":1`, "distractor\":", "ruined", "confidence", `"applies":true`}
	for _, kind := range label.Kinds {
		opts := annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, kind, build), Plan: rating.Plan{Blind: 0.5}}
		page, _ := rate(t, person(t, build, "ana"), opts)
		if page.View("first").Blind == page.View("second").Blind {
			t.Errorf("%s: not half of the clips are blind", kind)
		}
		for _, id := range []string{"first", "second"} {
			_, sent := page.Do(page.Request("api/clip?id="+id, nil))
			tells := slices.ContainsFunc(giveaways, func(text string) bool { return strings.Contains(sent, text) })
			view := page.View(id)
			if tells == view.Blind || page.Save(id, view.Offered).Finished == view.Blind {
				t.Errorf("%s: the page got %s", kind, sent)
			}
		}
	}
}

func testWorkLasts(t *testing.T, build *manifest.Build) {
	ana, opts := person(t, build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, label.Pivots, build)}
	page, session := rate(t, ana, opts)
	page.Save("first", page.View("first").Offered)
	page.Save("second", label.Sheet{power: score(-2)})
	if _, err := annotate.Rate(ana, opts); err == nil {
		t.Error("a second session took the same file")
	}
	// A killed server leaves the file as it is now, perhaps with the start of a line.
	whole := testenv.ReadFile(t, ana.Out)
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, ana.Out, whole+`{"clip":"second","answers":{"person/1":{"name":"caf`+"\xc3")

	again, _ := rate(t, ana, opts)
	view := again.View(again.About().Resume)
	if view.ID != "second" || view.Answers[power].String() != score(-2).String() || view.Status.Done != 1 {
		t.Errorf("it reopens at %s with %v, and %d finished", view.ID, view.Answers, view.Status.Done)
	}
	if filepath.Base(again.URL) != filepath.Base(page.URL) {
		t.Errorf("the address was %s, and is %s", page.URL, again.URL)
	}
	again.Save("second", label.Sheet{power: score(2)})
	if file, err := rating.Read(ana.Out); err != nil || *file.Clips["second"].Answers[power].Score.Value != 2 {
		t.Errorf("after a torn line, the file gives %v", err)
	}
}

func testTwoTabs(t *testing.T, build *manifest.Build) {
	page, _ := rate(t, person(t, build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, label.Pivots, build)})
	for _, c := range []struct {
		key    label.Key
		answer label.Answer
		want   int
	}{
		{power, score(2), http.StatusOK},
		{power, score(2), http.StatusOK},       // sent again
		{power, score(0), http.StatusConflict}, // from a tab that has not seen the first
		{"score/1/2/V", score(0), http.StatusOK},
		{"score/1/2/X", score(0), http.StatusBadRequest},
		{"question/q1", label.Answer{Rejected: true}, http.StatusBadRequest},
		{"person/1", label.Answer{Name: strings.Repeat("x", 1<<20)}, http.StatusBadRequest},
	} {
		save := annotate.Save{Clip: "first", Basis: page.View("first").Basis, Answers: map[label.Key]*label.Answer{c.key: &c.answer}}
		if status, text := page.Do(page.Request("api/save", save)); status != c.want {
			t.Errorf("%s: status %d (%s), want %d", c.key, status, text, c.want)
		}
	}
	if answers := page.View("first").Answers; len(answers) != 2 || *answers[power].Score.Value != 2 {
		t.Errorf("the answers are %v", answers)
	}
	testenv.Contains(t, page.Save("first", label.Sheet{power: score(22)}).Faults[power], "expected -2 to 2")
}

func testAnotherPersonsFile(t *testing.T, build *manifest.Build) {
	ana, drafts := person(t, build, "ana"), annotatetest.DraftsOf(t, label.Pivots, build)
	_, session := rate(t, ana, annotate.RateOptions{Drafts: drafts})
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	moved := testenv.WriteFile(t, filepath.Join(t.TempDir(), "d.jsonl"),
		strings.Replace(testenv.ReadFile(t, drafts), `"start_sec":3`, `"start_sec":2`, 1))
	for _, c := range []struct {
		name, out string
		opts      annotate.RateOptions
		want      string
	}{
		{"ben", ana.Out, annotate.RateOptions{Drafts: drafts}, `the work of "ana"`},
		{"ana", ana.Out, annotate.RateOptions{Drafts: drafts, Plan: rating.Plan{Blind: 0.5}}, "was started with"},
		{"ana", ana.Out, annotate.RateOptions{Pipeline: label.Chains}, "another pipeline"},
		{"ana", ana.Out, annotate.RateOptions{Drafts: moved}, "name the build that they were made from"},
		{"ana", drafts, annotate.RateOptions{Drafts: drafts}, "not a ratings file"},
	} {
		before := testenv.ReadFile(t, c.out)
		_, err := annotate.Rate(annotate.Person{Build: build, Name: c.name, Out: c.out}, c.opts)
		if err == nil || !strings.Contains(err.Error(), c.want) || testenv.ReadFile(t, c.out) != before {
			t.Errorf("got %v, want %q and the file as it was", err, c.want)
		}
	}
}

func testGuards(t *testing.T, build *manifest.Build) {
	ana := annotate.Person{Build: build, Name: "ana", Out: filepath.Join(build.Dir, "ana.jsonl")}
	page, _ := rate(t, ana, annotate.RateOptions{})
	video := build.Lock.Clip("first").Video.Path
	// Every request goes to the test's own server, whatever its headers say.
	for name, c := range map[string]struct {
		path string
		edit func(*http.Request)
		want int
	}{
		"the page":         {"", nil, http.StatusOK},
		"a clip":           {video, nil, http.StatusOK},
		"a forwarded port": {"", func(r *http.Request) { r.Host = "localhost:9000" }, http.StatusOK},
		"no token":         {"", func(r *http.Request) { r.URL.Path = "/" + video }, http.StatusForbidden},
		"another host":     {"", func(r *http.Request) { r.Host = "other.example" }, http.StatusForbidden},
		"another site":     {"api/about", func(r *http.Request) { r.Header.Set("Origin", "http://other.example") }, http.StatusForbidden},
		"ratings":          {"ana.jsonl", nil, http.StatusNotFound},
		"the lock":         {manifest.LockName, nil, http.StatusNotFound},
		"the release":      {"release/clips.csv", nil, http.StatusNotFound},
		"a folder":         {"videos/", nil, http.StatusNotFound},
		"a way up":         {"videos/%2e%2e/ana.jsonl", nil, http.StatusNotFound},
		"another's index":  {"api/stream?path=ana.jsonl", nil, http.StatusNotFound},
	} {
		r := page.Request(c.path, nil)
		if c.edit != nil {
			c.edit(r)
		}
		if status, _ := page.Do(r); status != c.want {
			t.Errorf("%s: status %d, want %d", name, status, c.want)
		}
	}
	for address, allowed := range map[string]bool{"127.0.0.1:80": true, "[::1]:80": true, ":80": false, "0.0.0.0:80": false} {
		if err := annotate.CheckAddress(address); (err == nil) != allowed {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

func testNoDrafts(t *testing.T, build *manifest.Build) {
	ana := person(t, build, "ana")
	page, _ := rate(t, ana, annotate.RateOptions{})
	sheet := label.Sheet{"person/a": {Name: "chef"}, "person/b": {Name: "Chef"}}
	if status := page.Save("first", sheet); status.Finished || len(status.Faults) != 2 {
		t.Errorf("two people of one name give %+v", status)
	}
	sheet["person/b"] = label.Answer{Name: "boy"}
	for _, dimension := range page.About().Rubric.Keys() {
		if page.Save("first", sheet).Finished {
			t.Errorf("the clip is finished without %s", dimension)
		}
		sheet[label.OfScore.Key("a", "b", dimension)], sheet[label.OfScore.Key("b", "a", dimension)] = score(1), score(0)
	}
	if status := page.Save("first", sheet); !status.Finished || status.Unfinished != "second" {
		t.Errorf("the status is %+v", status)
	}
	if _, result := mergeFiles(t, ana.Out); !maps.Equal(result.Labels, map[label.Status]int{label.Written: 12}) {
		t.Errorf("the labels are %v", result.Labels)
	}
}

func testNothingLeftToAsk(t *testing.T, build *manifest.Build) {
	for kind, rejected := range map[label.Kind][]label.Key{
		label.Pivots: {"person/2"}, label.Chains: {"chain/c1"}, label.Motivations: {"behaviour/bA", "behaviour/bB"},
	} {
		page, _ := rate(t, person(t, build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, kind, build)})
		sheet := page.View("first").Offered
		for _, key := range rejected {
			sheet[key] = label.Answer{Rejected: true}
		}
		if page.Save("first", sheet).Finished {
			t.Errorf("%s: the empty clip is finished", kind)
		}
		if !page.Save("first", label.Sheet{label.WholeClip: {Rejected: true, Reason: "empty"}}).Finished {
			t.Errorf("%s: the rejected clip is not finished", kind)
		}
	}
}

// disagree has two raters differ on the first clip's power, and gives their files.
func disagree(t *testing.T, build *manifest.Build) (files []string) {
	opts := annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, label.Pivots, build)}
	for i, name := range []string{"ana", "ben"} {
		p := person(t, build, name)
		page, _ := rate(t, p, opts)
		page.AnswerAll(acceptAll)
		page.Save("first", label.Sheet{power: score(2 * i)})
		files = append(files, p.Out)
	}
	return files
}

func testAdjudicationAndBaseline(t *testing.T, build *manifest.Build) {
	files, cy := disagree(t, build), person(t, build, "cy")
	session, err := annotate.Adjudicate(cy, files, merge.Majority)
	if err != nil {
		t.Fatal(err)
	}
	page := annotatetest.Serve(t, session)
	view := page.View("1")
	if page.About().Total != 1 || !slices.Equal(view.Disputed, []label.Key{power}) || len(view.Votes[power]) != 3 {
		t.Fatalf("the adjudicator sees %+v", view)
	}
	if !page.Save("first", label.Sheet{power: score(-1)}).Finished {
		t.Error("the dispute is not settled")
	}
	bench, result := mergeFiles(t, append(files, cy.Out)...)
	if result.Disputed != 0 || result.Adjudicated != 1 {
		t.Errorf("the merge gives %s", result)
	}

	dee := person(t, annotatetest.Build(t, bench, benchcut.BuildOptions{Frames: 2, Limit: 1, NoClips: true}), "dee")
	for _, reply := range []string{"2", "-1"} { // the second session changes the first one's answer
		if session, err = annotate.Baseline(dee, request.Options{Task: "1"}); err != nil {
			t.Fatal(err)
		}
		page = annotatetest.Serve(t, session)
		view = page.View("1")
		if sent, _ := json.Marshal(view); strings.Contains(string(sent), "gold") || strings.Contains(string(sent), "he follows") {
			t.Errorf("the page got %s", sent)
		}
		image := view.Parts[slices.IndexFunc(view.Parts, func(p annotate.Part) bool { return p.Kind == "image" })]
		if status, _ := page.Do(page.Request(image.Path, nil)); status != http.StatusOK {
			t.Errorf("%s: status %d", image.Path, status)
		}
		if status := page.Save(view.ID, label.Sheet{"item/1": {Reply: []string{reply}}}); status.Done != 1 {
			t.Errorf("the status is %+v", status)
		}
		if err := session.Close(); err != nil {
			t.Fatal(err)
		}
	}
	file, err := prediction.Read(dee.Out, nil)
	if err != nil {
		t.Fatal(err)
	}
	set := file.Sets[0]
	if got := fmt.Sprint(set.Run.Model, len(set.Records), set.Records[0].Pred, set.Records[0].Gold); got != "human:dee1 [-1] [-1]" {
		t.Errorf("the predictions are %s", got)
	}
	if set.Run.Coverage == nil {
		t.Error("the predictions have no coverage")
	}
}
