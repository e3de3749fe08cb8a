package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/doctor"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/media"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [DIR]",
		Short: "Check ffmpeg, yt-dlp, the cache and the disk",
		Long: `Check ffmpeg and its encoders, yt-dlp and its JavaScript runtime, the cache, and the free
space in DIR (by default this folder), and say how to fix each. Only --live uses the network.

Exits 2 without a usable ffmpeg, and 1 if another check fails. A warning is not a failure.`,
		Example: "  benchcut doctor\n  benchcut doctor /scratch --live",
		Args:    cobra.MaximumNArgs(1),
	}
	var live, asJSON bool
	var video string
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&live, "live", false, "also download a second from late in a YouTube video, with each resolver")
	cmd.Flags().StringVar(&video, "live-video", doctor.LiveVideo, "the `ID` of the video that --live tries")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	var options fetch.Options
	addFlags(cmd, func(s *option.Set) { build.DeclareNetwork(s, &options) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Log = logTo(cmd)
		ref, err := fetch.ParseReference(video)
		if err != nil || ref.YouTubeID == "" || !live && cmd.Flags().Changed("live-video") {
			return option.Errorf("--live-video takes a YouTube id or link, and goes with --live")
		}
		checks := doctor.Machine(cmd.Context(), options, append(args, ".")[0])
		if live {
			checks = append(checks, doctor.Live(cmd.Context(), options, ref)...)
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd, map[string][]doctor.Check{"checks": checks})
		} else {
			doctor.Print(cmd.OutOrStdout(), checks)
		}
		switch i := slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Status == doctor.Failed }); {
		case err != nil || i < 0:
			return err
		case checks[i].Name == doctor.FFmpeg:
			return media.ErrNoFFmpeg
		}
		return errReported
	}
	return cmd
}
