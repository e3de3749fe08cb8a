package label

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
)

// Kind says which labels clips have. It is named after the pipeline that drafts them.
type Kind string

// Kinds lists them all. The first is the default.
var Kinds = []Kind{Pivots, Chains, Motivations}

// Each kind, and each type of label, also has its fields in Clip and Answer, which are the stored formats.
var (
	kinds = map[Kind]kindSpec{Pivots: pivotsKind, Chains: chainsKind, Motivations: motivationsKind}
	types = map[Type]typeSpec{
		OfPerson: personType{}, OfScore: scoreType{},
		OfChain: chainType{}, OfQuestion: questionType{},
		OfBehaviour: behaviourType{},
	}
)

// A kindSpec is all that the stages need to know of a Kind.
type kindSpec struct {
	// types are its types of label, each after those that it needs. A benchmark asks about the last.
	types []Type
	// encode gives a release's files by their slash-separated names. The build may be nil.
	encode func(context.Context, *Set, *manifest.Build) (map[string][]byte, error)

	// The rest are optional.
	// required lists the labels that a rater must answer although the sheet may lack them.
	required func(Header, Sheet) []Key
	// pictures matches the names of a release's pictures, if labels are about a story and not a video.
	pictures string
	// derived matches the names of the files that 'benchcut candidates' adds to a release.
	derived string
}

// Asked is the type of label that the kind's benchmark asks a model about.
func (k Kind) Asked() Type { return kinds[k].types[len(kinds[k].types)-1] }

// HasStory reports whether labels are about a clip's Story. A release then holds its pictures, and no video.
func (k Kind) HasStory() bool { return kinds[k].pictures != "" }

// DerivedFiles lists the files in a release's folder that were made from its labels by a later command.
func (k Kind) DerivedFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), kinds[k].derived) // the pattern is valid, and an empty one matches nothing
	return names
}

// Required lists the labels that a rater must answer: the sheet's own, and any that those call for.
func (h Header) Required(sheet Sheet) []Key {
	keys := slices.Collect(maps.Keys(sheet))
	if required := kinds[h.Kind].required; required != nil {
		keys = append(keys, required(h, sheet)...)
	}
	return keys
}

// A typeSpec says how the labels of one Type are rated and merged. Only isValid and needs can
// get a rejection, or an answer that is not valid.
type typeSpec interface {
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

func (c *Clip) eachLabel(visit visitor) {
	for _, k := range Kinds {
		for _, t := range kinds[k].types {
			types[t].each(c, visit)
		}
	}
}
