package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// A bench writes runs on the build of modeltest.AnswerTypes.
type bench struct {
	*testing.T
	build *manifest.Build
}

// ask writes a run with a reply to each of the task's four items.
func (b bench) ask(opts request.Options, replies ...string) string {
	b.Helper()
	plan, err := request.PlanOne(b.build, opts)
	testenv.OK(b, err)
	var lines []byte
	for i, reply := range replies {
		r, err := plan.Request(b.Context(), i)
		testenv.OK(b, err)
		prediction.AnswerAll(r.Records, chat.Reply{Text: reply})
		lines = append(lines, prediction.Lines(r.Records)...)
	}
	path := testenv.WriteFile(b, filepath.Join(b.TempDir(), "p.jsonl"), string(lines))
	testenv.OK(b, prediction.Origin{Build: b.build.Dir}.Save(path))
	return path
}

func of(task, model string) request.Options { return request.Options{Task: task, Model: model} }

// judged has a judge grade a run. It gives "soup" 5 and "stew" 2, has no verdict on "hm", and reads any reply as yes.
func (b bench) judged(judge, path string) string {
	b.Helper()
	server := modeltest.Answering(b, func(m standin.Message) string {
		for answer, verdict := range map[string]string{"soup": "Verdict: yes\nScore: 5", "stew": "Verdict: no\nScore: 2", "hm": "?"} {
			if strings.HasPrefix(m.Text, `Grade "`+answer) {
				return verdict
			}
		}
		return "###yes###"
	})
	_, err := score.Files(b.Context(), []string{path}, score.Options{Judge: config.JudgeOptions{Model: judge, BaseURL: server.URL}})
	testenv.OK(b, err)
	return path
}

// report gives the Markdown without its padding, and the CSV.
func (b bench) report(paths ...string) (string, figures) {
	b.Helper()
	r := made(b.T, Options{}, paths...)
	md := strings.Join(strings.Fields(strings.ReplaceAll(text(b.T, r, Markdown), `\`, "")), " ")
	return md, figuresOf(b.T, r)
}

func (b bench) lacks(text string, unwanted ...string) {
	b.Helper()
	for _, words := range unwanted {
		if strings.Contains(text, words) {
			b.Errorf("%q is in %s", words, text)
		}
	}
}

var (
	spanReplies = []string{"2.25 - 6.25", "from 0:02.25 to 0:04.25", "7 - 30", "I cannot tell."}
	captions    = []string{"a cook stirs the soup", "two boys kick red balls", "rain falls on an old roof", "doors"}
)

func TestProtocols(t *testing.T) {
	build := modeltest.AnswerTypes(t)
	for name, test := range map[string]func(bench){
		"spans": bench.spans, "conditions": bench.conditions, "earlier defaults": bench.earlierDefaults,
		"captions": bench.captions, "judges": bench.judges, "no judge": bench.noJudge, "pools": bench.pools,
		"readings": bench.readings,
	} {
		t.Run(name, func(t *testing.T) { test(bench{t, build}) })
	}
}

func (b bench) spans() {
	inSplit := of("span", "other")
	inSplit.Split = "val"
	md, f := b.report(b.ask(of("span", "m"), spanReplies...), b.ask(inSplit, "0 - 1", "0 - 1", "0 - 1", "0 - 1"))
	f.want(b.T, "m||all|r1_0.7|", "value=25.00", "split=val", "n=4", "total=4")
	f.want(b.T, "m||all|miou|", "value=37.50", "over_read=50.00", "n_read=3")
	f.want(b.T, "m||all|miou_difference|other", "value=37.50")
	testenv.Contains(b, md, "Temporal grounding (split val)", "| Model | r1_0.5 | r1_0.3 | r1_0.7 | miou |",
		"Over only the replies that were read, miou: m 50.00 [", "on the split val",
		"Shown: 3 evenly spaced frames at the middles of equal parts, with timestamps, with audio.",
		"The wording of task span was that of the recipe kinds (the authors' prompt: in their paper).",
		"r1_0.5 is the share of items where the IoU of the first span is at least 0.5;")
	b.lacks(md, "split: val", "### miou")

	md, _ = b.report(b.ask(of("grounded", "m"), "B, 3 - 4", "B", "A, 3 - 4", "B, 3 - 4"))
	testenv.Contains(b, md, "Partly unparsed, with no credit for the missing part: m 1.", "acc_gqa: m 66.67")
}

func (b bench) conditions() {
	silent, reworded := of("span", "m"), of("span", "m")
	silent.NoAudio, reworded.Prompt = true, `[frames, interleaved_transcript, "When? ", .question]`
	md, f := b.report(b.ask(silent, "0 - 1", "0 - 1", "0 - 1", "0 - 1"), b.ask(reworded, spanReplies...))
	testenv.Contains(b, md, ", without the audio that the benchmark has by default",
		"The wording is the user's own, from the prompt file", "Under subtitles_between, no-audio, the wording")
	f.want(b.T, "m|no-audio|all|miou|", "value=0.00", "over_read=")
	b.lacks(md, "split: val")
	testenv.Contains(b, md, "| m | subtitles_between, no-audio | -37.50")
}

// A run from before the recipe had sound is another condition, though the user chose nothing.
func (b bench) earlierDefaults() {
	run := func(inputs release.Inputs, right int) string {
		return predictions(b.T, "m", tenths(right), clips, func(r *prediction.Run) { r.Inputs = inputs })
	}
	_, f := b.report(run(release.Inputs{Audio: true}, 8), run(release.Inputs{}, 5))
	f.want(b.T, "m|no-defaults|all|avg_ablation|separate, default-with-audio", "value=-30.00")
}

func (b bench) captions() {
	path := b.ask(of("caption", "m"), captions...)
	md, f := b.report(path, b.ask(of("caption", "short"), captions[:3]...))
	result, err := score.Files(b.Context(), []string{path}, score.Options{})
	testenv.OK(b, err)
	for _, want := range result.Reports[0].Figures {
		f.want(b.T, "m||all|"+want.Key+"|", "value="+decimal(*want.Value), "high="+decimal(want.Interval[1]))
		// On their common items, the two runs are one corpus.
		f.want(b.T, "m||all|"+want.Key+"_difference|short", "value=0.00", "n=3")
	}
	if cider := *result.Reports[0].Figures[0].Value; cider < 500 {
		b.Errorf("CIDEr is %.2f, which does not try its scale", cider)
	}
	testenv.Contains(b, md, "| cider times 100 | bleu_4 | rouge_l |", "percentages unless their heading gives another scale")
	b.lacks(md, "| chance", "| best constant")
}

func (b bench) judgedRuns() []string {
	return []string{
		b.judged("j", b.ask(of("judged", "good"), "soup", "soup", "soup", "stew")),
		b.judged("j", b.ask(of("judged", "poor"), "hm", "soup", "stew", "stew")),
		b.ask(of("judged", "waiting"), "soup", "soup", "soup", "soup"),
	}
}

func (b bench) judges() {
	paths := b.judgedRuns()
	md, f := b.report(paths...)
	f.want(b.T, "good||all|judge_score|", "value=4.25", "judge=j")
	f.want(b.T, "good||all|judge_score_difference|poor", "value=1.00", "n=3")
	f.want(b.T, "good||all|exact_match_difference|poor", "n=4")
	f.want(b.T, "waiting||all|judge_score|", "kind=absent", "value=")
	own := f["good||all|judge_score|"]
	testenv.Contains(b, md, fmt.Sprintf("**4.25** [%s, %s]", own["low"], own["high"]),
		"judge_accuracy and judge_score as judged by the model j",
		"judge_score from 0 to 5 as judged by the model j", "| waiting | not judged | not judged | **100.00**",
		"Not judged for waiting: the task is graded by a judge", "Left out for lack of a verdict from j: 1 of 4 items for poor.",
		"judged by a model (j) under the recipe's prompt", "No judge has graded 1 of its 3 runs.")
	b.lacks(md, "judged_by_j", "also judged")

	_, f = b.report(paths[0], b.judged("k", paths[2]))
	f.want(b.T, "waiting||all|judge_score|", "value=5.00", "judge=k", "best=false")
	if pair := f["good||all|judge_score_difference|waiting"]; pair != nil {
		b.Errorf("two judges' scores are compared: %v", pair)
	}
}

func (b bench) noJudge() {
	path := b.ask(of("partly_judged", "m"), "soup", "stew", "yes", "yes")
	r := made(b.T, Options{}, path)
	for key, cells := range figuresOf(b.T, r) {
		if cells["metric"] == "judge_accuracy" && cells["kind"] != "absent" {
			b.Errorf("there is a row %s", key)
		}
	}
	var headlines strings.Builder
	testenv.OK(b, r.WriteHeadlines(&headlines))
	testenv.Contains(b, headlines.String(), "| not judged", "run benchcut score with")
	_, f := b.report(b.judged("j", path))
	f.want(b.T, "m||all|judge_accuracy|", "value=75.00", "n=4")
}

func (b bench) pools() {
	md, f := b.report(b.ask(of("mixed", "m"), "12.5", "100", "B", "A"),
		b.ask(of("labelled", "m"), "Caption B", "Caption B", "Caption B", "Caption A"))
	f.want(b.T, "m||all|overall|", "value=62.50")
	f.want(b.T, "m||family=place|overall|", "value=25.00")
	f.want(b.T, "chance||kind=side|overall|", "value=50.00")
	f.want(b.T, "m||all|both|", "value=50.00", "n=2", "total=2")
	testenv.Contains(b, md, "averaged over each kind within a family and then over each family")
	b.lacks(md, "pair: p0", "split: val")
}

func (b bench) readings() {
	md, f := b.report(b.judged("j", b.ask(of("yes_no", "m"), "yes", "no", "It sure looks that way to me", "no")))
	f.want(b.T, "m||all|accuracy|", "value=50.00", "note=unparsed replies read by a model: 1 by j")
	testenv.Contains(b, md, "1 by j for m (accuracy is 25.00 without them)", "A model read the answers from unparsable replies (1 by j)")
}
