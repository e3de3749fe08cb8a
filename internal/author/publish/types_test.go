package publish

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/importer"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func deskAt(t *testing.T, root string) *desk {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(root, AboutName), filledIn)
	d := &desk{T: t, root: root, opts: Options{Dir: filepath.Join(t.TempDir(), "upload")}}
	d.opts.Build = d.build(d.open(root))
	return d
}

// wantSameKeys compares all that replies are graded by: questions, gold, groups, rubrics and metrics.
func (d *desk) wantSameKeys(split string) {
	d.Helper()
	own, published := d.open(d.root), d.open(d.opts.Dir)
	for i, task := range own.Tasks() {
		want, err := gold.KeyOf(own, task, split)
		got, publishedErr := gold.KeyOf(published, published.Tasks()[i], split)
		if err != nil || publishedErr != nil || got.Digest != want.Digest {
			d.Errorf("task %s has another key: %v, %v", task.Name, err, publishedErr)
		}
	}
}

func (d *desk) wantNowhere(files map[string]string, secrets ...string) {
	d.Helper()
	for name, content := range files {
		for _, secret := range secrets {
			if !isMedia(name) && strings.Contains(content, secret) {
				d.Errorf("%s has %s", name, secret)
			}
		}
	}
}

func TestEveryAnswerTypeIsPublished(t *testing.T) {
	t.Parallel()
	root := releasetest.EveryType(t)
	releasetest.EveryTypeVideos(t, root)
	d := deskAt(t, root)
	files := d.publish()
	d.wantSameKeys("")
	if got, want := d.open(d.opts.Dir).Tasks(), d.open(root).Tasks(); !reflect.DeepEqual(got, want) {
		t.Errorf("the tasks are %+v, want %+v", got, want)
	}
	testenv.Contains(t, files[cardName], "Shown by default: 2 frames, each with its time, and the sound.", "Default split: val.",
		"Answer: one option; or a number; or a span.", "nested: exact match; the mean over area of the means over kind.",
		"judge_score: a judge model's score from 0 to 5", "cider: CIDEr-D of all the captions together.")
	testenv.Contains(t, files["prompts/pick-no_transcript.txt"], "[system]\nBe brief.")

	d.opts.Dir, d.opts.WithholdGold = filepath.Join(t.TempDir(), "upload"), []string{"test"}
	files = d.publish()
	d.wantSameKeys("val")
	d.wantNowhere(files, " gnu", "hens", "yaks", "[1.42,", "1.49-", "28.5,")
	testenv.Contains(t, files[cardName], " answers.json writes")
	published := d.open(d.opts.Dir)
	for item := range published.Items() {
		if item.Group("split") == "test" && (item.Gold != nil || item.Spans != nil || item.Rubric != nil || item.Notes != nil) {
			t.Errorf("%+v is published", item)
		}
	}
	for _, task := range published.Tasks() {
		d.wantScoredSubmission(task.Name, "answers.json")
	}
}

// wantScoredSubmission submits right answers to the published test split, and scores them as the author would.
func (d *desk) wantScoredSubmission(taskName, name string) {
	d.Helper()
	own, answers := d.open(d.root), map[string][]string{}
	task, _ := gold.FindTask(own, taskName)
	for item := range own.Items() {
		if item.Task != taskName || item.Group("split") != "test" {
			continue
		}
		switch form := metric.FormOf(task, item); {
		case form.Max == 0:
			answers[item.ID] = item.Gold
		case form.Kind == release.Grounded:
			answers[item.ID] = item.Gold[:2]
		default:
			answers[item.ID] = item.Gold[:1]
		}
	}
	data, err := d.open(d.opts.Dir).Benchmark.(release.ShapedSubmitter).Submission(name, taskName, answers)
	if err != nil {
		d.Fatal(err)
	}
	file, out := testenv.WriteFile(d, filepath.Join(d.TempDir(), name), string(data)), filepath.Join(d.TempDir(), "team.jsonl")
	if _, err := importer.Files(d.Context(), []string{file}, importer.Options{Release: own, Task: taskName, Model: "team", Out: out}); err != nil {
		d.Fatal(err)
	}
	result, err := score.Files(d.Context(), []string{out}, score.Options{Release: own})
	if err != nil {
		d.Fatal(err)
	}
	report := result.Reports[0]
	if last := report.Figures[len(report.Figures)-1]; report.Items != len(answers) || report.Split != "test" || last.Value.Round(4) != 100 {
		d.Errorf("task %s: %d items of the split %q score %v in %s", taskName, report.Items, report.Split, *last.Value, last.Key)
	}
}

// moments is a dataset of described segments, whose task is to find each in its whole video.
func moments(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	root := releasetest.Write(t, map[string]string{
		"recipe.yaml": `name: moments
files: {main: {path: rows.jsonl}}
clip: {file: .video, start: .from, end: .to, split: .split, caption: .said, labels: '{to}'}
tasks:
  grounding:
    clip: {file: .video, until: 3, subtitles: '"subs/all.vtt"', subtitle_offset: 60}
    item: {id: .id, type: span, question: .said, answer: '[.from, .to]', groups: '{pace}'}
    prompts: {subtitles: '[.question, sampled_transcript(""; ""), .instruction]'}
    mean_over: pace
    submission: {json: 'map([.id, .spans])'}
`,
		"rows.jsonl": `{"id": "a", "video": "v.mp4", "split": "test", "from": 0.625, "to": 1.875, "said": "a door opens", "pace": "slow"}
{"id": "b", "video": "w.mp4", "split": "test", "from": 1.125, "to": 2.375, "said": "a pot boils", "pace": "fast"}
`,
		"subs/all.vtt": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nToo early.\n\n00:01:01.000 --> 00:01:02.000\nThe right words.\n",
	})
	video := testenv.Video{Seconds: 3, Rate: "10", Width: 160, Height: 90}.Make(t, filepath.Join(root, "v.mp4"))
	testenv.WriteFile(t, filepath.Join(root, "w.mp4"), testenv.ReadFile(t, video))
	return deskAt(t, root)
}

func describeClips(rel *release.Release) (all []string) {
	for _, c := range rel.Clips {
		all = append(all, fmt.Sprint(c.ID, c.Start, c.End, c.EndIsLimit, c.OnlyAsked, c.Subtitles, c.SubtitleOffset, c.Captions, string(c.Labels)))
	}
	return all
}

func TestClipsKeepTheirLimitsAndSubtitles(t *testing.T) {
	d := moments(t)
	files := d.publish()
	if got, want := describeClips(d.open(d.opts.Dir)), describeClips(d.open(d.root)); !slices.Equal(got, want) {
		t.Errorf("the clips are %q, want %q", got, want)
	}
	testenv.Contains(t, files[cardName], "such as subs/all.vtt, which this folder does not include")
	testenv.Contains(t, d.notes, "The files of subtitles of 2 clips")
	testenv.Contains(t, files["prompts/grounding-subtitles.txt"], "{transcript at the frames}")

	// The captions beside the footage are already cut, so the offset must not move them again.
	d.opts.WithFootage = true
	if strings.Contains(d.publish()[cardName], "subs/all.vtt") {
		t.Error("the card asks for subtitles that are not needed")
	}
	again := d.build(d.open(d.opts.Dir), filepath.Join(d.opts.Dir, footageDir))
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(again.Dir, "transcripts", "v_0_3.txt")), "The right words.")
}

func TestADatasetsClipsDoNotGiveWithheldSpansAway(t *testing.T) {
	d := moments(t)
	d.opts.WithholdGold, d.opts.WithFootage = []string{"test"}, true
	files := d.publish()
	d.wantNowhere(files, "0.625", "1.875", "1.125", "2.375")
	if clips := describeClips(d.open(d.opts.Dir)); len(clips) != 2 || files["videos/v_0.625_1.875.mp4"] != "" {
		t.Errorf("the clips are %q", clips)
	}
	testenv.Contains(t, d.notes, "Left out 2 clips")
	testenv.Contains(t, files[cardName], "Only the authors can compute it", " answers.jsonl writes")
	d.wantScoredSubmission("grounding", "answers.jsonl")

	for _, c := range []struct{ old, replacement, want string }{
		{"id: .id,", `id: '"q_\(.from)_\(.to)"',`, "contain the withheld answer"},
		{"tasks:\n", "tasks:\n  what: {item: {question: '\"What?\"', answer: .pace}}\n", "of a, b in task grounding"},
		{"tasks:\n", "tasks:\n  what: {when: .id == \"a\", item: {question: '\"What?\"', answer: .pace}}\n", "is the withheld span of item a"},
		{"tasks:\n", "tasks:\n  near: {clip: {file: .video, start: (.from | floor), end: (.to + 0.6)}, item: {question: '\"What?\"'}}\n", "of a, b in task grounding"},
		{"tasks:\n", "tasks:\n  upto: {clip: {file: .video, until: .to}, item: {question: '\"What?\"'}}\n", "of a, b in task grounding"},
		{"tasks:\n", "tasks:\n  caption: {item: {id: .id, type: caption, question: '\"Describe it.\"', answer: .said}}\n", "of a, b in task caption"},
	} {
		undo := d.edit("recipe.yaml", c.old, c.replacement)
		d.refused(c.want)
		undo()
	}
}

func TestAnotherClipsCaptionIsNotTheWithheldOne(t *testing.T) {
	d := moments(t)
	d.opts.WithholdGold = []string{"test"}
	for _, split := range []string{"", `split: '"train"', `} {
		testenv.WriteFile(t, filepath.Join(d.root, "recipe.yaml"), `name: moments
files: {main: {path: rows.jsonl}}
clip: {file: .video, start: .from, end: .to, `+split+`caption: .said}
tasks:
  caption:
    clip: {file: .video, until: 3}
    item: {id: .id, type: caption, question: '"Describe it."', answer: .said, groups: '{split}'}
`)
		d.wantNowhere(d.publish(), "a door opens", "a pot boils")
	}
}
