// Package config has the options that the commands which ask a model share: what is asked, with which
// sampling, and of which endpoint.
package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// RequestOptions say what a model is asked. The zero value asks as the benchmark's authors do.
// With a build and an endpoint they define a run, and they can be stored as JSON.
type RequestOptions struct {
	Model    string                     `json:"model,omitempty"`
	Sampling map[string]json.RawMessage `json:"sampling,omitempty"` // further members of a request's body

	Task           string `json:"task,omitempty"`            // empty for every task that the other options fit
	Setting        string `json:"setting,omitempty"`         // empty for each task's default
	Split          string `json:"split,omitempty"`           // empty for all
	NeedTranscript bool   `json:"need_transcript,omitempty"` // leave out the items that lack one
	RedactList     string `json:"redact_list,omitempty"`     // a file of terms to redact, in place of benchcut's

	// Each field from here on is a variation of the usual request. It is stored with a run, and named in
	// the ids of requests by its JSON key, in this order. So a new one goes at the end.

	NoVideo      bool    `json:"no_video,omitempty"`
	NoTranscript bool    `json:"no_transcript,omitempty"`
	Redact       bool    `json:"redact,omitempty"`   // replace kinship terms and honorifics
	Shuffle      *uint64 `json:"shuffle,omitempty"`  // a seed by which to reorder options
	Circular     bool    `json:"circular,omitempty"` // ask under every rotation of the options

	// Without Frames or FPS, a clip is shown as its benchmark says, or else as the build's context stills.
	Frames        int     `json:"frames,omitempty"`
	FPS           float64 `json:"fps,omitempty"`
	MaxFrames     int     `json:"max_frames,omitempty"` // with FPS
	MaxSide       int     `json:"max_side,omitempty"`   // of the clip's frames, in pixels
	Timestamps    bool    `json:"timestamps,omitempty"` // put each frame's time before it
	ShuffleFrames bool    `json:"shuffle_frames,omitempty"`
	Detail        string  `json:"detail,omitempty"` // of images: low, high or auto
	WithAudio     bool    `json:"with_audio,omitempty"`
	WithVideo     bool    `json:"with_video,omitempty"` // send the clip in place of its frames
	System        string  `json:"system,omitempty"`     // the text of a system message

	FrameSampling release.Sampling `json:"frame_sampling,omitempty"`
	// NoAudio and NoTimestamps leave out what the benchmark shows by default.
	NoAudio      bool   `json:"no_audio,omitempty"`
	NoTimestamps bool   `json:"no_timestamps,omitempty"`
	Prompt       string `json:"prompt,omitempty"` // a program that words each item, as in a recipe's prompts
}

// The request options that messages name.
const (
	Setting        option.Name = "setting"
	NoVideo        option.Name = "no-video"
	NoTranscript   option.Name = "no-transcript"
	NeedTranscript option.Name = "need-transcript"
	Redact         option.Name = "redact"
	RedactList     option.Name = "redact-list"
	Shuffle        option.Name = "shuffle"
	Circular       option.Name = "circular"
	Frames         option.Name = "frames"
	FPS            option.Name = "fps"
	MaxFrames      option.Name = "max-frames"
	MaxSide        option.Name = "max-side"
	Timestamps     option.Name = "timestamps"
	ShuffleFrames  option.Name = "shuffle-frames"
	Detail         option.Name = "detail"
	WithAudio      option.Name = "with-audio"
	WithVideo      option.Name = "with-video"
	FrameSampling  option.Name = "sampling"
	NoAudio        option.Name = "no-audio"
	NoTimestamps   option.Name = "no-timestamps"
	Prompt         option.Name = "prompt"

	oneFrame option.Name = "one-frame"
	system   option.Name = "system"
)

// FrameLimit is the largest number of frames in one request.
const FrameLimit = 10_000

// DeclareRequest declares the options of a request, for eval, pack and the runs of a study.
func DeclareRequest(s *option.Set, o *RequestOptions) {
	DeclareUncheckedRequest(s, o)
	s.Then(func() error { return o.Check() })
}

// DeclareUncheckedRequest leaves Check to a caller that has yet to learn whether it makes requests at all.
func DeclareUncheckedRequest(s *option.Set, o *RequestOptions) {
	s.Text(&o.Model, option.Model, "the `NAME` of the model, as its endpoint knows it")
	s.Text(&o.Task, option.Task, "the `TASK` to ask; where several fit, eval needs one, and pack takes them all")
	s.Text(&o.Setting, Setting, "ask in this `SETTING` (default: the task's first)")
	s.Text(&o.Split, option.Split, "ask only the items of this `SPLIT`")

	s.Int(&o.Frames, Frames, 1, FrameLimit,
		"show `N` evenly spaced frames of the clip (default: the benchmark's number, or the build's stills)")
	s.Choice((*string)(&o.FrameSampling), FrameSampling,
		[]string{string(release.Inner), string(release.Ends), string(release.Centres), string(release.Keyframes)},
		"space the frames by this `RULE`: inner, ends, centres, or keyframes for the nearest keyframes "+
			"(default: the benchmark's, or inner)")
	s.Float(&o.FPS, FPS, 0.001, 120, "show the clip at this `RATE`, in frames per second")
	s.Int(&o.MaxFrames, MaxFrames, 1, FrameLimit,
		fmt.Sprintf("show `N` evenly spaced frames of a clip where %s would give more", FPS))
	s.Int(&o.MaxSide, MaxSide, 16, 16_384, "scale the clip's frames down to a longest side of `PX` pixels")
	s.Switch(&o.Timestamps, Timestamps, "put each frame's time before it")
	s.Choice(&o.Detail, Detail, []string{"low", "high", "auto"},
		"ask for images at this `DETAIL`: low, high or auto (default: not sent)")
	s.Switch(&o.WithAudio, WithAudio, "send the clip's audio")
	s.Switch(&o.WithVideo, WithVideo,
		fmt.Sprintf("send the clip itself in place of its frames; %s and %s make it smaller", FPS, MaxSide))
	var systemFile, promptFile string
	s.Path(&promptFile, Prompt, option.File, "word each question as this `FILE` does, and not as the benchmark's recipe")
	s.Path(&systemFile, system, option.File, "send the text in this `FILE` as the system message")

	s.Switch(&o.NoVideo, NoVideo, "show no images")
	s.Switch(&o.NoAudio, NoAudio, "send no audio, where the benchmark sends it by default")
	s.Switch(&o.NoTimestamps, NoTimestamps, "give no frame's time, where the benchmark gives them by default")
	s.Switch(new(bool), oneFrame, "show only the clip's middle frame")
	s.Switch(&o.ShuffleFrames, ShuffleFrames, "show the clip's frames out of order")
	s.Switch(&o.NoTranscript, NoTranscript, "show no transcript, subtitles or story text")
	s.Switch(&o.NeedTranscript, NeedTranscript, "leave out the items whose clip has no transcript")
	s.Switch(&o.Redact, Redact, "replace kinship terms and honorifics in the transcript")
	s.Path(&o.RedactList, RedactList, option.File, "redact the terms in this `FILE` instead of the built-in ones")
	var seed uint64
	s.Seed(&seed, Shuffle, "shuffle each item's options with this `SEED`; the gold answer follows")
	s.Switch(&o.Circular, Circular, "ask each item under every rotation of its options")

	DeclareSampling(s, &o.Sampling)
	declareSeed(s, &o.Sampling)
	s.Excludes(oneFrame, Frames, FPS)
	s.Then(func() (err error) {
		if s.Given(oneFrame) {
			o.Frames = 1
		}
		if s.Given(Shuffle) {
			o.Shuffle = &seed
		}
		if s.Lookup(system).Given != nil { // even if empty, so that the message is not silently left out
			if o.System, err = readText(system, systemFile, "system message"); err != nil {
				return &option.FileError{Option: system, Err: err}
			}
		}
		if s.Lookup(Prompt).Given != nil {
			if o.Prompt, err = readPrompt(promptFile); err != nil {
				return &option.FileError{Option: Prompt, Err: err}
			}
		}
		return nil
	})
}

func readText(name option.Name, path, what string) (string, error) {
	if path == "" {
		return "", fmt.Errorf("%s needs the path of a file", name)
	}
	text, err := records.Named(path).Text()
	if text = strings.TrimSpace(text); err == nil && text == "" {
		err = fmt.Errorf("%s is empty; write the %s in it", path, what)
	}
	return text, err
}

func readPrompt(path string) (program string, err error) {
	text, err := readText(Prompt, path, "prompt")
	if err != nil {
		return "", err
	}
	return recipe.PromptProgram(path, text)
}

// Check refuses options that are out of range or contradict each other. It needs no build.
func (o RequestOptions) Check() error {
	if err := option.CheckRanges(DeclareRequest, o); err != nil {
		return err
	}
	ofImages := o
	ofImages.FPS, ofImages.MaxSide = 0, 0 // these shape a video too
	switch frameOption := o.FrameOption(); {
	case o.Frames > 0 && o.FPS > 0:
		return option.Errorf("choose one of %s and %s", Frames, FPS)
	case o.MaxFrames > 0 && o.FPS == 0:
		return option.Errorf("%s limits the frames that %s takes; for a fixed number, use %s", MaxFrames, FPS, Frames)
	case o.FrameSampling != "" && o.FrameSampling != release.Keyframes && o.FPS > 0 && o.MaxFrames == 0:
		return option.Errorf("%s spaces a number of frames, so with %s it needs %s", FrameSampling, FPS, MaxFrames)
	case o.NoAudio && o.WithAudio:
		return option.Errorf("choose one of %s and %s", WithAudio, NoAudio)
	case o.NoAudio && o.WithVideo:
		return option.Errorf("%s sends the clip with its sound, so %s does not apply", WithVideo, NoAudio)
	case o.NoTimestamps && o.Timestamps:
		return option.Errorf("choose one of %s and %s", Timestamps, NoTimestamps)
	case o.NoVideo && o.WithVideo:
		return option.Errorf("choose one of %s and %s", WithVideo, NoVideo)
	case o.NoVideo && frameOption != "":
		return option.Errorf("%s shows no frames, so %s does not apply", NoVideo, frameOption)
	case o.WithVideo && ofImages.FrameOption() != "":
		return option.Errorf(
			"under %s the server chooses the frames, so %s does not apply; %s sends fewer, and vLLM takes their number "+
				`from %s media_io_kwargs={"video":{"num_frames":N}}`, WithVideo, ofImages.FrameOption(), FPS, Param)
	case o.ShuffleFrames && o.Timestamps:
		return option.Errorf("%s would give away the order that %s hides", Timestamps, ShuffleFrames)
	case o.ShuffleFrames && (o.Frames == 1 || o.MaxFrames == 1):
		return option.Errorf("one frame has no order, so %s does not apply", ShuffleFrames)
	}
	for name, value := range o.Sampling {
		if slices.Contains([]string{"", "model", "messages", "stream"}, name) || !json.Valid(value) {
			return Param.Errorf("the request's field %q cannot be set, or its value is not JSON", name)
		}
	}
	return nil
}

// SendsSmallVideo reports whether a copy of the clip is sent, at a lower rate or size.
func (o RequestOptions) SendsSmallVideo() bool { return o.WithVideo && (o.FPS > 0 || o.MaxSide > 0) }

// SendsClip reports whether the build's own file of the clip is sent.
func (o RequestOptions) SendsClip() bool { return o.WithVideo && !o.SendsSmallVideo() }

// FrameOption names an option that chooses or changes the clip's frames, if one is set.
func (o RequestOptions) FrameOption() option.Name {
	switch {
	case o.Frames > 0:
		return Frames
	case o.FPS > 0:
		return FPS
	case o.MaxSide > 0:
		return MaxSide
	case o.Timestamps:
		return Timestamps
	case o.ShuffleFrames:
		return ShuffleFrames
	case o.FrameSampling != "":
		return FrameSampling
	case o.NoTimestamps:
		return NoTimestamps
	}
	return ""
}

// Over gives the options as they take effect, with a benchmark's defaults for what they leave open.
func (o RequestOptions) Over(defaults release.Inputs) RequestOptions {
	if o.WithVideo { // the clip has its own sound
		return o
	}
	o.WithAudio = o.WithAudio || defaults.Audio && !o.NoAudio
	if o.Frames == 0 && o.FPS == 0 {
		o.Frames, o.FPS, o.MaxFrames = defaults.Frames, defaults.FPS, defaults.MaxFrames
	}
	o.FrameSampling = cmp.Or(o.FrameSampling, defaults.Sampling)
	o.Timestamps = o.Timestamps || defaults.Timestamps && !o.NoTimestamps && !o.ShuffleFrames && !o.NoVideo
	return o
}
