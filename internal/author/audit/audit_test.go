package audit

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

var (
	plantings = flag.Int("plantings", 2, "how many seeded releases get each planted shortcut")
	releases  = flag.Uint64("releases", 400, "how many seeded releases with no shortcut are audited")
)

// The manual promises 1%. A true rate of 5% stays within that, over 400 releases, once in 80,000 times.
func TestAtMostOnePercentOfSoundReleasesAreFlagged(t *testing.T) {
	t.Parallel()
	var flagged []string
	for seed := range *releases {
		for _, c := range soundRelease(seed).audit(t, Options{}).Checks {
			if c.Flagged {
				flagged = append(flagged, fmt.Sprintf("seed %d: %s", seed, c.Name))
				break
			}
		}
	}
	t.Logf("%d of %d releases with no shortcut are flagged: %q", len(flagged), *releases, flagged)
	if 100*uint64(len(flagged)) > *releases {
		t.Error("that is more than 1%")
	}
}

// soundRelease has no shortcut. The seed also picks its size, and one of five kinds of question.
func soundRelease(seed uint64) *invented {
	n := []int{60, 300, 1000}[seed%3]
	switch seed % 5 {
	case 0:
		return invent(seed, n, 5).withStills()
	case 1:
		return invent(seed, n, 5).withCues()
	case 2:
		return invent(seed, n, 5).withRatings()
	case 3: // a clip's questions share their answer, so they are worth one
		b := invent(seed, n, 2)
		for i := range b.items {
			b.items[i].Gold = b.items[i/5*5].Gold
		}
		return b
	}
	return invent(seed, n, 5)
}

func TestAShortcutWorthTenPointsIsFound(t *testing.T) {
	t.Parallel()
	inText := func(leak func(*release.Item)) func(uint64) *invented {
		return func(seed uint64) *invented { return invent(seed, 1000, 4).plant(0.25, leak) }
	}
	for name, leaky := range map[string]func(uint64) *invented{
		"answer-position":    inText(func(it *release.Item) { it.Gold = []string{"C"} }),
		"longest-option":     inText(func(it *release.Item) { rightOption(it).Text += strings.Repeat(" w1", 20) }),
		"shortest-option":    inText(func(it *release.Item) { rightOption(it).Text = "w1" }),
		"most-like-question": inText(func(it *release.Item) { it.Question = rightOption(it).Text }),
		"option-words":       inText(func(it *release.Item) { rightOption(it).Text += " glad" }),
		"most-unlike-others": inText(func(it *release.Item) {
			for i := range it.Options {
				if &it.Options[i] != rightOption(it) {
					it.Options[i].Text = fmt.Sprint("all but one say the same ", i)
				}
			}
		}),
		"middle-time": func(seed uint64) *invented {
			return invent(seed, 1000, 5).withStills().plant(0.2, func(it *release.Item) {
				byTime := slices.SortedFunc(slices.Values(it.Options), func(a, b release.Option) int { return cmp.Compare(a.At, b.At) })
				it.Gold = []string{release.Letter(slices.Index(it.Options, byTime[2]))}
			})
		},
		"commonest-cues": func(seed uint64) *invented {
			return invent(seed, 1000, 5).withCues().plant(0.4, func(it *release.Item) {
				for i, cue := range []int{0, 1, 2 + int(it.ID[1])%3, 5 + int(it.ID[1])%2, 7 + int(it.ID[1])%3} {
					it.Options[i].Text = fmt.Sprint("cue", cue)
				}
				it.Gold = []string{"A", "B"}
			})
		},
		"commonest-answer": func(seed uint64) *invented {
			return invent(seed, 1000, 5).withRatings().plant(0.2, func(it *release.Item) { it.Gold = []string{"1"} })
		},
	} {
		for seed := range uint64(*plantings) {
			if c := checkNamed(t, leaky(seed).audit(t, Options{}), name); !c.Flagged {
				t.Errorf("%s, seed %d: %.1f against %.1f is not flagged", name, seed, c.Score, c.Chance)
			}
		}
	}
}

func TestFiguresOfAWorkedRelease(t *testing.T) {
	b := invent(1, 3, 4)
	for i, texts := range []string{"long one|b|c|d", "tied|also|c|d", "a|longest|c"} {
		b.items[i].Options, b.items[i].Gold, b.items[i].ClipID = nil, []string{"A"}, fmt.Sprint(i)
		for text := range strings.SplitSeq(texts, "|") {
			b.items[i].Options = append(b.items[i].Options, release.Option{Text: text})
		}
	}
	c := checkNamed(t, b.audit(t, Options{}), "longest-option")
	// (1 + 1/2 + 0) / 3, against (1/4 + 1/4 + 1/3) / 3.
	if c.Score != 50 || c.Chance.Round(2) != 27.78 || !slices.Equal(c.Items, []string{"q0"}) || c.Flagged {
		t.Errorf("got %+v", c)
	}
}

func TestTheIntervalCountsClipsAndNotItems(t *testing.T) {
	outcomes := func(perClip int) (all []outcome) {
		for i := range 100 * perClip {
			all = append(all, outcome{clip: fmt.Sprint(i / perClip), credit: indicator(i/perClip < 30)})
		}
		return all
	}
	// Wilson's interval for 30 of 100 is 21.9 to 39.6.
	for _, perClip := range []int{1, 20} {
		if got := figureOf(outcomes(perClip)).Interval.Floats(); math.Abs(got[0]-21.9) > 0.1 || math.Abs(got[1]-39.6) > 0.1 {
			t.Errorf("with %d equal items a clip, the interval is %v", perClip, got)
		}
	}
}

func TestRepeatsAndSharedVideosAreNamed(t *testing.T) {
	b := invent(1, 20, 4)
	b.items[3].Options[0].Text = "she puts the cup down"
	again := b.items[3]
	again.ID, again.ClipID, again.Question = "again", "clip0003", strings.ToUpper(again.Question)+"?"
	again.Options = slices.Clone(again.Options)
	slices.Reverse(again.Options)
	again.Gold = []string{release.Letter(3 - int(again.Gold[0][0]-'A'))}
	b.items = append(b.items, again)
	for i, split := range []string{"train", "train", "test", "test"} {
		b.clips[i].Splits, b.clips[i].YouTubeID = []string{split}, []string{"a", "b", "b", "c"}[i]
	}
	report := b.audit(t, Options{})
	for name, want := range map[string][]string{"repeated-questions": {"again"}, "shared-videos": {"clip0001", "clip0002"}} {
		if c := checkNamed(t, report, name); !c.Flagged || !slices.Equal(c.Items, want) {
			t.Errorf("%s lists %v, want %v", name, c.Items, want)
		}
	}
	if only := b.audit(t, Options{Split: "train"}); only.Items != 10 {
		t.Errorf("the train split has %d items", only.Items)
	}
	_, err := Run(t.Context(), b.release(), Options{Split: "val"})
	testenv.Contains(t, fmt.Sprint(err), "no such split; it has train, test")
}

func TestTheSubsetLeavesOutWhatFlaggedShortcutsSolve(t *testing.T) {
	b := invent(1, 1000, 4).plant(0.25, func(it *release.Item) { it.Gold = []string{"C"} })
	key := gold.Key{Release: b.release()}
	var want, got strings.Builder
	for _, it := range b.items {
		if it.Gold[0] != "C" {
			digest := gold.QuestionDigest(key.Clip(it.ClipID), it)
			fmt.Fprintf(&want, `{"task":"qa","item_id":%q,"question_digest":%q}`+"\n", it.ID, digest)
		}
	}
	if err := b.audit(t, Options{}).WriteSubset(&got); err != nil || got.String() != want.String() {
		t.Errorf("the subset has %d lines, want %d (%v)", strings.Count(got.String(), "\n"), strings.Count(want.String(), "\n"), err)
	}
}

func TestAReleasesTextStaysTextOnThePage(t *testing.T) {
	b := invent(1, 1000, 4).plant(0.25, func(it *release.Item) { it.Gold, it.ID = []string{"C"}, "<script>"+it.ID })
	var page strings.Builder
	if err := b.audit(t, Options{}).WritePage(&page); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, page.String(), "<svg", "&lt;script&gt;q", "Always answer C.")
	if strings.Contains(page.String(), "<script") {
		t.Error("an id became markup")
	}
}
