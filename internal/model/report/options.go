package report

import (
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// Options say what a report shows, and where it goes. The zero value makes Markdown, and writes no file.
type Options struct {
	Score score.Options
	// By has one or two groupings for the columns, such as "source". Without any, a task's own stand
	// side by side.
	By          []string
	NoPublished bool // leave out the paper's published figures

	Format string // md, csv, latex or html; empty to go by Out's extension, or else for md
	Out    string // the file to write, if any

	Progress io.Writer // gets warnings; may be nil
}

// The options that messages name.
const (
	byOption     option.Name = "by"
	formatOption option.Name = "format"
)

// Declare declares the options of report that a study shares.
func Declare(s *option.Set, o *Options) {
	s.List(&o.By, byOption,
		"make columns of one `GROUPING` or two, such as source,dimension (default: the task's own, side by side)")
	s.Switch(&o.NoPublished, "no-published", "leave out the paper's published figures")
	score.Declare(s, &o.Score)
	s.Then(o.check)
}

// check refuses options that no predictions could fit.
func (o *Options) check() error {
	if len(o.By) > 2 || slices.Contains(o.By, "") || len(o.By) == 2 && o.By[0] == o.By[1] {
		return option.Errorf("%s takes one grouping or two different ones, such as source,dimension", byOption)
	}
	return nil
}
