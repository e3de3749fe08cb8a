package pivots

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
)

func heads(subject, target, suffix string) string {
	return fmt.Sprintf(`{"item_id":"a__b__%s__%s%s","video":{"video_id":"a__b","source":"youtube","start_sec":0,"end_sec":30},"subject":%[1]q,"target":%[2]q,`, subject, target, suffix)
}

func sample(t *testing.T) *release.Release {
	t.Helper()
	const scores = `"scores":{"P":{"score":1,"timestamp_sec":12,"cues":["F","H"]},"I":{"score":2},"V":{"score":0},"O":{"score":-1},"T":{"score":-2},"S":{"score":null}}}` + "\n"
	return releasetest.Open(t, Adapter, releasetest.Write(t, map[string]string{
		"data/task1_scoring.jsonl": heads("x", "{question}", "") + scores + heads("{question}", "x",
			"") + scores + heads("x", "z", "") + scores,
		"data/task2_keyframe.jsonl": heads("x", "z",
			"__P") + `"dimension":"P","score":1,"options_sec":[7,22,12,2,17],"answer":"C"}`,
		"data/task3_causal.jsonl": heads("x", "z",
			"__P__cues") + `"dimension":"P","frame_sec":12,"options":["C","F","G","H","J"],"answer":["D","B"]}`,
		"prompts/pivots_definition.md": "Rubric {transcript}",
		"prompts/task1_separate.txt":   "{definition}|{transcript}|{question}",
		"prompts/task1_pairwise.txt":   "{question}",
		"prompts/task2_keyframe.txt":   "{question}",
		"prompts/task3_causal.txt":     "{options}",
		"prompts/questions.json":       `{"task1":"{dimension_name} of {subject} to {target}","task1_pairwise":"{subject}/{target}","task2":"Why {score}?"}`,
	}), release.Options{})
}

// shown writes a task's prompts as text, each followed by its gold answers.
func shown(t *testing.T, rel *release.Release, task, setting string) (all []string) {
	t.Helper()
	prompts, err := rel.Prompts(task, setting, slices.DeleteFunc(slices.Collect(rel.Items()), func(item release.Item) bool { return item.Task != task }))
	if err != nil {
		t.Fatal(err)
	}
	for _, prompt := range prompts {
		text := ""
		for _, part := range prompt.Parts {
			text += map[release.PartKind]string{release.Text: part.Text, release.Transcript: "<words>",
				release.Context: "<context>", release.Still: "<" + part.At.String() + ">"}[part.Kind]
		}
		for _, item := range prompt.Items {
			text += fmt.Sprint(item.Gold)
		}
		all = append(all, text)
	}
	return all
}

func TestPrompts(t *testing.T) {
	const six = "[1][2][0][-1][-2][]"
	rel := sample(t)
	for _, c := range []struct{ got, want []string }{
		{shown(t, rel, "1", "")[:1], []string{"Rubric {transcript}|<words>|Power of x to {question}<context>[1]"}},
		{shown(t, rel, "1", pairwise),
			[]string{"x/{question}<context>" + six + six, "x/z<context>" + six + "[][][][][][]"}},
		{shown(t, rel, "2", ""), []string{"Why +1?<7s><22s><12s><2s><17s><context>[C]"}},
		{shown(t, rel, "3", ""), []string{"A: Proximity; B: Social norms; C: Gaze; D: Context; E: Contact<12s>[B D]"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	if _, err := rel.Prompts("1", joint, nil); err == nil || !strings.Contains(err.Error(), "prompts/task1_joint.txt") {
		t.Errorf("a missing template gives %v", err)
	}
}

func TestRecognizeKnowsEveryItemByItsID(t *testing.T) {
	for item := range sample(t).Items() {
		task, got, ok := recognize(item.ID, "", item.Gold)
		if !ok || task.Name != item.Task || got.ClipID != item.ClipID || got.Groups[0] != item.Groups[0] {
			t.Errorf("%s is taken for %+v", item.ID, got)
		}
	}
}
