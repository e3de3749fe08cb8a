package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/onevideo"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const defaultCutLength = 30 * time.Second

func newCutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cut SOURCE --start T [--end T] -o CLIP.mp4",
		Short: "Cut one exact clip",
		Long: `Cut the frames that are on screen from --start until --end, each once, as H.264 and AAC.

SOURCE is a file, a YouTube id or URL, or the URL of a video file. Times are written as 16.3,
1:05 or 01:02:03.5. A source that ends before --end is an error, never a shorter clip.`,
		Example: `  benchcut cut talk.mkv --start 1:05 --end 1:20.5 -o clip.mp4
  benchcut cut 4AmVjblOvy4 --start 59.98 -o clip.mp4`,
		Args: cobra.ExactArgs(1),
	}
	var start, end time.Duration
	var out string
	var network *fetch.Options
	var quality cut.Quality
	addFlags(cmd, func(s *option.Set) {
		declareTime(s, &start, "start", "the time `T` at which the clip starts (default: a YouTube link's t=)")
		declareTime(s, &end, "end", "the time `T` at which it ends (default: 30 s after its start)")
		s.Path(&out, option.Out, option.File, "the MP4 `FILE` to write")
		build.DeclareSource(s, &network, &quality)
		build.DeclareClip(s, &quality)
	})
	_ = cmd.MarkFlagRequired("out")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{".mp4", ".m4v", ".mov"}, strings.ToLower(filepath.Ext(out))) {
			return option.Errorf("-o %s: a clip is an MP4 file, so give it a name that ends in .mp4", out)
		}
		video, err := findVideo(cmd, args[0], quality, network)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("start") {
			if start = video.LinkStart(); start == 0 {
				return option.Errorf("say where the clip starts with --start")
			}
		}
		if !cmd.Flags().Changed("end") {
			end = start + defaultCutLength
		}
		if err := checkSpan(start, end); err != nil {
			return err
		}
		result, err := video.Cut(cmd.Context(), start, end, out)
		if err != nil {
			return err
		}
		how := string(result.Method)
		if result.Why != "" {
			how += ", since " + result.Why
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %s to %s s, %d frames of %dx%d (%s)\n",
			out, release.Seconds(start), release.Seconds(end), result.Frames, result.Width, result.Height, how)
		return nil
	}
	return cmd
}

// findVideo finds the SOURCE of cut and frames. The network is nil offline.
func findVideo(cmd *cobra.Command, source string, quality cut.Quality, network *fetch.Options) (*onevideo.Video, error) {
	if network != nil {
		network.Log = logTo(cmd)
	}
	return onevideo.Find(source, quality, network)
}

func checkSpan(start, end time.Duration) error {
	if end <= start {
		return option.Errorf("--end %s is not after --start %s; it is a time in the source, not a length",
			release.Seconds(end), release.Seconds(start))
	}
	return nil
}
