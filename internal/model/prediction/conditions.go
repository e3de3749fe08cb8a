package prediction

import "fmt"

// Conditions are the user's choices of what a model is shown.
type Conditions struct {
	Setting      string  `json:"setting,omitempty"`
	Split        string  `json:"split,omitempty"`
	NoVideo      bool    `json:"no_video,omitempty"`
	NoTranscript bool    `json:"no_transcript,omitempty"`
	Redact       string  `json:"redact,omitempty"` // a digest of the list of terms
	Shuffle      *uint64 `json:"shuffle,omitempty"`
	Circular     bool    `json:"circular,omitempty"` // each item is asked under every rotation of its options
	Inputs
}

// Inputs are the choices of how a clip is shown. The zero value shows the build's context stills.
type Inputs struct {
	Frames        int     `json:"frames,omitempty"`
	FPS           float64 `json:"fps,omitempty"`
	MaxFrames     int     `json:"max_frames,omitempty"`
	MaxSide       int     `json:"max_side,omitempty"`
	Timestamps    bool    `json:"timestamps,omitempty"`
	ShuffleFrames bool    `json:"shuffle_frames,omitempty"`
	Detail        string  `json:"detail,omitempty"`
	WithAudio     bool    `json:"with_audio,omitempty"`
	WithVideo     bool    `json:"with_video,omitempty"`
	System        string  `json:"system,omitempty"` // a digest of the system message
}

// Variations names the ways in which requests differ from the setting's usual ones.
func (c Conditions) Variations() []string {
	var names []string
	add := func(applies bool, name ...any) {
		if applies {
			names = append(names, fmt.Sprint(name...))
		}
	}
	add(c.NoVideo, "no-video")
	add(c.NoTranscript, "no-transcript")
	add(c.Redact != "", "redact-", c.Redact)
	if c.Shuffle != nil {
		add(true, "shuffle-", *c.Shuffle)
	}
	add(c.Circular, "circular")
	add(c.Frames > 0, "frames-", c.Frames)
	add(c.FPS > 0, "fps-", c.FPS)
	add(c.MaxFrames > 0, "max-frames-", c.MaxFrames)
	add(c.MaxSide > 0, "max-side-", c.MaxSide)
	add(c.Timestamps, "timestamps")
	add(c.ShuffleFrames, "shuffle-frames")
	add(c.Detail != "", "detail-", c.Detail)
	add(c.WithAudio, "with-audio")
	add(c.WithVideo, "with-video")
	add(c.System != "", "system-", c.System)
	return names
}
