package score

import (
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Options say how to score. The zero value scores every item by the benchmark's own metrics.
type Options struct {
	// Release grades the replies. Without it, Build's own release does, or else that of the build
	// which a file was asked of. A file that has none at hand is graded by the gold in its lines.
	Release *release.Release
	Build   *manifest.Build

	Gold    string // a pack's gold.jsonl, where the files are a batch's results
	Subset  string // a file that lists the only items to score
	Seed    uint64 // has no effect, since no interval is drawn at random
	Reparse bool   // parse the raw replies again, instead of trusting each line's pred
	// Circular refuses a run that was not asked under every rotation of its options. One that was is
	// always scored so.
	Circular bool
	// Judge, if it names a model, is asked about the open answers on which it has no stored verdict.
	// Stored verdicts count without it.
	Judge config.JudgeOptions
}

// The options that messages name.
const (
	goldOption       option.Name = "gold"
	releaseOption    option.Name = "release"
	buildOption      option.Name = "build"
	reparseOption    option.Name = "reparse"
	subsetOption     option.Name = "subset"
	submissionOption option.Name = "submission"
)

// Declare declares the options that score, report and a study's report share.
func Declare(s *option.Set, o *Options) {
	s.Path(&o.Subset, subsetOption, option.File, "score only the items that this `FILE` lists, as audit writes it")
	s.Seed(&o.Seed, "seed", "a `SEED` is ignored, since intervals are not computed by resampling")
	s.Switch(&o.Reparse, reparseOption, "parse the raw replies again, instead of trusting each line's pred")
}

// DeclareFiles declares the options that say what the files hold, which a study knows by itself.
func DeclareFiles(s *option.Set, o *Options) {
	s.Path(&o.Gold, goldOption, option.File, "the files are a batch's results, and this `FILE` is its pack's gold.jsonl")
	s.Switch(&o.Circular, config.Circular, "score only runs that were asked under every rotation of the options")
}
