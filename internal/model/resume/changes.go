package resume

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Cause is what makes a request differ from the one that an earlier reply was to.
type Cause string

// The causes, as a message names them.
const (
	questionChanged   Cause = "question"
	videoChanged      Cause = "video"
	transcriptChanged Cause = "transcript"
	orderChanged      Cause = "order of options" // as shuffled for another id
	promptChanged     Cause = "wording or frames"
	unknownChange     Cause = "text or images" // the line does not record its sources
)

func causeOf(line, wanted *prediction.Record) Cause {
	switch was, now := line.Sources, wanted.Sources; {
	case !line.HasQuestionDigest():
		return unknownChange
	case was.Question != now.Question:
		return questionChanged
	case was.Video != now.Video:
		return videoChanged
	case was.Transcript != now.Transcript:
		return transcriptChanged
	case line.Shown != wanted.Shown:
		return orderChanged
	}
	return promptChanged
}

// Causes formats counts by cause: "1 because its question changed, 3 because their video changed".
// A sole cause needs no count.
func Causes(counts map[Cause]int) string {
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		whose := "their"
		if counts[cause] == 1 {
			whose = "its"
		}
		part := fmt.Sprintf("because %s %s changed", whose, cause)
		if len(counts) > 1 {
			part = fmt.Sprintf("%d %s", counts[cause], part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// Changes count how a plan differs from what its predictions file was last written for.
type Changes struct {
	gold.Changes
	// Requests have changed though their questions have not, and ByCause says how.
	Requests int
	ByCause  map[Cause]int
	Unwanted int // replies to requests that are outside the split, the limit or the build
	Restored int // replies that were set aside, and are used again
	Shared   int // replies that another run got
}

// A replacement is a wanted record, and its request.
type replacement struct {
	*prediction.Record
	request int
}

// replacements finds the wanted record that takes a stored line's place.
type replacements struct {
	byID       map[prediction.Key]replacement
	byQuestion map[prediction.Key][]replacement // a question's digest stands for the id
	// byLooks is for a line that has no such digest, and whose id is gone.
	byLooks map[looks][]replacement
}

// looks are what any line records of its question.
type looks struct {
	clip, gold        string
	options, rotation int
}

func looksOf(r *prediction.Record) looks {
	return looks{r.Clip, strings.Join(r.Unshuffled(r.Gold), "\n"), r.Options, r.Rotation}
}

func (s *State) replacements() replacements {
	all := replacements{map[prediction.Key]replacement{}, map[prediction.Key][]replacement{}, map[looks][]replacement{}}
	stored := map[prediction.Key]bool{}
	for _, line := range s.file.Records {
		stored[line.Key()] = true
	}
	for i, wanted := range s.wanted {
		for _, record := range wanted {
			all.byID[record.Key()] = replacement{record, i}
			question := prediction.Key{ItemID: record.Sources.Question, Rotation: record.Rotation}
			if s.matched[i] == nil {
				all.byQuestion[question] = append(all.byQuestion[question], replacement{record, i})
			}
			if s.matched[i] == nil && !stored[record.Key()] {
				all.byLooks[looksOf(record)] = append(all.byLooks[looksOf(record)], replacement{record, i})
			}
		}
	}
	return all
}

// of follows a question to another id. Its Record is nil where no request about the item is made.
func (all replacements) of(line *prediction.Record) replacement {
	same := all.byID[line.Key()]
	moved := all.byQuestion[prediction.Key{ItemID: line.Sources.Question, Rotation: line.Rotation}]
	if len(moved) > 0 && (same.Record == nil || same.Sources.Question != line.Sources.Question) {
		return moved[0]
	}
	if alike := all.byLooks[looksOf(line)]; same.Record == nil && !line.HasQuestionDigest() && len(alike) > 0 {
		all.byLooks[looksOf(line)] = alike[1:]
		return alike[0]
	}
	return same
}

// classifyUnused finds out why each stored reply that matches no request is no longer used.
func (s *State) classifyUnused() {
	s.Changes.ByCause = map[Cause]int{}
	items := map[string]release.Item{}
	for _, item := range s.plan.Key.Items {
		items[s.plan.Key.Question(item.ID)] = item
	}
	replacements, inTheFile := s.replacements(), map[string]bool{}
	for _, line := range s.file.Records {
		inTheFile[line.Sources.Question] = true
	}
	for _, r := range s.replies {
		// Another choice of frames is another run, and no change to this one.
		if r.used || r.location == inOtherFile && !r.first().Run.SameInputs(s.plan.Run.Conditions) {
			continue
		}
		line, cause := r.first(), Cause("")
		if next := replacements.of(line); next.Record != nil {
			i := next.request
			cause = causeOf(line, next.Record)
			switch {
			case cause == questionChanged && inTheFile[next.Sources.Question],
				cause == unknownChange && s.matched[i] != nil && s.matched[i].location == inFile:
				cause = "" // its id now belongs to another question
			case s.matched[i] == nil && s.Changed[i] == "":
				s.Changed[i] = cause
			}
		}
		if r.location == inFile {
			s.outdated = true
			s.count(line, cause, items)
		}
	}
}

// count counts a reply that leaves the file. cause is empty if no request about its item is made.
// items are the plan's, by their questions.
func (s *State) count(line *prediction.Record, cause Cause, items map[string]release.Item) {
	c := &s.Changes
	item, stillExists := items[line.Sources.Question]
	if !line.HasQuestionDigest() {
		item, stillExists = s.plan.Key.Item(line.ItemID)
	}
	switch {
	case cause == questionChanged:
		c.Edited += 1 - min(line.Rotation, 1)
	case cause != "":
		c.Requests++
		c.ByCause[cause]++
	case line.Run.Split != s.plan.Run.Split, s.plan.Key.InOtherSplit(line.ItemID),
		stillExists && (len(item.Gold) > 0 || len(line.Gold) == 0):
		c.Unwanted++
	case line.Rotation > 0:
	case stillExists:
		c.Withdrawn++
	default:
		c.Removed++
	}
}

// String says what has changed, and is empty if nothing has.
func (c Changes) String() string {
	phrases := c.Phrases()
	if c.Requests > 0 {
		phrases = append(phrases,
			fmt.Sprintf("%s changed (%s)", plural.Count(c.Requests, "request"), Causes(c.ByCause)))
	}
	for _, change := range []struct {
		n    int
		what string
	}{
		{c.Unwanted, "no longer in the split, the limit or the build"},
		{c.Restored, "answered by replies that were set aside"},
		{c.Shared, "answered by another run's replies to identical requests"},
	} {
		if change.n > 0 {
			phrases = append(phrases, plural.Count(change.n, "request")+" "+change.what)
		}
	}
	return strings.Join(phrases, "; ")
}
