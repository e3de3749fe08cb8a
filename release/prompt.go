package release

import "time"

// A Prompt is one request to a model, before a build's files fill it in.
type Prompt struct {
	ID     string // unique within its task and setting
	ClipID string
	System string // the system message, if the benchmark has one
	Parts  []Part
	Items  []Item // what the reply answers, in the order that it is asked to
}

// A Part is a piece of a prompt. Neighbouring texts are joined as they are and never read
// again, so no text from a release or a transcript can act as a placeholder.
type Part struct {
	Kind PartKind
	Text string        // for Text; for AssetText and AssetImage, the asset's name
	At   time.Duration // for Still
	// Before and After are text around a part of any other kind than Text, such as a heading.
	// They are dropped with it, as in a run without video or without transcripts.
	Before, After string
}

// PartKind says what a Part stands for.
type PartKind int

// The kinds of part. A run without video drops Context and AssetImage, and is refused where a question is about a
// particular Still. A run without transcripts drops the transcripts and AssetText.
const (
	Text            PartKind = iota
	Transcript               // the clip's words, a caption line per line
	TimedTranscript          // the same, each line followed by its start and end in seconds
	Still                    // the clip's frame At
	Context                  // the clip's evenly spaced stills
	AssetText
	AssetImage
	SampledTranscript // only the lines that are on screen at one of the Context stills
	// InterleavedTranscript is those lines, each between the stills of its time. It stands in its
	// own place only where those are not shown, or are out of order.
	InterleavedTranscript
)

// IsTranscript reports whether the part shows the clip's words.
func (k PartKind) IsTranscript() bool {
	return k == Transcript || k == TimedTranscript || k == SampledTranscript || k == InterleavedTranscript
}
