package pivots

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

const (
	promptsFolder  = "prompts/"
	definitionFile = "pivots_definition.md"
	questionsFile  = "questions.json"
)

// A template is a text cut at its placeholders: odd pieces are their names, without braces.
type template []string

var placeholder = regexp.MustCompile(`\{[A-Za-z_][A-Za-z0-9_]*\}`)

func parseTemplate(text string) (t template) {
	from := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		t = append(t, text[from:at[0]], text[at[0]+1:at[1]-1])
		from = at[1]
	}
	return append(t, text[from:])
}

// The keys of questions.json.
const (
	askScore    = "task1"
	askJoint    = "task1_joint"
	askPairwise = "task1_pairwise"
	askFrame    = "task2"
	askCues     = "task3"
)

// questions holds the question lines, which the published release does not.
type questions map[string]template

var defaultQuestions = map[string]string{
	askScore: "What is the score on dimension {dimension} ({dimension_name}) from {subject} to {target}?",
	askJoint: "What are the six scores from {subject} to {target}, in the order P, I, V, O, T, S?",
	askPairwise: "What are the six scores from {subject} to {target}, " +
		"and then the six from {target} to {subject}, each in the order P, I, V, O, T, S?",
	askFrame: "Which of the five images best supports the score " +
		"on dimension {dimension} ({dimension_name}) from {subject} to {target}?",
	askCues: "Which two visual cues in the image best support the score " +
		"on dimension {dimension} ({dimension_name}) from {subject} to {target}? " +
		"Choose exactly two options, and give both letters with a comma between them.",
}

// questionPlaceholders lists what a question line can hold. Task 1's may not hold their own answer.
func questionPlaceholders(key string) []string {
	all := []string{"subject", "target", "dimension", "dimension_name", "score"}
	switch key {
	case askJoint, askPairwise:
		return all[:2]
	case askScore:
		return all[:4]
	}
	return all
}

func (r *reader) readPrompts() {
	r.texts = map[string]string{}
	wordings := defaultQuestions
	if r.ownRubric {
		r.texts, wordings = r.rubric.templates(), r.rubric.questionLines()
	}
	for _, name := range append(slices.Concat(templateFiles[:]...), definitionFile) {
		if file := r.file(promptsFolder + name); r.have(file) {
			if text, err := file.Text(); r.ok(err) {
				r.texts[name] = text
			}
		}
	}
	r.questions = questions{}
	for key, text := range wordings {
		r.questions[key] = parseTemplate(text)
	}
	file := r.file(promptsFolder + questionsFile)
	if !r.have(file) {
		return
	}
	whole, err := file.JSON()
	if !r.ok(err) {
		return
	}
	for member, err := range whole.Elements() {
		var text string
		if r.ok(err) && r.ok(member.Decode(&text)) {
			r.overrideQuestion(member.Pos, member.Key, text)
		}
	}
}

func (r *reader) overrideQuestion(pos release.Position, key, text string) {
	if r.questions[key] == nil {
		r.bad(pos, "", "found the key %s, expected one of %s",
			records.Quote(key), strings.Join(slices.Sorted(maps.Keys(defaultQuestions)), ", "))
		return
	}
	t := parseTemplate(text)
	for i := 1; i < len(t); i += 2 {
		if known := questionPlaceholders(key); !slices.Contains(known, t[i]) {
			r.warnings = append(r.warnings, unknownPlaceholder(pos, key, t[i], known))
			t[i] = "{" + t[i] + "}"
		}
	}
	r.questions[key] = t
}

func unknownPlaceholder(pos release.Position, field, name string, known []string) release.Finding {
	return pos.Warnf("unknown-placeholder", field,
		"found {%.80s}, which would reach the model unfilled; expected one of {%s}", name, strings.Join(known, "}, {"))
}

// fillQuestion fills in a question line.
func (b *benchmark) fillQuestion(t template, q question) string {
	var line strings.Builder
	line.Grow(160)
	for i, piece := range t {
		if i%2 == 1 {
			switch piece {
			case "subject":
				piece = q.subject
			case "target":
				piece = q.target
			case "dimension":
				piece = b.rubric.key(q.dimension)
			case "dimension_name":
				piece = b.rubric.Dimensions[q.dimension].Name
			case "score":
				if piece = "unknown"; q.score != nil {
					piece = b.rubric.signed(*q.score)
				}
			}
		}
		line.WriteString(piece)
	}
	return line.String()
}
