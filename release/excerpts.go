package release

import "time"

// An ExcerptSet describes a dataset's excerpts: its own cuts of its uploads, all of one length. The
// time in an upload at which its excerpt starts is that excerpt's trim.
type ExcerptSet struct {
	Dataset string // its name, for messages
	Length  time.Duration
	// VideoDir, CaptionsDir and TrimsFile are the names within a folder of the excerpts.
	VideoDir, CaptionsDir, TrimsFile string
	// TrimsURL is where the table of trims is published. Its content never changes, so a copy can
	// be kept for good, under the file name TrimsCopy.
	TrimsURL, TrimsCopy string
}

// Excerpts describes the excerpts that some clips' spans count from.
func Excerpts() ExcerptSet {
	const commit = "62a5c4b51840dee214c1e0a20d2d914f39d94141"
	return ExcerptSet{
		Dataset:     "Social-IQ",
		Length:      60 * time.Second,
		VideoDir:    "video",
		CaptionsDir: "transcript",
		TrimsFile:   "trims.json",
		TrimsURL:    "https://raw.githubusercontent.com/abwilf/Social-IQ-2.0-Challenge/" + commit + "/siq2/trims.json",
		TrimsCopy:   "social-iq-trims-" + commit[:12] + ".json",
	}
}
