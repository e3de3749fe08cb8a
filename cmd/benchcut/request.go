package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
)

// requestFlags say what a model is asked, alike for pack and eval.
type requestFlags struct {
	flags    *pflag.FlagSet
	options  request.Options
	sampling *samplingFlags
	shuffle  uint64
	seed     int64
	oneFrame bool
	system   string
}

func addRequestFlags(cmd *cobra.Command, taskUsage string) *requestFlags {
	f := &requestFlags{flags: cmd.Flags()}
	o, flags := &f.options, f.flags
	flags.SortFlags = false
	flags.StringVar(&o.Model, "model", "", "the `NAME` of the model, as its endpoint knows it")
	flags.StringVar(&o.Task, "task", "", taskUsage)
	flags.StringVar(&o.Setting, "setting", "", "ask in this `SETTING` (default: the task's first)")
	flags.StringVar(&o.Split, "split", "", "ask only the items of this `SPLIT`")

	flags.IntVar(&o.Frames, "frames", 0, "show `N` evenly spaced frames of the clip (default: the build's stills)")
	flags.Float64Var(&o.FPS, "fps", 0, "show the clip at this `RATE` of frames a second")
	flags.IntVar(&o.MaxFrames, "max-frames", 0,
		"with --fps, show `N` evenly spaced frames of a clip that would have more")
	flags.IntVar(&o.MaxSide, "max-side", 0, "scale the clip's frames down to a longest side of `PX`")
	flags.BoolVar(&o.Timestamps, "timestamps", false, "put each frame's time before it")
	flags.StringVar(&o.Detail, "detail", "", "ask for images at this `DETAIL`: low, high or auto (default: left out)")
	flags.BoolVar(&o.WithAudio, "with-audio", false, "send the clip's sound")
	flags.BoolVar(&o.WithVideo, "with-video", false, "send the clip itself in place of its frames")
	flags.StringVar(&f.system, "system", "", "send the text in this `FILE` as the system message")

	flags.BoolVar(&o.NoVideo, "no-video", false, "show no images")
	flags.BoolVar(&f.oneFrame, "one-frame", false, "show only the clip's middle frame, as --frames 1 does")
	flags.BoolVar(&o.ShuffleFrames, "shuffle-frames", false, "show the clip's frames out of order")
	flags.BoolVar(&o.NoTranscript, "no-transcript", false, "show no transcript, subtitles or story text")
	flags.BoolVar(&o.NeedTranscript, "need-transcript", false, "leave out the items whose transcript the build lacks")
	flags.BoolVar(&o.Redact, "redact", false, "replace kinship terms and honorifics in the transcript")
	flags.StringVar(&o.RedactList, "redact-list", "", "redact the terms in this `FILE` instead of the built-in ones")
	flags.Uint64Var(&f.shuffle, "shuffle", 0, "reorder each item's options by this `SEED`, and map the gold")
	flags.BoolVar(&o.Circular, "circular", false, "ask each item under every rotation of its options")

	f.sampling = addSamplingFlags(cmd)
	flags.Int64Var(&f.seed, "seed", 0, "send `N` as the seed of the model's sampling (default: left out)")
	return f
}

// resolve checks the flags, and reads the system message. It needs no build.
func (f *requestFlags) resolve() (request.Options, error) {
	o, given := f.options, f.flags.Changed
	for name, value := range map[string]float64{
		"frames": float64(o.Frames), "fps": o.FPS, "max-frames": float64(o.MaxFrames), "max-side": float64(o.MaxSide),
	} {
		if given(name) && value == 0 {
			return o, usagef("--%s must be above 0; --no-video shows no frames", name)
		}
	}
	if f.oneFrame && (given("frames") || given("fps")) {
		return o, usagef("choose one of --one-frame, --frames and --fps")
	} else if f.oneFrame {
		o.Frames = 1
	}
	if given("shuffle") {
		o.Shuffle = new(f.shuffle)
	}
	params, err := f.sampling.params()
	if err == nil && given("seed") {
		err = params.Set("seed", strconv.FormatInt(f.seed, 10))
	}
	if o.Sampling = params; err == nil && given("system") {
		o.System, err = readSystem(f.system)
	}
	if err != nil {
		return o, err
	}
	return o, o.Check()
}

func readSystem(path string) (string, error) {
	text, err := records.Named(path).Text()
	if text = strings.TrimSpace(text); err == nil && text == "" {
		err = fmt.Errorf("%s is empty, so it is no system message", path)
	}
	return text, err
}

// plans opens the build in dir and plans its requests.
func (f *requestFlags) plans(cmd *cobra.Command, dir string) ([]*request.Plan, error) {
	options, err := f.resolve()
	if err != nil {
		return nil, err
	}
	build, err := manifest.Open(dir)
	if err != nil {
		return nil, err
	}
	warnOfUnread(cmd, build.Release)
	plans, skipped, err := request.Plans(build, options)
	for _, why := range skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), "benchcut: left out:", why)
	}
	return plans, err
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "benchcut: warning:", note)
	}
}
