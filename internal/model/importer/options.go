package importer

import (
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// The options that messages name.
const (
	goldOption    option.Name = "gold"
	releaseOption option.Name = "release"
)

// Options say what replies answer, and where their predictions go. Release, Model and Out are needed.
type Options struct {
	Release *release.Release
	// ReleasePath and ReleaseOptions are what Open was given. With them, Score and Report follow later
	// corrections of the release.
	ReleasePath    string
	ReleaseOptions release.Options

	Model string // the name that the predictions get
	Out   string

	Task    string  // the only one to import; needed where the replies do not tell it
	Setting string  // of replies that do not tell it; the task's default if empty
	Split   *string // nil takes the split that the replies are of, and an empty one means all
	Gold    string  // the gold.jsonl of the pack that the replies answer
}

// Declare declares the options of import. The caller opens the release that they name.
func Declare(s *option.Set, o *Options) {
	s.Path(&o.ReleasePath, releaseOption, option.File, "the `RELEASE` whose questions were asked")
	load.Declare(s, &o.ReleaseOptions)
	s.Text(&o.Model, option.Model, "the `NAME` that the model gets in scores and reports")
	s.Path(&o.Out, option.Out, option.File, "write the predictions to `FILE`")
	s.Text(&o.Task, option.Task, "import only this `TASK` (default: inferred from the replies)")
	s.Text(&o.Setting, config.Setting,
		"the `SETTING` that was asked (default: inferred from the replies, or else the task's first)")
	s.Func(option.Split, option.Text, "the `SPLIT` that was asked, or \"\" for all (default: inferred from the replies)",
		func(split string) error {
			o.Split = &split
			return nil
		})
	s.Path(&o.Gold, goldOption, option.File, "the replies answer a pack, and this `FILE` is its gold.jsonl")
}
