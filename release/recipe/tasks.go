package recipe

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A protocol is how questions are asked and scored, as it is written: at a recipe's top for all its tasks, or in
// one task. A task's item adds to the shared one key by key, and each of its other keys replaces the shared one.
type protocol struct {
	Item       map[string]records.ID      `json:"item"`
	Prompts    map[string]records.ID      `json:"prompts"`
	Metrics    map[string]*metricDocument `json:"metrics"`
	MeanOver   jsonfile.Strings           `json:"mean_over"`
	Show       *showDocument              `json:"show"`
	Judge      *judgeDocument             `json:"judge"`
	Submission map[string]records.ID      `json:"submission"`
	Split      string                     `json:"split"`
}

type taskDocument struct {
	Own      protocol              `json:",inline"`
	Title    string                `json:"title"`
	When     records.ID            `json:"when"`
	Clip     map[string]records.ID `json:"clip"`
	Optional bool                  `json:"optional"`
}

type showDocument struct {
	Frames     records.ID       `json:"frames,omitempty"`
	FPS        records.ID       `json:"fps,omitempty"`
	MaxFrames  records.ID       `json:"max_frames,omitempty"`
	Sampling   release.Sampling `json:"sampling,omitempty"`
	Audio      bool             `json:"audio,omitempty"`
	Timestamps *bool            `json:"timestamps,omitempty"` // by default, where an answer has spans
	System     string           `json:"system,omitempty"`
}

// A taskSpec is one task of a recipe, with all that it inherits.
type taskSpec struct {
	// name is empty in a recipe that names no task and no answer type. Its items with options and those without
	// then make a task each.
	name, title string
	pos         release.Position
	optional    bool
	split       string

	when       *program
	clip       *clipPrograms // nil where it is asked about the record's clip
	item       itemPrograms
	prompts    []setting
	show       showDocument
	metrics    []metricSpec
	meanOver   metricSpec // its groups alone are set, if anything is
	judge      *judgeSpec
	submission []setting // named by their formats
}

// wholeNumber reads what the schema has checked.
func wholeNumber(text records.ID) int {
	n, _ := strconv.Atoi(string(text))
	return n
}

func (s showDocument) inputs() release.Inputs {
	fps, _ := finite(string(s.FPS))
	return release.Inputs{
		Frames: wholeNumber(s.Frames), FPS: fps, MaxFrames: wholeNumber(s.MaxFrames), Sampling: s.Sampling,
		Audio: s.Audio, Timestamps: s.Timestamps != nil && *s.Timestamps,
	}
}

func (b *builder) addTasks(doc *document) error {
	if doc.Clip["split"] == "" {
		b.recipe.split = doc.Shared.Split
	}
	if doc.Tasks == nil && doc.Shared.Item != nil {
		name := ""
		if doc.Shared.Item["type"] != "" {
			name = taskQA
		}
		return b.addTask(name, "", new(taskDocument), doc.Shared)
	}
	for _, name := range inOrder(b, "tasks.", doc.Tasks) {
		if err := b.addTask(name, "tasks."+name+".", cmp.Or(doc.Tasks[name], new(taskDocument)), doc.Shared); err != nil {
			return err
		}
	}
	return nil
}

// inherited gives a task's own value of a key and that key's path, or else the shared ones.
func inherited[V any](isOwn bool, prefix, key string, own, shared V) (V, string) {
	if isOwn {
		return own, prefix + key
	}
	return shared, key
}

var bareWord = regexp.MustCompile(`^[A-Za-z][\w/ -]*$`)

func (b *builder) addTask(name, prefix string, doc *taskDocument, shared protocol) error {
	own := doc.Own
	t := &taskSpec{
		name: name, title: doc.Title, pos: b.at(cmp.Or(strings.TrimSuffix(prefix, "."), "item")), optional: doc.Optional,
		split: cmp.Or(own.Split, shared.Split), when: b.add(prefix+"when", doc.When, b.variables),
		item: b.item(prefix, own.Item, shared.Item), show: *cmp.Or(own.Show, shared.Show, new(showDocument)),
	}
	if t.item.question == nil {
		return records.Errorf(t.pos, ruleRecipe, prefix+"item", "it has no question; give it item.question")
	}
	if doc.Clip != nil {
		t.clip = new(b.clip(prefix+"clip.", doc.Clip))
		t.clip.split = cmp.Or(t.clip.split, b.recipe.clip.split)
	}
	t.prompts = b.named(inherited(own.Prompts != nil, prefix, "prompts.", own.Prompts, shared.Prompts))
	t.submission = b.named(inherited(own.Submission != nil, prefix, "submission.", own.Submission, shared.Submission))
	var err error
	if t.judge, err = b.judge(inherited(own.Judge != nil, prefix, "judge.", own.Judge, shared.Judge)); err != nil {
		return err
	}
	if p := t.item.typeProgram; p != nil && bareWord.MatchString(p.text) {
		return records.Errorf(p.pos, ruleRecipe, p.key, "there is no answer type %s; choose %s", p.text, typeNames())
	}
	t.metrics = b.metrics(inherited(own.Metrics != nil, prefix, "metrics.", own.Metrics, shared.Metrics))
	groups, key := inherited(own.MeanOver != nil, prefix, "mean_over", own.MeanOver, shared.MeanOver)
	t.meanOver = metricSpec{metricDocument: metricDocument{MeanOver: groups}, path: key, pos: b.at(key)}
	b.recipe.tasks = append(b.recipe.tasks, t)
	return nil
}

// named makes the programs of a mapping, which run on items.
func (b *builder) named(programs map[string]records.ID, prefix string) (all []setting) {
	for _, name := range inOrder(b, prefix, programs) {
		all = append(all, setting{name, b.add(prefix+name, programs[name], nil)})
	}
	return all
}

// optionsInQuestion is the value of item.options that takes them from the question's last lines.
const optionsInQuestion = "in_question"

func (b *builder) item(prefix string, own, shared map[string]records.ID) itemPrograms {
	text := func(key string) records.ID { return cmp.Or(own[key], shared[key]) }
	add := func(key string) *program {
		written, path := inherited(own[key] != "", prefix, "item."+key, own[key], shared[key])
		return b.add(path, written, b.variables)
	}
	item := itemPrograms{
		id: add("id"), question: add("question"), answer: add("answer"), spans: add("spans"), groups: add("groups"),
		notes: add("notes"), optionLabels: add("option_labels"), inQuestion: text("options") == optionsInQuestion,
		fewest: cmp.Or(wholeNumber(text("fewest_options")), 2), numberRepeats: text("repeated_ids") == "number",
		placeRepeats: text("repeated_ids") == "place",
		answerIs:     choice.Form(text("answer_is")), advice: "`answer_is: %s` in the recipe's item",
	}
	if !item.inQuestion {
		item.options = add("options")
	}
	if name := string(text("type")); answerTypes[name] != nil {
		item.typeName = name
	} else {
		item.typeProgram = add("type")
	}
	return item
}
