package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/release"
)

// buildFlags describe a build, whichever part of it a process does.
type buildFlags struct {
	options build.Options
	release *releaseFlags
	source  *sourceFlags
	offsets []string
	match   string

	audioOnly bool
	audio     cut.AudioFormat
}

func addBuildFlags(cmd *cobra.Command) *buildFlags {
	f := &buildFlags{options: build.Options{Frames: build.DefaultFrames}}
	o, flags := &f.options, cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.Out, "out", "o", "", "the `DIR` to build in")
	flags.StringArrayVar(&o.Media, "media", nil,
		"a `DIR` of finished clips or whole videos, searched with its subfolders (repeatable)")
	flags.StringVar(&o.Excerpts, "siq2", "", "Social-IQ 2.0's `DIR`, with its 60 s cuts in video/")
	flags.StringVar(&o.Trims, "trims", "", "Social-IQ's trims.json, a `FILE` that says where each cut starts")
	flags.StringArrayVar(&f.offsets, "offset", nil,
		"`ID=SECONDS` to add to the span of a clip or upload, in place of its trim (repeatable)")
	flags.StringVar(&f.match, "match", "", "cut each clip where the one in the authors' `LOCK` is found")
	addSelectionFlags(flags, o)
	flags.BoolVar(&o.Clamp, "clamp", false, "take what there is of a span that runs past its video's end")
	flags.Var(intFlag{&o.Frames, 0, build.MaxStills}, "frames", "take `N` evenly spaced context stills of each clip")
	flags.BoolVar(&o.NoClips, "no-clips", false, "write stills and transcripts, and no video")
	flags.BoolVar(&f.audioOnly, "audio-only", false,
		"write each clip's sound to OUT/audio as WAV, and no video or stills")
	flags.BoolVar(&f.audio.FLAC, "flac", false, "with --audio-only, write FLAC")
	flags.Var(intFlag{&f.audio.Rate, 1000, 384000}, "sample-rate",
		"with --audio-only, write `N` samples a second (default: the source's)")
	flags.Var(intFlag{&f.audio.Channels, 1, 8}, "channels",
		"with --audio-only, write `N` channels (default: the source's)")
	flags.BoolVar(&o.Check, "check", false,
		"also decode the frames that are only copied, and fail a clip with damage in them")
	flags.BoolVar(&o.Layout, "layout", false,
		"also write OUT/layout, the folder that the benchmark's own code reads (Social-IQ 2.0)")
	flags.BoolVar(&o.Retry, "retry", false,
		"also try again the clips that were gone, private, restricted, short or unmatched, or had a poor stream")
	flags.VarP(intFlag{&o.Jobs, 0, 1024}, "jobs", "j", "cut `N` clips at once (default: one for each core)")
	flags.DurationVar(&o.Timeout, "timeout", 0,
		"stop ffmpeg after this long on one clip (default: 2m plus ten times the clip's length)")
	f.source = addSourceFlags(cmd)
	f.source.addClipFlags(cmd)
	f.source.addStillFlags(cmd)
	f.release = addReleaseFlags(cmd)
	_ = cmd.MarkFlagRequired("out")
	cmd.MarkFlagsMutuallyExclusive("layout", "no-clips")
	const ofPicture = "layout no-clips frames check max-height crf no-sound reencode still-quality png"
	for name := range strings.FieldsSeq(ofPicture) {
		cmd.MarkFlagsMutuallyExclusive("audio-only", name)
	}
	for _, name := range []string{"out", "media", "siq2"} {
		_ = cmd.MarkFlagDirname(name)
	}
	return f
}

// addSelectionFlags adds the flags that choose some of a release's clips.
func addSelectionFlags(flags *pflag.FlagSet, o *build.Options) {
	flags.StringSliceVar(&o.Splits, "split", nil, "take only the clips of this `SPLIT` (repeatable)")
	flags.StringArrayVar(&o.Labels, "label", nil,
		"take only the clips with this `[NAME=]VALUE` among their labels (repeatable)")
	flags.Var(intFlag{&o.Limit, 1, math.MaxInt32}, "limit", "take only the first `N` of the clips, by id")
}

// resolve checks the flags, and reads the lock that they may name.
func (f *buildFlags) resolve(cmd *cobra.Command) (o build.Options, err error) {
	o = f.options
	o.Quality, o.Progress, o.Offsets = f.source.Quality, cmd.ErrOrStderr(), map[string]time.Duration{}
	if o.Out == "" || o.Timeout < 0 {
		return o, usagef("-o needs a folder, and --timeout a time above 0")
	}
	if f.audioOnly {
		o.Audio = &f.audio
	} else if f.audio != (cut.AudioFormat{}) {
		return o, usagef("--flac, --sample-rate and --channels go with --audio-only")
	}
	for _, text := range f.offsets {
		id, offset, err := parseOffset(text)
		if err != nil {
			return o, usagef("--offset %s: %w", text, err)
		}
		if earlier, ok := o.Offsets[id]; ok && earlier != offset {
			return o, usagef("--offset gives %s two different offsets", id)
		}
		o.Offsets[id] = offset
	}
	if o.Network, err = f.source.networkOptions(cmd); err == nil && f.match != "" {
		o.Match, err = build.ReadMatch(f.match, o.Out)
	}
	return o, err
}

func parseOffset(text string) (id string, offset time.Duration, err error) {
	i := strings.LastIndex(text, "=")
	if i < 1 {
		return "", 0, fmt.Errorf("write ID=SECONDS, such as 4AmVjblOvy4=59.98")
	}
	seconds, negative := strings.CutPrefix(strings.TrimPrefix(text[i+1:], "+"), "-")
	if offset, err = release.ParseTime(seconds); negative {
		offset = -offset
	}
	return text[:i], offset, err
}

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build RELEASE -o OUT",
		Short: "Make a release's clips, stills and transcripts",
		Long: `Make the exact clip, the stills, a contact sheet and the transcript of every clip of a
release or clip list, and say in OUT/benchcut.lock what became of each.

A clip comes from the first of these that has it: a finished clip in --media, a Social-IQ
cut in --siq2, the file that the release names, a whole upload in --media, the network.
Running the same command again does only what is missing or has changed, and first says
what it will redo.

Exits 1 if some clip could not be built; the rest is finished. A clip whose id the authors
withhold is no failure.`,
		Example: `  benchcut build pivots-bench -o out
  benchcut build pivots-bench -o out --siq2 Social-IQ-2.0-Challenge/siq2 --media uploads --offline
  benchcut build kinetics-400_val.csv -o out --label abseiling --limit 20
  benchcut build vggsound.csv -o out --audio-only --sample-rate 16000 --channels 1
  benchcut build clips.csv -o out --shard 0/4`,
		Args: cobra.ExactArgs(1),
	}
	flags := addBuildFlags(cmd)
	var together int
	var asJSON bool
	cmd.Flags().Var(&flags.options.Shard, "shard",
		"build only part `I/N`, with I from 0; a build without --shard then writes the lock")
	cmd.Flags().Var(intFlag{&together, 0, 1 << 20}, "concurrent-shards",
		"divide --pace among `N` shards that run at once (default: all of them)")
	cmd.Flags().BoolVar(&flags.options.Merge, "merge", false,
		"build nothing; write the lock from what shards with the same flags have built")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON")
	cmd.MarkFlagsMutuallyExclusive("shard", "merge")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.resolve(cmd)
		if err != nil {
			return err
		}
		if options.Network != nil {
			options.Network.Shards = cmp.Or(together, options.Shard.Count)
		}
		rel, err := flags.release.open(args[0])
		if err != nil {
			return err
		}
		unread := warnOfUnread(cmd, rel)
		summary, err := benchcut.Build(cmd.Context(), rel, benchcut.BuildOptions(options))
		if summary != nil {
			err = errors.Join(err, printSummary(cmd, summary, asJSON))
		}
		if err == nil && (unread || summary.Failed()) {
			return errReported
		}
		return err
	}
	return cmd
}

func printSummary(cmd *cobra.Command, summary *build.Summary, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, summary)
	}
	summary.Print(cmd.OutOrStdout())
	return nil
}
