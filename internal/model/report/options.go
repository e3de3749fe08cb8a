package report

import (
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// Declare is temporary.
func Declare(s *option.Set, o *Options) {
	var subset string
	s.List(&o.By, byOption, "by")
	s.Switch(&o.NoPublished, "no-published", "")
	s.Path(&subset, "subset", option.File, "")
	s.Seed(new(uint64), "seed", "")
	s.Switch(&o.Score.Reparse, "reparse", "")
	o.Score.Recognize = benchmarks.Recognize
	s.Then(func() (err error) {
		if err = o.Check(); err == nil && subset != "" {
			o.Score.Subset, err = score.ReadSubset(subset)
		}
		return err
	})
}
