package label

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// Kind says which labels clips have. It is named after the pipeline that drafts them.
type Kind string

// kinds registers the kinds. Each also has its fields in Clip and Answer, which are the stored formats.
var kinds = []*kindSpec{
	&pivotsKind,
	&chainsKind,
	&motivationsKind,
}

// Kinds lists them all. The first is the default.
var Kinds = func() (names []Kind) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}()

// A kindSpec is all that the stages need to know of a Kind.
type kindSpec struct {
	name Kind
	// types are its types of label, each after those that it needs. A benchmark asks about the last.
	types []typeSpec
	count func(*Clip) int
	check func(*Clip, Header) error
	// encode gives a release's files by their slash-separated names. The build may be nil.
	encode func(context.Context, *Set, *manifest.Build) (map[string][]byte, error)

	// The rest are optional.
	defaultRubric func() *Rubric
	readRubric    func(path string) (*Rubric, error)
	// required lists the labels that a rater must answer although the sheet may lack them.
	required func(Header, Sheet) []Key
	// pictures matches the names of a release's pictures, if labels are about a story and not a video.
	pictures string
	// derived matches the names of the files that 'benchcut candidates' adds to a release.
	derived string
}

// spec is empty for an unknown kind.
func (k Kind) spec() *kindSpec {
	if i := slices.Index(Kinds, k); i >= 0 {
		return kinds[i]
	}
	return &kindSpec{}
}

// Asked is the type of label that the kind's benchmark asks a model about.
func (k Kind) Asked() Type {
	types := k.spec().types
	return types[len(types)-1].name()
}

// HasStory reports whether labels are about a clip's Story. A release then holds its pictures, and no video.
func (k Kind) HasStory() bool { return k.spec().pictures != "" }

// DerivedFiles lists the files in a release's folder that were made from its labels by a later command.
func (k Kind) DerivedFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), k.spec().derived) // the pattern is valid, and an empty one matches nothing
	return names
}

// HasRubric reports whether labels are scores on a rubric's scale.
func (k Kind) HasRubric() bool { return k.spec().defaultRubric != nil }

// DefaultRubric is nil for a kind that has no rubric.
func (k Kind) DefaultRubric() *Rubric {
	if !k.HasRubric() {
		return nil
	}
	return k.spec().defaultRubric()
}

// ReadRubric reads and checks a rubric file.
func (k Kind) ReadRubric(path string) (*Rubric, error) {
	if !k.HasRubric() {
		return nil, option.Errorf("the pipeline %s takes no rubric", k)
	}
	return k.spec().readRubric(path)
}

// Required lists the labels that a rater must answer: the sheet's own, and any that those call for.
func (h Header) Required(sheet Sheet) []Key {
	keys := slices.Collect(maps.Keys(sheet))
	if required := h.Kind.spec().required; required != nil {
		keys = append(keys, required(h, sheet)...)
	}
	return keys
}

// A typeSpec says how the labels of one Type are rated and merged. Only isValid and needs can
// get a rejection, or an answer that is not valid.
type typeSpec interface {
	name() Type
	// each visits the clip's labels, each as an Answer that has no provenance.
	each(c *Clip, visit visitor)
	// add is the reverse of each, for one label of the sheet.
	add(c *Clip, sheet Sheet, key Key, p Provenance)
	// content is what a label says, by which a correction in the drafts file is noticed.
	content(clipID string, key Key, a Answer) []any
	// isValid reports whether an answer has the form that its key calls for, though it may be incomplete.
	isValid(h Header, key Key, a Answer) bool
	check(h Header, c Clip, sheet Sheet, key Key) error
	brief(a Answer) string

	needs(key Key, a Answer) []Key
	value(a Answer) string
	unanswered(a Answer) Answer
	vote(key Key, answers []Answer, voters int, median bool) (winner Answer, decided bool)
	measure(key Key, a Answer) []Measurement
}

type visitor func(key Key, a Answer, p *Provenance)

// typeDefaults has the optional methods of a typeSpec.
type typeDefaults struct{}

func (typeDefaults) needs(Key, Answer) []Key           { return nil }
func (typeDefaults) value(a Answer) string             { return a.String() }
func (typeDefaults) unanswered(a Answer) Answer        { return a }
func (typeDefaults) measure(Key, Answer) []Measurement { return nil }

func (typeDefaults) vote(key Key, answers []Answer, voters int, _ bool) (Answer, bool) {
	winner, votes := commonest(answers, func(a Answer) string { return a.Value(key) })
	return winner, 2*votes > voters
}

// spec is nil for OfClip, and for a type that no kind has.
func (t Type) spec() typeSpec {
	for _, k := range kinds {
		if spec := k.typeSpec(t); spec != nil {
			return spec
		}
	}
	return nil
}

func (k *kindSpec) typeSpec(t Type) typeSpec {
	for _, spec := range k.types {
		if spec.name() == t {
			return spec
		}
	}
	return nil
}

func (c *Clip) eachLabel(visit visitor) {
	for _, k := range kinds {
		for _, spec := range k.types {
			spec.each(c, visit)
		}
	}
}
