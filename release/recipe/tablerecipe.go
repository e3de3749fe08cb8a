package recipe

import (
	"iter"

	"github.com/benchcut/benchcut/release"
)

// A TableRecipe is the recipe that an adapter makes for one table of questions. It has an item and no
// clip. Its findings name the table's own columns, since the user has not seen the programs.
type TableRecipe struct {
	Text    string
	Columns map[string][]string // the table's columns for each field
	// AnswersAdvice tells the user how to declare the form of the answers, which is its one verb.
	AnswersAdvice string
}

// Read reads rows of a table as any recipe reads a main file. An item or a finding has its row's Pos.
// Nothing that rows writes to may be used after an error.
func (t TableRecipe) Read(table *Table, rows iter.Seq[Row]) ([]release.Item, []release.Finding, error) {
	file := table.Header.Pos.File
	r, err := parse("the recipe for "+file, t.Text, false)
	if err != nil {
		return nil, nil, err
	}
	r.tasks[0].item.advice = t.AnswersAdvice
	for _, p := range r.programs {
		p.column = t.Columns[p.fields()[0]][0]
	}
	rd := r.newReader(new(release.Release))
	items := rd.items[0]
	items.items.items = make([]release.Item, 0, table.length)
	err = sandboxed(func(s *sandbox) error {
		rd.sandbox = s
		return rd.readRows(file, func(yield func(row, error) bool) {
			for next := range rows {
				if !yield(row{next.Pos, next.Fields, next.size}, nil) {
					return
				}
			}
		})
	})
	if err != nil {
		return nil, nil, err
	}
	items.resolveAnswers()
	for i := range items.items.items {
		items.items.items[i].Answer = nil // the adapter's task has it
	}
	return items.items.items, rd.release.Findings, nil
}
