package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/onevideo"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// sourceFlags are the flags that build, cut and frames share.
type sourceFlags struct {
	cut.Quality
	offline bool
	network *networkFlags
}

func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	f := &sourceFlags{network: addNetworkFlags(cmd)}
	cmd.Flags().BoolVar(&f.offline, "offline", false, "never use the network")
	cmd.Flags().Var(intFlag{&f.MaxHeight, 2, 1 << 15}, "max-height",
		"scale a taller picture down to `N` pixels, and fetch no taller stream")
	return f
}

func (f *sourceFlags) addClipFlags(cmd *cobra.Command) {
	f.CRF = media.DefaultCRF
	cmd.Flags().Var(intFlag{&f.CRF, 1, 51}, "crf",
		"x264's quality `N` for the frames that are re-encoded, from 1 (best) to 51")
	cmd.Flags().BoolVar(&f.NoSound, "no-sound", false, "leave the sound out of clips")
	cmd.Flags().BoolVar(&f.Reencode, "reencode", false, "re-encode every frame, even where a splice is safe")
}

func (f *sourceFlags) addStillFlags(cmd *cobra.Command) {
	f.Stills.Quality = frames.DefaultQuality
	cmd.Flags().Var(intFlag{&f.Stills.Quality, 1, 100}, "still-quality",
		"the JPEG quality `N` of stills, from 1 to 100")
	cmd.Flags().BoolVar(&f.Stills.PNG, "png", false, "write stills as PNG")
	cmd.MarkFlagsMutuallyExclusive("still-quality", "png")
}

// networkOptions are nil with --offline.
func (f *sourceFlags) networkOptions(cmd *cobra.Command) (*fetch.Options, error) {
	if f.offline {
		return nil, nil
	}
	options, err := f.network.options(cmd)
	return &options, err
}

func (f *sourceFlags) findVideo(cmd *cobra.Command, source string) (*onevideo.Video, error) {
	network, err := f.networkOptions(cmd)
	if err != nil {
		return nil, err
	}
	return onevideo.Find(source, f.Quality, network)
}

// An intFlag is a whole number within bounds.
type intFlag struct {
	value       *int
	least, most int
}

func (f intFlag) String() string { return strconv.Itoa(*f.value) }
func (intFlag) Type() string     { return "N" }

func (f intFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < f.least || n > f.most {
		return fmt.Errorf("give a whole number from %d to %d", f.least, f.most)
	}
	*f.value = n
	return nil
}

// A timeFlag is a time in a video.
type timeFlag struct{ value *time.Duration }

func (f timeFlag) String() string { return release.Seconds(*f.value).String() }
func (timeFlag) Type() string     { return "T" }

func (f timeFlag) Set(text string) (err error) {
	*f.value, err = release.ParseTime(text)
	return err
}
