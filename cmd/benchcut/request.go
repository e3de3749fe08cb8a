package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
)

// requestFlags say what a model is asked, alike for pack and eval.
type requestFlags struct {
	options     request.Options
	redact      bool
	redactList  string
	shuffle     uint64
	temperature float64
	topP        float64
	maxTokens   uint
	params      []string
}

func addRequestFlags(cmd *cobra.Command, taskUsage string) *requestFlags {
	f := new(requestFlags)
	o, flags := &f.options, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Model, "model", "", "the `NAME` of the model, as its endpoint knows it")
	flags.StringVar(&o.Task, "task", "", taskUsage)
	flags.StringVar(&o.Setting, "setting", "", "ask in this `SETTING` (default: the task's first)")
	flags.StringVar(&o.Split, "split", "", "ask only the items of this `SPLIT`")
	flags.BoolVar(&o.NoVideo, "no-video", false, "show no images")
	flags.BoolVar(&o.NoTranscript, "no-transcript", false, "show no transcript, subtitles or story text")
	flags.BoolVar(&o.NeedTranscript, "need-transcript", false, "leave out the items whose transcript the build lacks")
	flags.BoolVar(&f.redact, "redact", false, "replace kinship terms and honorifics in the transcript")
	flags.StringVar(&f.redactList, "redact-list", "", "redact the terms in this `FILE` instead of the built-in ones")
	flags.Uint64Var(&f.shuffle, "shuffle", 0, "reorder each item's options by this `SEED`, and map the gold")
	flags.Float64Var(&f.temperature, "temperature", 0, "sample at this `NUMBER` (default: left out)")
	flags.Float64Var(&f.topP, "top-p", 0, "send this `NUMBER` as top_p (default: left out)")
	flags.UintVar(&f.maxTokens, "max-tokens", 0, "send `N` as max_completion_tokens (default: left out)")
	flags.StringArrayVar(&f.params, "param", nil, "add `NAME=VALUE` to each request's body, such as reasoning_effort=low (repeatable)")
	return f
}

// resolve checks the flags, and reads the list that they may name.
func (f *requestFlags) resolve(cmd *cobra.Command) (o request.Options, err error) {
	o = f.options
	given := cmd.Flags().Changed
	if given("shuffle") {
		o.Shuffle = &f.shuffle
	}
	if !(f.temperature >= 0 && f.temperature <= 100 && f.topP >= 0 && f.topP <= 1) || given("max-tokens") && f.maxTokens == 0 {
		return o, usagef("--temperature is from 0, --top-p from 0 to 1, and --max-tokens from 1")
	}
	params := f.params
	for flag, param := range map[string]string{
		"temperature": "temperature=" + strconv.FormatFloat(f.temperature, 'f', -1, 64),
		"top-p":       "top_p=" + strconv.FormatFloat(f.topP, 'f', -1, 64),
		"max-tokens":  fmt.Sprint("max_completion_tokens=", f.maxTokens),
	} {
		if given(flag) {
			params = append(params, param)
		}
	}
	for _, param := range params {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return o, usagef("--param %s: write NAME=VALUE, such as reasoning_effort=low", param)
		}
		if err := o.SetSampling(name, value); err != nil {
			return o, usageError{err}
		}
	}
	if f.redact || f.redactList != "" {
		o.Redact, err = request.NewRedactor(f.redactList)
	}
	return o, err
}

// plans opens the build in dir and plans its requests.
func (f *requestFlags) plans(cmd *cobra.Command, dir string) ([]*request.Plan, error) {
	options, err := f.resolve(cmd)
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
	return plans, wrongChoice(err)
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "benchcut: warning:", note)
	}
}

// wrongChoice makes a wrong call of an option that does not fit.
func wrongChoice(err error) error {
	if errors.As(err, new(request.ChoiceError)) {
		return usageError{err}
	}
	return err
}
