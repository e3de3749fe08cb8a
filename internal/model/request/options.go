package request

import (
	"crypto/sha256"
	"fmt"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
)

// Options say what to ask, and whom.
type Options = config.RequestOptions

func conditions(o Options, setting string, redactor *Redactor) prediction.Conditions {
	c := prediction.Conditions{
		Setting: setting, Split: o.Split, NoVideo: o.NoVideo, NoTranscript: o.NoTranscript,
		Redact: redactor.digest(), Shuffle: o.Shuffle, Circular: o.Circular,
		Inputs: prediction.Inputs{
			Frames: o.Frames, FPS: o.FPS, MaxFrames: o.MaxFrames, MaxSide: o.MaxSide, Timestamps: o.Timestamps,
			ShuffleFrames: o.ShuffleFrames, Detail: o.Detail, WithAudio: o.WithAudio, WithVideo: o.WithVideo,
		},
	}
	if o.System != "" {
		c.System = fmt.Sprintf("%.4x", sha256.Sum256([]byte(o.System)))
	}
	return c
}

// OptionsOf gives the options that make a stored run's requests again. A run keeps only digests
// of its system message and its list of terms, so those are none and the built-in one. A
// record's Digest tells whether a user message came out the same.
func OptionsOf(r *prediction.Run) Options {
	return Options{
		Model: r.Model, Sampling: r.Sampling, Task: r.Task.Name, Setting: r.Setting, Split: r.Split,
		NoVideo: r.NoVideo, NoTranscript: r.NoTranscript, Redact: r.Redact != "",
		NeedTranscript: r.NeedTranscript,
		Shuffle:        r.Shuffle, Circular: r.Circular,
		Frames: r.Frames, FPS: r.FPS, MaxFrames: r.MaxFrames, MaxSide: r.MaxSide, Timestamps: r.Timestamps,
		ShuffleFrames: r.ShuffleFrames, Detail: r.Detail, WithAudio: r.WithAudio, WithVideo: r.WithVideo,
	}
}
