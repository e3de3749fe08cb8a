package audit

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/release"
)

// invented is a benchmark in memory, with one task.
type invented struct {
	release.Benchmark
	task   release.Task
	items  []release.Item
	clips  []release.Clip
	random *rand.Rand
}

func (b *invented) Tasks() []release.Task         { return []release.Task{b.task} }
func (b *invented) Items() iter.Seq[release.Item] { return slices.Values(b.items) }

func (b *invented) release() *release.Release {
	return &release.Release{Kind: "invented", Title: "Invented", Clips: b.clips, Benchmark: b}
}

// invent makes n questions, five to a clip, in which nothing tells the right option.
func invent(seed uint64, n, options int) *invented {
	b := &invented{random: rand.New(rand.NewPCG(seed, 1)), task: release.Task{
		Name: "qa", Answer: release.Answer{Kind: release.Letters, Min: 1, Max: 1},
		Metrics: []release.Metric{{Key: "accuracy", Credit: release.Exact, Pool: release.Mean}},
	}}
	for i := range n {
		clip := fmt.Sprintf("clip%04d", i/5)
		if i%5 == 0 {
			b.clips = append(b.clips, release.Clip{ID: clip, End: 2 * time.Second})
		}
		it := release.Item{ID: fmt.Sprint("q", i), Task: "qa", ClipID: clip, Question: b.sentence()}
		for range options {
			it.Options = append(it.Options, release.Option{Text: b.sentence()})
		}
		it.Gold = []string{release.Letter(b.random.IntN(options))}
		b.items = append(b.items, it)
	}
	return b
}

// sentence has a few common words and many rare ones, as speech does.
func (b *invented) sentence() string {
	var said []string
	for range 3 + b.random.IntN(6) {
		said = append(said, fmt.Sprint("w", int(math.Pow(2000, b.random.Float64()))))
	}
	return strings.Join(said, " ")
}

// withStills turns the options into frames.
func (b *invented) withStills() *invented {
	for _, it := range b.items {
		for i, second := range b.random.Perm(30)[:len(it.Options)] {
			it.Options[i] = release.Option{IsStill: true, At: time.Duration(second) * time.Second}
		}
	}
	return b
}

// withCues asks for two of the options, which come from a set of ten.
func (b *invented) withCues() *invented {
	b.task.Answer.Min, b.task.Answer.Max, b.task.DistinctOptions = 2, 2, true
	b.task.Metrics[0].Credit = release.Overlap
	for n, it := range b.items {
		for i, cue := range b.random.Perm(10)[:len(it.Options)] {
			it.Options[i].Text = fmt.Sprint("cue", cue)
		}
		right := b.random.Perm(len(it.Options))
		b.items[n].Gold = []string{release.Letter(right[0]), release.Letter(right[1])}
	}
	return b
}

// withRatings asks for a score from -2 to 2.
func (b *invented) withRatings() *invented {
	b.task.Answer = release.Answer{Kind: release.Rating, Min: -2, Max: 2}
	for n := range b.items {
		b.items[n].Options, b.items[n].Gold = nil, []string{fmt.Sprint(b.random.IntN(5) - 2)}
	}
	return b
}

// plant changes as many items as lift a shortcut ten points above chance.
func (b *invented) plant(chance float64, leak func(*release.Item)) *invented {
	for _, n := range b.random.Perm(len(b.items))[:int(0.1/(1-chance)*float64(len(b.items)))] {
		leak(&b.items[n])
	}
	return b
}

func rightOption(it *release.Item) *release.Option { return &it.Options[it.Gold[0][0]-'A'] }

func (b *invented) audit(t *testing.T, opts Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), b.release(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func checkNamed(t *testing.T, r *Report, name string) *Check {
	t.Helper()
	i := slices.IndexFunc(r.Checks, func(c *Check) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no check %s", name)
	}
	return r.Checks[i]
}
