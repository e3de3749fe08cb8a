package release

// A Layouter is a Benchmark whose own tools read a folder of files that are derived from its
// clips. That folder also gets a copy of the release's Files.
type Layouter interface {
	// Derive lists what the folder holds of one clip.
	Derive(clip Clip) []Derived
	// Indexes are the files, by name, that list the clips which are there in full.
	Indexes(whole func(clipID string) bool) (map[string][]byte, error)
}

// A Derived is a file, or a folder of frames, that is made from a built clip.
type Derived struct {
	Kind DerivedKind
	Name string // slash-separated
	Rate int    // frames or samples a second
	// Frame names the nth frame, from 1, within the folder Name.
	Frame func(n int) string
}

// DerivedKind says what a Derived holds.
type DerivedKind int

// The kinds of derived file.
const (
	DerivedVideo    DerivedKind = iota // the clip itself
	DerivedCaptions                    // WebVTT, with times from the clip's start
	DerivedAudio                       // mono, in the format of Name's extension: mp3 or wav
	DerivedFrames                      // JPEG, the first at the clip's start
)
