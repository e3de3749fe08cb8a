package audit

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// runOf answers every item of a task.
func runOf(t *testing.T, rel *release.Release, task release.Task, run prediction.Run, reply func(release.Item) []string) *score.Run {
	t.Helper()
	key, err := gold.KeyOf(rel, task, "")
	if err != nil {
		t.Fatal(err)
	}
	key.FillRun(&run)
	set := &prediction.Set{Name: run.Model, Run: &run}
	for _, item := range key.Items {
		record := &prediction.Record{Run: &run, Reply: prediction.Reply{Answered: true, Pred: reply(item)}}
		key.Describe(record, item)
		set.Records = append(set.Records, record)
	}
	return score.RunOf(set, nil)
}

func TestEachTypeGetsTheChecksThatApply(t *testing.T) {
	rel, err := benchmarks.Open(releasetest.EveryType(t), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var runs []*score.Run
	for _, task := range rel.Tasks() {
		// It is right on two items of three, and gives no answer to the third.
		reply := func(item release.Item) []string {
			if item.Group("kind") == "k0" {
				return nil
			} else if form := metric.FormOf(task, item); form.HasOptions() || form.Kind == release.Spans {
				return item.Gold
			}
			return item.Gold[:1]
		}
		blind := prediction.Run{Model: "m"}
		blind.NoVideo, blind.NoAudio = true, true
		for _, run := range []prediction.Run{blind, {Model: "m"}, {Model: "n"}} {
			runs = append(runs, runOf(t, rel, task, run, reply))
		}
	}
	report, err := Run(t.Context(), rel, Options{Predictions: runs})
	if err != nil || report.WritePage(io.Discard) != nil || report.Print(io.Discard) != nil {
		t.Fatal(err)
	}
	names := map[string]map[string]*Check{}
	for _, c := range report.Checks {
		if names[c.Task] == nil {
			names[c.Task] = map[string]*Check{}
		}
		if names[c.Task][c.Name] = c; !(c.Score >= 0 && c.Score < 100.01 && c.Chance >= 0) || c.kind == fault && c.Flagged {
			t.Errorf("%+v", c)
		}
	}
	telling := strings.Fields("answer-position position-bias commonest-answer yes-no-balance commonest-number constant-span whole-clip")
	const options, spans = "answer-position position-bias", "constant-span whole-clip"
	for task, want := range map[string]string{
		"pick": options, "several": options, "labelled": options, "yes_no": "yes-no-balance", "number": "commonest-number",
		"judged": "commonest-answer", "caption": "", "span": spans, "spans": spans, "grounded": options + " " + spans,
		"grounded_all": options + " " + spans,
		"mixed":        "answer-position commonest-number " + spans, // no option of it is answered
	} {
		got := slices.DeleteFunc(slices.Clone(telling), func(name string) bool { return names[task][name] == nil })
		if strings.Join(got, " ") != want {
			t.Errorf("task %s has the checks %q", task, slices.Sorted(maps.Keys(names[task])))
		}
		blind := map[bool]float64{false: 66.7, true: 50}[task == "pick"] // its nested mean has k0 in an area by itself
		if c := names[task]["no-video"]; math.Abs(float64(c.Score)-blind) > 0.1 {
			t.Errorf("task %s: %s scores %.1f", task, c.Message, c.Score)
		}
	}
	testenv.Contains(t, names["caption"]["no-video"].Message, "The score is rouge_l, since cider")
	testenv.Contains(t, names["judged"]["no-video"].Message, "The score is exact_match, since judge_accuracy")
	if c := names["grounded"]["longest-option"]; c.kind != tendency || c.Chance.Round(1) != 33.3 {
		t.Errorf("an option without its span: %+v", c)
	}
}

// withAnswers gives the items another type, in clips of 100 s.
func (b *invented) withAnswers(kind release.AnswerKind, m release.Metric, gold func() string) *invented {
	m.Key, m.Pool = "headline", release.Mean
	b.task.Answer, b.task.Metrics = release.Answer{Kind: kind, Min: 1, Max: 1}, []release.Metric{m}
	for n := range b.items {
		b.items[n].Options, b.items[n].Gold = nil, []string{gold()}
	}
	for n := range b.clips {
		b.clips[n].End = 100 * time.Second
	}
	return b
}

func TestBlindBaselinesFindWhatIsPlantedAndNothingElse(t *testing.T) {
	recall := release.Metric{Credit: release.IoU, AtLeast: "0.5"}
	for _, c := range []struct {
		check   string
		kind    release.AnswerKind
		metric  release.Metric
		planted string
	}{
		{"yes-no-balance", release.YesNo, release.Metric{Credit: release.Exact}, "no"},
		{"commonest-number", release.Number, release.Metric{Credit: release.RelativeAccuracy}, "2"},
		{"constant-span", release.Spans, recall, "0-15"},
		{"whole-clip", release.Spans, recall, "2-97"},
	} {
		for seed := range uint64(3) {
			b := invent(seed, 1000, 2)
			b.withAnswers(c.kind, c.metric, func() string {
				length := 5 + 20*b.random.Float64()
				start := (100 - length) * b.random.Float64()
				return map[release.AnswerKind]string{
					release.YesNo: []string{"yes", "no"}[b.random.IntN(2)], release.Number: fmt.Sprint(1 << b.random.IntN(8)),
					release.Spans: release.Span{Start: start, End: start + length}.String(),
				}[c.kind]
			})
			if found := checkNamed(t, b.audit(t, Options{}), c.check); found.Flagged {
				t.Errorf("%s is flagged with nothing planted: %+v", c.check, found.Figure)
			}
			b.plant(0.7, func(it *release.Item) { it.Gold = []string{c.planted} })
			if found := checkNamed(t, b.audit(t, Options{}), c.check); !found.Flagged {
				t.Errorf("%s is not flagged: %+v", c.check, found.Figure)
			}
		}
	}
}

func TestAPlausibleCaptionIsNoShortcut(t *testing.T) {
	b := invent(1, 300, 2)
	b.withAnswers(release.Caption, release.Metric{Credit: release.CIDErD}, func() string { return "a man is " + b.sentence() })
	blind := prediction.Run{Model: "m"}
	blind.NoVideo = true
	for knows, reply := range map[bool]func(release.Item) []string{
		false: func(release.Item) []string { return []string{"a man is here"} },
		true:  func(it release.Item) []string { return it.Gold },
	} {
		report := b.audit(t, Options{Predictions: []*score.Run{runOf(t, b.release(), b.task, blind, reply)}})
		if c := checkNamed(t, report, "no-video"); c.Flagged != knows || c.Score < 30 {
			t.Errorf("knowing %t: %+v, flagged %t", knows, c.Figure, c.Flagged)
		}
	}
}

func TestAblationsKnowTheDefaultSound(t *testing.T) {
	b := invent(1, 50, 4)
	b.task.Inputs.Audio = true
	for _, c := range []struct {
		noVideo, noAudio, storedSound bool
		want                          string
	}{
		{true, false, true, "audio-only"}, {true, true, true, "no-video"}, {false, true, true, "no-audio"},
		{false, false, true, ""}, {false, false, false, "no-audio"}, // asked before the benchmark had sound
	} {
		run := prediction.Run{Model: "m", Wording: "known", Inputs: release.Inputs{Audio: c.storedSound}}
		run.NoVideo, run.NoAudio = c.noVideo, c.noAudio
		got := ""
		for _, check := range b.audit(t, Options{Predictions: []*score.Run{b.answered(run, b.knowing(50))}}).Checks {
			if check.Run != "" && check.kind == shortcut {
				got += check.Name
			}
		}
		if got != c.want {
			t.Errorf("%+v gives the check %q", c, got)
		}
	}
}

func TestSpokenWordsGiveAwayOnlySomeTypes(t *testing.T) {
	for kind, want := range map[release.AnswerKind]string{
		release.Number: "100 0", release.Caption: "100 0", release.YesNo: "none", release.Spans: "none",
	} {
		answers := map[release.AnswerKind][]string{
			release.Number: {"2", "7"}, release.Caption: {"two cups", "seven pots"}, release.YesNo: {"yes", "no"}, release.Spans: {"0-1", "1-2"},
		}[kind]
		b := invent(1, 10, 2).withAnswers(kind, release.Metric{Credit: release.Exact}, func() string { return "" })
		for n := range b.items {
			b.items[n].Gold = answers[n/5 : n/5+1]
		}
		tasks, _ := readTasks(b.release(), "")
		got := "none"
		if c := tasks[0].answerInTranscript(map[string]string{"clip0000": " yes two cups ", "clip0001": " no seven pots "}); c != nil {
			got = fmt.Sprintf("%.0f %.0f", c.Score, c.Chance)
		}
		if got != want {
			t.Errorf("%s: got %s", kind, got)
		}
	}
}

func TestOnePromptForCaptionsIsNoSharedQuestion(t *testing.T) {
	b := invent(1, 10, 2).withAnswers(release.Caption, release.Metric{Credit: release.RougeL}, func() string { return "a cook" })
	b.items = []release.Item{b.items[0], b.items[5]}
	for n, split := range []string{"val", "test"} {
		b.clips[n].LocalFile, b.items[n].Question, b.items[n].Groups = "v.mp4", "Describe it.", []release.Group{{By: bySplit, Name: split}}
	}
	if report := b.audit(t, Options{}); checkNamed(t, report, "shared-questions").Flagged || checkNamed(t, report, "repeated-questions").Flagged {
		t.Error("two clips of one video repeat a question")
	}
}
