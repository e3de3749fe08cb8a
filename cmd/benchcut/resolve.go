package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/resolve"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

type resolveFlags struct {
	options resolve.Options
	chosen  build.Options // only its choice of clips
	asJSON  bool
	release *releaseFlags
}

func newResolveCommand() *cobra.Command {
	var f resolveFlags
	cmd := &cobra.Command{
		Use:   "resolve RELEASE|ID|URL...",
		Short: "Find which references still work, without downloading",
		Long: `Look up each video of a release or clip list, or each YouTube id, YouTube link or URL of a
video file, and say whether it still works and is long enough for its spans. A video that
a release names by file is looked for on disk.

Exits 1 if some clip is unavailable. A clip whose id the authors withhold does not count as a failure.`,
		Example: `  benchcut resolve pivots-bench --json > today.json
  benchcut resolve 4AmVjblOvy4 'https://youtu.be/4AmVjblOvy4?t=90'`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&f.options.Trims, "trims", "",
		"Social-IQ's trims.json, a `FILE` that says where each excerpt starts (default: download it)")
	cmd.Flags().StringArrayVar(&f.options.Media, "media", nil,
		"a `DIR` of the videos that a release names by file (repeatable)")
	addFlags(cmd, func(s *option.Set) {
		build.DeclareSelection(s, &f.chosen)
		build.DeclareNetwork(s, &f.options.Network)
	})
	f.release = addReleaseFlags(cmd)
	return cmd
}

func (f *resolveFlags) run(cmd *cobra.Command, args []string) error {
	o := f.options
	o.Log = cmd.ErrOrStderr()
	var releases []*release.Release
	unread := false
	for _, arg := range args {
		if _, err := os.Stat(arg); err != nil && !hub.IsAddress(arg) {
			ref, err := fetch.ParseReference(arg)
			if err != nil && !strings.Contains(arg, "://") {
				err = fmt.Errorf("there is no such file or folder, and %w", err)
			}
			if err != nil {
				return err
			}
			releases = append(releases, resolve.Link(ref))
			continue
		}
		rel, err := f.release.open(arg)
		if err != nil {
			return err
		}
		unread = warnOfErrors(cmd, rel) || unread
		if rel.Clips, err = f.chosen.Select(rel); err != nil {
			return err
		}
		releases = append(releases, rel)
	}

	report, err := resolve.Run(cmd.Context(), releases, o)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(cmd, report)
	} else {
		report.Print(cmd.OutOrStdout())
	}
	if err == nil && (unread || report.Failed()) {
		return errReported
	}
	return err
}
