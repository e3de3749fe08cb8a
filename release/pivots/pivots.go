// Package pivots is the adapter for PIVOTSBench, and for any benchmark in its format: directed pairs
// of people in a clip, scored on the dimensions of a Rubric (Task 1), with the frame (Task 2) and the
// cues (Task 3) that support a score.
package pivots

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// Adapter reads a release's folder, its data folder, or one task's file by itself.
var Adapter = release.Adapter{
	Kind: kind, Read: read, Recognize: recognize, Annotations: annotations,
	Detect: func(path string) bool {
		_, err := locate(path)
		return err == nil
	},
}

const kind = "pivots"

// The tasks, as indexes.
const (
	scoring = iota
	keyFrame
	causal
	taskCount
)

var taskFiles = [taskCount]string{"task1_scoring.jsonl", "task2_keyframe.jsonl", "task3_causal.jsonl"}

const (
	optionCount = 5
	answerCues  = 2
	byDimension = "dimension"
	bySource    = "source"
)

func tasks(scale scoreScale) [taskCount]release.Task {
	accuracy := release.Metric{Key: "accuracy", Credit: release.Exact, Pool: release.Mean}
	breakdowns := []string{byDimension, bySource}
	return [...]release.Task{{
		Name: "1", Title: "Relationship scores",
		Settings:   []string{separate, joint, pairwise, multiStage, inContext},
		Answer:     release.Answer{Kind: release.Rating, Min: scale.Min, Max: scale.Max},
		Metrics:    []release.Metric{{Key: "avg", Credit: release.Exact, Pool: release.GroupMean, By: byDimension}},
		Breakdowns: breakdowns,
	}, {
		Name: "2", Title: "Key frame", Settings: []string{separate},
		Answer:  release.Answer{Kind: release.Letters, Min: 1, Max: 1},
		Metrics: []release.Metric{accuracy}, Breakdowns: breakdowns, ContextStills: 8, DistinctOptions: true,
	}, {
		Name: "3", Title: "Visual cues", Settings: []string{separate},
		Answer: release.Answer{Kind: release.Letters, Min: answerCues, Max: answerCues},
		Metrics: []release.Metric{
			{Key: "accuracy", Credit: release.Overlap, Pool: release.Mean},
			{Key: "full_credit_rate", Credit: release.Exact, Pool: release.Mean},
		},
		Breakdowns: breakdowns, DistinctOptions: true,
	}}
}

// A benchmark is a release, read.
type benchmark struct {
	layout
	rubric    *Rubric
	ownRubric bool // the release has a rubric's file, so it is not PIVOTSBench itself
	badRubric bool // that file is unusable, and so no record was read: each would seem wrong
	schemas   [taskCount]*records.Schema
	texts     map[string]string   // the files of prompts/, by name
	questions map[string]template // by their keys in questions.json
	unworded  bool

	pairs     []*pair
	byPair    map[pairKey]*pair
	keyFrames []*choice
	causals   []*choice

	unread [taskCount]int // lines that gave no record
	// warnings are those that only reading can give, since it merges the clips' descriptions.
	warnings []release.Finding
}

// A heading is what the records of all tasks begin with.
type heading struct {
	id              string
	clip            *release.Clip
	subject, target string
	provenance      string
	pos             release.Position
}

// A pair is a Task 1 record: subject's relationship to target.
type pair struct {
	heading
	withheld       bool     // this record has a null youtube_id, whatever others have
	url, localFile string   // as this record gives them
	ratings        []rating // in the rubric's order
}

// support is kept apart from its rating, since most of a large release's ratings have none.
type support struct {
	rationale string
	cues      []string
}

var noSupport = new(support)

type rating struct {
	*support
	at      time.Duration
	score   int8
	scored  bool
	bad     bool // its score is off the scale
	timed   bool
	present bool // the record has the dimension
}

func (b *benchmark) newPair(h heading) *pair {
	p := &pair{heading: h, ratings: make([]rating, len(b.rubric.Dimensions))}
	for d := range p.ratings {
		p.ratings[d].support = noSupport
	}
	return p
}

// A question is about one score of a pair.
type question struct {
	heading
	dimension int
	score     *int8
}

// A choice is a record of Task 2, whose options are times, or of Task 3, whose options are cues.
type choice struct {
	question
	times     []time.Duration
	cues      []string        // their keys
	answer    []string        // positions among the options
	evidence  []time.Duration // Task 3's frame, or Task 2's answer if that is an option
	rationale string
}

// rightCues are those that the answer names.
func (c *choice) rightCues() (cues []string) {
	for i, cue := range c.cues {
		if slices.Contains(c.answer, release.Letter(i)) {
			cues = append(cues, cue)
		}
	}
	return cues
}

// A pairKey matches names as item ids do, whatever their case and punctuation.
type pairKey struct {
	clip            *release.Clip
	subject, target string
}

func (h *heading) key() pairKey    { return pairKey{h.clip, Slug(h.subject), Slug(h.target)} }
func (k pairKey) reverse() pairKey { return pairKey{k.clip, k.target, k.subject} }

// A layout is where a release keeps its files.
type layout struct {
	root string
	data string // "data/", or empty where the records are in root
	only string // the one file to read, where the user named a file
	// scoresOnly leaves out the files of Tasks 2 and 3.
	scoresOnly bool
}

func locate(path string) (layout, error) {
	info, err := os.Stat(path)
	if err != nil {
		return layout{}, err
	}
	if name := filepath.Base(path); !info.IsDir() && slices.Contains(taskFiles[:], name) {
		return layout{root: filepath.Dir(path), only: name}, nil
	}
	for _, l := range []layout{{root: path, data: "data/"}, {root: path}} {
		if !slices.ContainsFunc(taskFiles[:], func(name string) bool { return l.dataFile(name).Exists() }) {
			continue
		}
		if l.data == "" { // the prompts of a data folder are beside it
			abs, _ := filepath.Abs(path)
			if resolved, err := filepath.EvalSymlinks(abs); err == nil && filepath.Base(resolved) == "data" {
				return layout{root: filepath.Dir(resolved), data: "data/"}, nil
			}
		}
		return l, nil
	}
	return layout{}, fmt.Errorf("%s is not a PIVOTSBench release: it has no data/%s, nor another task's file",
		path, taskFiles[scoring])
}

// annotations are the texts and tables of the data folder and of the prompts.
func annotations(at string, _ release.Options, names []string) []string {
	data, prompts := "data/", promptsFolder
	hasTasks := func(folder string) bool {
		return slices.ContainsFunc(taskFiles[:], func(name string) bool { return slices.Contains(names, folder+name) })
	}
	if !hasTasks(data) {
		data = ""
		if filepath.Base(at) == "data" {
			prompts = "../" + prompts
		}
	}
	if !hasTasks(data) || slices.Contains(taskFiles[:], filepath.Base(at)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		folder, _ := path.Split(name)
		isData := slices.Contains([]string{data, data + "schema/", data + "stats/"}, folder) &&
			slices.Contains([]string{".json", ".jsonl", ".csv"}, path.Ext(name))
		return folder != prompts && !isData
	})
}

// file is the release's file of that name, which does not exist where only another is read.
func (l layout) file(name string) records.File {
	switch l.only {
	case "":
		return records.In(l.root, name)
	case name:
		return records.Named(filepath.Join(l.root, name)).As(name)
	}
	return records.File{Name: name}
}

func (l layout) dataFile(name string) records.File {
	if l.scoresOnly && slices.Contains(taskFiles[keyFrame:], name) {
		return records.File{Name: name}
	}
	return l.file(l.data + name)
}
