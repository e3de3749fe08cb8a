package validate

import (
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A taskTally is what the items of one task add up to.
type taskTally struct {
	release.Task
	// lines has the line of each id's first item, by the id's hash: the ids themselves would take
	// several times the memory, and two of a million share a hash once in 37 million releases.
	lines map[uint64]int32

	first     release.Position // of its first item with options
	positions []positionTally
	stills    int // items whose options are stills
	inOrder   int // those with their stills in time order
}

// A positionTally compares how often an option is right with how often chance would make it so.
type positionTally struct {
	items, right int
	expected     float64
}

func (c *checker) checkItems(report *Report) {
	tallies := map[string]*taskTally{}
	for _, task := range c.rel.Tasks() {
		tallies[task.Name] = &taskTally{Task: task, lines: map[uint64]int32{}}
	}
	seed := maphash.MakeSeed()
	var clip *release.Clip
	for item := range c.rel.Items() {
		report.Items++
		if item.BadGold {
			report.BadAnswers++
		} else if len(item.Gold) == 0 {
			report.Unscored++
		}
		t := tallies[item.Task]
		hash := maphash.String(seed, item.ID)
		if line, seen := t.lines[hash]; seen {
			c.flag(&item, release.Error, "repeated-id", "item_id", "%s is also the id of the item on line %d; "+
				"each item needs an id of its own", records.Quote(item.ID), line)
		} else {
			t.lines[hash] = int32(item.Pos.Line)
		}
		if clip == nil || clip.ID != item.ClipID {
			clip = c.rel.FindClip(item.ClipID)
		}
		if clip != nil {
			c.checkTimes(&item, clip)
		} else if !c.misread[item.ClipID] {
			c.flag(&item, release.Error, "unknown-clip", "video_id",
				"found %s, which is not a clip of the release", records.Quote(item.ClipID))
		}
		switch t.AnswerOf(item).Kind {
		case release.Letters:
			c.checkOptions(&item, t)
			c.checkAnswer(&item, t)
		case release.Grounded:
			item.Gold = item.Gold[:min(1, len(item.Gold))] // its letter
			c.checkOptions(&item, t)
			c.checkAnswer(&item, t)
		default:
		}
	}
	for _, t := range tallies {
		c.checkBalance(t)
	}
}

func (c *checker) flag(item *release.Item, severity release.Severity, rule, field, format string, args ...any) {
	f := item.Pos.Errorf(rule, c.field(field, item.Pos, item.Groups), format, args...)
	f.Severity = severity
	c.add(f)
}

func (c *checker) checkTimes(item *release.Item, clip *release.Clip) {
	check := func(field string, at time.Duration) {
		if !outside(clip, at) {
			return
		}
		hint := ""
		if clip.Start > 0 && at >= clip.Start && at <= clip.End {
			hint = "; times count from the clip's start, not the video's"
		}
		c.flag(item, release.Error, "time-outside-clip", field, "found %s, expected a time within the clip, 0 to %s%s",
			release.Seconds(at), release.Seconds(clip.End-clip.Start), hint)
	}
	for _, at := range item.Evidence {
		if !slices.Contains(item.Options, release.Option{IsStill: true, At: at}) {
			check("evidence", at)
		}
	}
	for _, option := range item.Options {
		if option.IsStill {
			check("options", option.At)
		}
	}
}

func (c *checker) checkOptions(item *release.Item, t *taskTally) {
	severity, rule := release.Warning, "equal-options"
	if t.DistinctOptions {
		severity, rule = release.Error, "repeated-option"
	}
	first := make(map[release.Option]int, len(item.Options))
	for i, option := range item.Options {
		option.Text, option.At = strings.TrimSpace(option.Text), option.At.Round(time.Millisecond)
		if j, seen := first[option]; seen {
			shown := records.Quote(option.Text)
			if option.IsStill {
				shown = release.Seconds(option.At).String() + " s"
			}
			c.flag(item, severity, rule, "options", "options %s and %s are both %s; expected all to differ",
				release.Letter(j), release.Letter(i), shown)
			break
		}
		first[option] = i
	}
	if len(item.Options) > 2 && item.Options[0].IsStill {
		t.stills++
		if slices.IsSortedFunc(item.Options, func(a, b release.Option) int {
			return int((a.At - b.At).Milliseconds())
		}) {
			t.inOrder++
		}
	}
	if t.first.File == "" {
		t.first = item.Pos
	}
}

func (c *checker) checkAnswer(item *release.Item, t *taskTally) {
	if len(item.Gold) == 0 || len(item.Options) == 0 {
		return
	}
	right := make([]bool, len(item.Options))
	for _, letter := range item.Gold {
		switch i := optionIndex(letter); {
		case i < 0 || i >= len(right):
			c.flag(item, release.Error, "answer-not-an-option", "answer", "found %s, expected the position of an "+
				"option, A to %s", records.Quote(letter), release.Letter(len(right)-1))
			return
		case right[i]:
			c.flag(item, release.Error, "repeated-answer", "answer", "found %s twice, expected different letters",
				letter)
			return
		default:
			right[i] = true
		}
	}
	if form := t.AnswerOf(*item); form.Kind == release.Letters && form.Max == 0 {
		return // options that are labels to tick have fixed places, and some labels are commoner
	}
	for len(t.positions) < len(right) {
		t.positions = append(t.positions, positionTally{})
	}
	for i, isRight := range right {
		p := &t.positions[i]
		p.items++
		p.expected += float64(len(item.Gold)) / float64(len(right))
		if isRight {
			p.right++
		}
	}
}

func optionIndex(letter string) int {
	if len(letter) != 1 {
		return -1
	}
	return int(letter[0]) - 'A'
}

// falseAlarmRate is the share of fair releases in which a task gets a warning about its positions.
const falseAlarmRate = 0.001

// checkBalance warns where a model could score without looking.
func (c *checker) checkBalance(t *taskTally) {
	file := release.Position{File: t.first.File}
	// Shuffling leaves one list of five in 120 in order. A single item proves nothing.
	if t.inOrder >= 2 && t.inOrder*4 >= t.stills {
		c.add(t.first.Warnf("options-in-time-order", c.field("options", file, nil),
			"%d of the %d items of task %s list their stills in time order, which reveals which one is the evidence; "+
				"expected them shuffled", t.inOrder, t.stills, t.Name))
	}
	for i, p := range t.positions {
		chance := p.expected / float64(p.items)
		share := float64(p.right) / float64(p.items)
		pValue := distuv.Binomial{N: float64(p.items), P: chance}.Survival(float64(p.right - 1))
		unlikely := share > chance*1.1 && pValue*float64(len(t.positions)) < falseAlarmRate
		// A sample too small for any test still shows it when every answer is the same.
		always := p.right == p.items && p.items == t.positions[0].items && math.Pow(chance, float64(p.items)) < 0.05
		if unlikely || always {
			c.add(t.first.Warnf("answer-position", c.field("answer", file, nil),
				"%s is right in %d of the %d items of task %s (%s), expected about %s; shuffle the options",
				release.Letter(i), p.right, p.items, t.Name, percent(share), percent(chance)))
		}
	}
}

func percent(share float64) string { return strconv.Itoa(int(math.Round(100*share))) + "%" }
