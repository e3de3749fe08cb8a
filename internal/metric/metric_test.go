package metric

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

var credits = []release.Credit{release.Exact, release.Overlap, release.F1}

func TestOpenAnswers(t *testing.T) {
	form := Form{Answer: release.Answer{Kind: release.Open}}
	for _, c := range []struct {
		said      string
		gold      []string
		exact, f1 float64
	}{
		{"The Acoustic guitar.", []string{"acoustic_guitar"}, 1, 1},
		{"Two", []string{"three", "2"}, 1, 1},
		{"a red car", []string{"blue car"}, 0, 0.5},
		{"car red", []string{"red car"}, 0, 1},
		{"very very", []string{"very good"}, 0, 0.5},
		{"2", []string{"-2"}, 0, 0},
		{"3 5", []string{"3.5"}, 0, 0},
		{"1,000", []string{"1000"}, 1, 1},
		{"the", []string{"a"}, 0, 0},
		{"don’t", []string{"Don't"}, 1, 1},
		{"红色", []string{"红车"}, 0, 0.5},
		{"", []string{"?"}, 0, 0},
	} {
		said := []string{c.said}
		exact, f1 := form.Credit(release.Exact, said, c.gold), form.Credit(release.F1, said, c.gold)
		if exact != c.exact || f1 != c.f1 {
			t.Errorf("%+v: got %v and %v", c, exact, f1)
		}
	}
}

// Every answer type must pass this, so one that is added needs an example here.
func TestEachAnswerTypeKeepsTheContract(t *testing.T) {
	examples := map[release.AnswerKind]struct {
		form         Form
		right, wrong string // the parts of an answer, with commas between them
	}{
		release.YesNo:    {Form{Answer: release.Answer{Kind: release.YesNo}}, "no", "yes"},
		release.Number:   {Form{Answer: release.Answer{Kind: release.Number}}, "-2.5", "2.5"},
		release.Caption:  {Form{Answer: release.Answer{Kind: release.Caption}}, "kites circle overhead", "it rains"},
		release.Spans:    {Form{Answer: release.Answer{Kind: release.Spans}}, "24.3-30.4,1-2", "3-4"},
		release.Grounded: {Form{release.Answer{Kind: release.Grounded, Max: 1}, 4}, "B,1.2-12.2", "C,1.2-12.2"},
		release.Letters:  {Form{release.Answer{Kind: release.Letters, Min: 1, Max: 1}, 4}, "C", "A"},
		release.Rating:   {Form{Answer: release.Answer{Kind: release.Rating, Min: -2, Max: 2}}, "-2", "2"},
		release.Open:     {Form{Answer: release.Answer{Kind: release.Open}}, "red kite", "crow"},
	}
	for kind := range answerTypes {
		e, found := examples[kind]
		if !found {
			t.Fatalf("%s has no example", kind)
		}
		right, wrong := strings.Split(e.right, ","), strings.Split(e.wrong, ",")
		if read := e.form.Read("<answer>"+strings.Join(right, ", ")+"</answer>", 1, false); len(read) != 1 || !slices.Equal(read[0], right) {
			t.Errorf("%s: the reply is read as %q", kind, read)
		}
		for _, encoded := range []any{e.form.Encode(right), e.form.EncodeGold(right)} {
			stored, _ := json.Marshal(encoded)
			if got, err := e.form.Decode(stored); err != nil || !slices.Equal(got, right) {
				t.Errorf("%s: %s is decoded as %q, %v", kind, stored, got, err)
			}
		}
		if !e.form.Valid(right) || e.form.Valid(nil) || e.form.Show(right) != strings.Join(right, " ") || e.form.Instruction() == "" {
			t.Errorf("%s: %q is shown as %q", kind, right, e.form.Show(right))
		}
		for _, credit := range credits {
			got := [3]float64{e.form.Credit(credit, right, right), e.form.Credit(credit, wrong, right), e.form.Credit(credit, nil, right)}
			if got != [3]float64{1, 0, 0} {
				t.Errorf("%s, %s: a right, a wrong and no answer earn %v", kind, credit, got)
			}
		}
	}
}

// everyAnswer lists the answers that a form allows.
func everyAnswer(f Form) (all [][]string) {
	for s := set(1); s < 1<<f.Options; s++ {
		if s.size() >= f.Min && (f.Max == 0 || s.size() <= f.Max) {
			all = append(all, strings.Split(s.show(f), ","))
		}
	}
	return all
}

// The baselines are worked out by formula. Here every possible answer is tried.
func TestBaselinesAgainstEveryAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		form := Form{release.Answer{Kind: release.Letters, Min: 1 + random.IntN(3)}, 5}
		if random.IntN(2) == 0 {
			form.Max = form.Min + random.IntN(3)
		}
		answers := everyAnswer(form)
		golds, groups := make([][]string, 1+random.IntN(8)), []Group{}
		for i := range golds {
			golds[i] = answers[random.IntN(len(answers))]
			groups = append(groups, Group{Group: release.Group{By: "kind", Name: fmt.Sprint(random.IntN(2))}})
		}
		answering := func(answer []string) (items []*Item) {
			for i, gold := range golds {
				items = append(items, &Item{ID: fmt.Sprint(i), Form: form, Groups: groups[i : i+1]})
				items[i].AddAttempt(answer, gold)
			}
			return items
		}
		for _, credit := range credits {
			for _, pool := range []release.Pool{release.Mean, release.GroupMean} {
				m := release.Metric{Credit: credit, Pool: pool, By: "kind"}
				var best, chance stat.Percent
				for _, answer := range answers {
					figure := *Sample(m, answering(answer)).Mean()
					best, chance = max(best, figure), chance+figure/stat.Percent(len(answers))
				}
				items := answering(nil)
				gotBest, gotChance := *BestSingleConstant(m, items).Sample.Mean(), *Chance(m, items)
				if math.Abs(float64(gotBest-best)) > 1e-9 || math.Abs(float64(gotChance-chance)) > 1e-9 {
					t.Fatalf("%v of %q: got %v and %v, want %v and %v", m, golds, gotBest, gotChance, best, chance)
				}
			}
		}
	}
}

func TestRankedGuess(t *testing.T) {
	right := []bool{true, true, false, false}
	for _, c := range []struct {
		ranks          []float64
		exact, overlap float64
	}{
		{[]float64{0, 0, 0, 0}, 1.0 / 6, 0.5},
		{[]float64{2, 1, 1, 0}, 0.5, 0.75},
		{[]float64{2, 0, 3, 0}, 0, 0.5},
	} {
		exact, overlap := RankedGuess(release.Exact, c.ranks, right, 2), RankedGuess(release.Overlap, c.ranks, right, 2)
		if math.Abs(exact-c.exact) > 1e-9 || math.Abs(overlap-c.overlap) > 1e-9 {
			t.Errorf("%+v: got %v and %v", c, exact, overlap)
		}
	}
}
