package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/onevideo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

type framesFlags struct {
	at                 []string
	around, start, end time.Duration
	uniform            int
	out                string
	network            *fetch.Options
	quality            cut.Quality
}

func newFramesCommand() *cobra.Command {
	var f framesFlags
	cmd := &cobra.Command{
		Use:   "frames SOURCE (--at T,T,... | --around T | --uniform N) -o DIR",
		Short: "Take exact stills of one video",
		Long: `Write the frame that is on screen at each moment, named by its milliseconds (016300.jpg),
and print the paths.

SOURCE is a file, a YouTube id or URL, or the URL of a video file. Times are written as 16.3,
1:05 or 01:02:03.5. A moment outside the source is named and left out. That exits 1, unless it
is only one of the four distractors of --around.`,
		Example: `  benchcut frames clip.mp4 --around 16.3 -o stills
  benchcut frames talk.mkv --uniform 8 --start 1:00 --end 1:30 -o stills`,
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	addFlags(cmd, func(s *option.Set) {
		s.List(&f.at, "at", "take the frames at the times `T,T,...`")
		declareTime(s, &f.around, "around", "take the frame at the time `T`, and those 5 and 10 s before and after it")
		s.Int(&f.uniform, "uniform", 1, build.MaxStills, "take `N` evenly spaced frames")
		declareTime(s, &f.start, "start", "the time `T` at which --uniform starts")
		declareTime(s, &f.end, "end", "the time `T` at which --uniform ends (default: the source's end)")
		s.Path(&f.out, option.Out, option.Folder, "the `DIR` to write to")
		s.Excludes("at", "around", "uniform")
		s.Excludes("around", "uniform")
		build.DeclareSource(s, &f.network, &f.quality)
		build.DeclareStills(s, &f.quality.Stills)
	})
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func (f *framesFlags) run(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	if f.uniform == 0 && (given("start") || given("end")) {
		return option.Errorf("--start and --end go with --uniform; --at and --around are times in the source")
	}
	if !given("end") {
		f.end = onevideo.Endless
	}
	if err := checkSpan(f.start, f.end); err != nil {
		return err
	}
	var needed []time.Duration
	for _, text := range f.at {
		at, err := release.ParseTime(text)
		if err != nil {
			return option.Errorf("--at: %w", err)
		}
		needed = append(needed, at)
	}
	moments := needed
	if given("around") {
		needed, moments = []time.Duration{f.around}, frames.Around(f.around)
	}
	if f.uniform == 0 && len(moments) == 0 {
		return option.Errorf("say which frames to take, with --at, --around or --uniform")
	}

	video, err := findVideo(cmd, args[0], f.quality, f.network)
	if err != nil {
		return err
	}
	var taken *onevideo.Taken
	if f.uniform > 0 {
		taken, err = video.Uniform(cmd.Context(), f.uniform, f.start, f.end, f.out)
	} else {
		taken, err = video.Stills(cmd.Context(), moments, f.out)
	}
	if err != nil {
		return err
	}
	for _, path := range taken.Paths {
		fmt.Fprintln(cmd.OutOrStdout(), path)
	}
	for _, at := range taken.Outside {
		fmt.Fprintf(cmd.ErrOrStderr(), "benchcut: no still at %s s: it is outside the source, which is %.3f s long\n",
			release.Seconds(at), taken.Length.Seconds())
		if slices.Contains(needed, at) {
			err = errReported
		}
	}
	return err
}
