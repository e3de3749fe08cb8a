// Package validate finds what is wrong with a release, by rules that hold for every benchmark and
// by those of its adapter. The manual lists the rules.
package validate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A Report is all that was found, in the order of files and lines.
type Report struct {
	Benchmark  string            `json:"benchmark,omitempty"`
	Clips      int               `json:"clips"`
	Items      int               `json:"items"` // for Files, the records
	Unscored   int               `json:"items_without_gold"`
	BadAnswers int               `json:"items_with_bad_answer,omitempty"` // which are not among Unscored
	Unread     int               `json:"unread_items,omitempty"`          // which are not among Items
	Errors     int               `json:"errors"`
	Warnings   int               `json:"warnings"`
	Findings   []release.Finding `json:"findings"`

	root string // the folder that the findings' files count from
}

// Passes reports whether there is no error and, if strict, no warning either.
func (r *Report) Passes(strict bool) bool { return r.Errors == 0 && (!strict || r.Warnings == 0) }

// Release applies every rule.
func Release(rel *release.Release) *Report {
	var own []release.Finding
	var wg sync.WaitGroup
	wg.Go(func() { own = rel.Check() })
	c := newChecker(rel)
	report := &Report{Benchmark: rel.Kind, Clips: len(rel.Clips), Unread: len(rel.Unread), root: rel.Root}
	c.checkClips()
	c.checkClipWarnings()
	c.checkItems(report)
	wg.Wait()
	report.set(append(append(c.findings, rel.Findings...), own...))
	return report
}

// set takes findings over, and works in place: a long list can have one on every row.
func (r *Report) set(findings []release.Finding) {
	slices.SortFunc(findings, func(a, b release.Finding) int {
		if order := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Field, b.Field), -cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	// Reading and a schema both meet a broken line or a value of the wrong type. Say it once.
	if r.Findings = findings[:0]; findings == nil {
		r.Findings = []release.Finding{}
	}
	var lastSchema release.Finding
	for _, f := range slices.Compact(findings) {
		switch {
		case f.Rule == records.RuleSchema:
			lastSchema = f
		case f.Rule == records.RuleBadValue && f.Position == lastSchema.Position && within(f.Field, lastSchema.Field):
			continue
		}
		r.Findings = append(r.Findings, f)
		if f.Severity == release.Error {
			r.Errors++
		} else {
			r.Warnings++
		}
	}
}

// within reports whether field is outer or a part of it.
func within(field, outer string) bool {
	return field == outer || strings.HasPrefix(field, outer+".")
}

// A checker gathers the findings of the neutral rules.
type checker struct {
	rel      *release.Release
	namer    release.FieldNamer
	misread  map[string]bool // the ids of the clips that reading has already found fault with
	findings []release.Finding
}

func newChecker(rel *release.Release) *checker {
	namer, _ := rel.Benchmark.(release.FieldNamer)
	misread := map[string]bool{}
	for _, f := range rel.Findings {
		if f.Clip != "" {
			misread[f.Clip] = true
		}
	}
	return &checker{rel: rel, namer: namer, misread: misread}
}

func (c *checker) add(f release.Finding) { c.findings = append(c.findings, f) }

func (c *checker) field(neutral string, pos release.Position, groups []release.Group) string {
	if c.namer == nil || neutral == "" {
		return neutral
	}
	return c.namer.FieldName(neutral, pos, groups)
}
