package metric

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/benchcut/benchcut/internal/metric/caption"
	ourstat "github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

func formOfKind(kind release.AnswerKind) Form { return Form{release.Answer{Kind: kind}, 4} }

// answered makes an item of a clip of its own. The parts of an answer have spaces between them.
func answered(id string, kind release.AnswerKind, answer, gold string, groups ...string) *Item {
	it := &Item{ID: id, Clip: id, Form: formOfKind(kind)}
	for _, group := range groups {
		by, name, _ := strings.Cut(group, "=")
		it.Groups = append(it.Groups, Group{Group: release.Group{By: by, Name: name}})
	}
	it.AddAttempt(strings.Fields(answer), strings.Fields(gold))
	return it
}

func TestCredits(t *testing.T) {
	type m = release.Metric
	both := m{Credit: release.IoP, AtLeast: "0.5", NeedsChoice: true}
	for _, c := range []struct {
		metric       release.Metric
		kind         release.AnswerKind
		answer, gold string
		want         float64
	}{
		{m{Credit: release.IoU}, release.Spans, "24.4-30.4", "24.3-30.4", 6 / 6.1},
		{m{Credit: release.IoU}, release.Spans, "0-4 10-20", "2-6 10-20", 2.0 / 6},
		{m{Credit: release.IoU}, release.Spans, "10-15", "0-4 10-20", 0.5},
		{m{Credit: release.IoU}, release.Spans, "20-10", "10-20", 0},
		{m{Credit: release.IoU}, release.Spans, "5-5", "5-5", 0},
		{m{Credit: release.IoU}, release.Spans, "-1-1", "0-1", 0.5},
		{m{Credit: release.IoU}, release.Spans, "", "0-1", 0},
		{m{Credit: release.IoU, AtLeast: "0.5"}, release.Spans, "0-5", "0-10", 1},
		{m{Credit: release.IoU, AtLeast: "0.5"}, release.Spans, "0.1-0.3", "0.1-0.5", 0}, // 0.49999999999999994
		{m{Credit: release.IoU, AtLeast: "0.1,0.2,0.3,0.4,0.5"}, release.Spans, "0-3", "0-10", 0.6},
		{m{Credit: release.IoP}, release.Spans, "5-5", "0-10", 1},
		{m{Credit: release.IoP}, release.Spans, "8-12", "0-10", 0.5},
		{m{Credit: release.SetIoU}, release.Spans, "0-4 2-6 20-30", "4-8 20-25", 7.0 / 18},
		// A hit, a miss and a hit give precisions 1 and 2/3. The repeat finds nothing new.
		{m{Credit: release.AveragePrecision}, release.Spans, "0-10 0-10 20-30", "0-10 20-30", 5.0 / 6},
		{m{Credit: release.AveragePrecision}, release.Spans, "50-60@0.1 0-10@0.9", "0-10", 1},
		{m{Credit: release.AveragePrecision}, release.Spans, "0-6", "0-10", 0.3},
		{m{Credit: release.AveragePrecision, AtLeast: "0.5"}, release.Spans, "0-6", "0-10", 1},
		{m{Credit: release.AveragePrecision}, release.Spans, strings.Repeat("50-60 ", 10) + "0-10", "0-10", 0},
		{both, release.Grounded, "B 8-12", "B 0-10", 1},
		{both, release.Grounded, "A 2-4", "B 0-10", 0},
		{both, release.Grounded, "B", "B 0-10", 0},
		{m{Credit: release.IoU}, release.Grounded, "0-5", "B 0-10", 0.5},
		{m{Credit: release.Exact}, release.Grounded, "B", "B 0-10", 1},
		{m{Credit: release.RelativeAccuracy}, release.Number, "11", "10", 0.9},
		{m{Credit: release.RelativeAccuracy}, release.Number, "12", "10", 0.6}, // its tolerance is just under 0.2
		{m{Credit: release.RelativeAccuracy}, release.Number, "-11", "-10", 0.9},
		{m{Credit: release.RelativeAccuracy}, release.Number, "0", "0", 1},
		{m{Credit: release.RelativeAccuracy}, release.Number, "1", "0", 0},
		{m{Credit: release.RelativeAccuracy}, release.Letters, "C", "C", 1},
		{m{Credit: release.Rounded}, release.Number, "2.499", "7 2.5", 1},
		{m{Credit: release.Rounded}, release.Number, "2.49", "2.5", 0},
		{m{Credit: release.IoU, Pool: release.Consistency}, release.Spans, "0-9", "0-10", 0},
	} {
		if got, _ := answered("", c.kind, c.answer, c.gold).Credit(c.metric); !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestNestedMean(t *testing.T) {
	m := release.Metric{Credit: release.Exact, Pool: release.GroupMean, By: "task", Within: "mode"}
	items := []*Item{
		answered("1", release.YesNo, "yes", "yes", "mode=past", "task=a"),
		answered("2", release.YesNo, "no", "yes", "mode=past", "task=a"),
		answered("3", release.Number, "4", "4", "mode=past", "task=b"),
		answered("4", release.Letters, "A", "B", "mode=now", "task=c"),
	}
	if got := *Sample(m, items).Mean(); got != 37.5 {
		t.Errorf("got %v, want the mean of 75 and 0", got)
	}
	for _, it := range items {
		it.Groups[1].Size = 2
	}
	whole := Totals{Items: 6, Groups: map[string]int{"mode": 2, "task": 3}}
	if got := Bounds(m, items, whole); got == nil || *got != [2]ourstat.Percent{25, 62.5} {
		t.Errorf("the bounds are %v", got)
	}
	if Chance(m, items) != nil || BestSingleConstant(m, items) != nil || *BestConstant(m, items).Sample.Mean() != 100 {
		t.Error("a mixed task has no chance level and no one constant, but each group has its own")
	}
}

func TestBestConstantSpan(t *testing.T) {
	var items []*Item
	for i, gold := range []string{"0-10", "0-9", "1-10", "40-50"} {
		items = append(items, answered(fmt.Sprint(i), release.Spans, "", gold))
	}
	best := BestConstant(release.Metric{Credit: release.IoU, Pool: release.Mean}, items)
	if best.String() != "0-10" || best.Sample.Mean().Round(6) != 70 {
		t.Errorf("got %s with %v", best, *best.Sample.Mean())
	}
}

func TestAJudgedFigureIsNeverOverTheUnjudgedItemsAlone(t *testing.T) {
	m := release.Metric{Credit: release.Judge, Pool: release.Mean}
	items := []*Item{answered("1", release.Letters, "A", "A"), answered("2", release.Open, "kite", "hawk")}
	items[1].HasRubric = true
	if got := Sample(m, items).Mean(); got != nil {
		t.Errorf("with no verdict, the figure is %v", *got)
	}
	items[1].SetVerdict(m, 0)
	score := release.Metric{Credit: release.JudgeScore, Pool: release.Mean, Scale: [2]int{1, 5}}
	items[1].SetVerdict(score, 0.75)
	if got, on := *Sample(m, items).Mean(), *Sample(score, items[1:]).Mean(); got != 50 || on != 4 {
		t.Errorf("got %v and the score %v, want 50 and 4", got, on)
	}
}

// captioned gives captions that each keep a random part of a reference.
func captioned(random *rand.Rand, n int) (items []*Item) {
	for i := range n {
		reference := make([]string, 6+random.IntN(8))
		for j := range reference {
			reference[j] = fmt.Sprint("w", random.IntN(200))
		}
		said, kept := slices.Clone(reference[random.IntN(3):]), random.Float64()
		for j := range said {
			if random.Float64() > kept {
				said[j] = "other"
			}
		}
		it := &Item{ID: fmt.Sprint(i), Clip: fmt.Sprint(i), Form: formOfKind(release.Caption)}
		it.AddAttempt([]string{strings.Join(said, " ")}, []string{strings.Join(reference, " ")})
		items = append(items, it)
	}
	return items
}

func TestBLEUIntervalAgreesWithTheBootstrap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	items := captioned(random, 1000)
	var counts []caption.Counts
	for _, it := range items {
		counts = append(counts, caption.CountsOf(it.attempts[0].answer.(captions).words(), it.attempts[0].gold.(captions)))
	}
	bleu := func(pick func(int) int) float64 {
		var sum caption.Counts
		for i := range counts {
			for k, n := range counts[pick(i)] {
				sum[k] += n
			}
		}
		return 100 * sum.BLEU4()
	}
	resampled := make([]float64, 1000)
	for i := range resampled {
		resampled[i] = bleu(func(int) int { return random.IntN(len(counts)) })
	}
	sample := Sample(release.Metric{Credit: release.BLEU4, Pool: release.Mean}, items)
	if got, want := float64(*sample.Mean()), bleu(func(i int) int { return i }); math.Abs(got-want) > 1e-9 {
		t.Errorf("the figure is %v, and BLEU %v", got, want)
	}
	ends := sample.Interval()
	if got, want := float64(ends[1]-ends[0]), 2*1.96*stat.StdDev(resampled, nil); math.Abs(got/want-1) > 0.08 {
		t.Errorf("the interval is %v wide, and the bootstrap's %v", got, want)
	}
}

func TestAPairedCorpusIsScoredOnTheCommonCaptions(t *testing.T) {
	items := captioned(rand.New(rand.NewPCG(4, 4)), 60)
	for _, credit := range []release.Credit{release.BLEU4, release.CIDErD} {
		m := release.Metric{Credit: credit, Pool: release.Mean}
		part := Sample(m, items[20:45])
		paired := ourstat.Pair(Sample(m, items), part)
		if got, want := paired.First.Mean().Round(9), part.Mean().Round(9); got != want || paired.Test().Value.Round(9) != 0 {
			t.Errorf("%s: the common captions get %v, and alone %v", credit, got, want)
		}
	}
}
