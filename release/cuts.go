package release

import "time"

// A CutSet is a dataset's own cuts of its uploads, all of one length. The time in an upload at
// which its cut begins is that cut's trim.
type CutSet struct {
	Dataset string // its name, for messages
	Length  time.Duration
	// VideoDir, CaptionsDir and TrimsFile are the names within a folder of the cuts.
	VideoDir, CaptionsDir, TrimsFile string
	// TrimsURL is where the table of trims is published. Its content never changes, so a copy can
	// be kept for good, under the file name TrimsCopy.
	TrimsURL, TrimsCopy string
}

// DefaultCuts are the cuts that a FromCut clip counts from unless it names others.
func DefaultCuts() CutSet {
	const commit = "62a5c4b51840dee214c1e0a20d2d914f39d94141"
	return CutSet{
		Dataset:     "Social-IQ",
		Length:      60 * time.Second,
		VideoDir:    "video",
		CaptionsDir: "transcript",
		TrimsFile:   "trims.json",
		TrimsURL:    "https://raw.githubusercontent.com/abwilf/Social-IQ-2.0-Challenge/" + commit + "/siq2/trims.json",
		TrimsCopy:   "social-iq-trims-" + commit[:12] + ".json",
	}
}

// Cuts tells of the cuts that the clip counts from if it is FromCut.
func (c *Clip) Cuts() CutSet {
	if c.CutSet == nil {
		return DefaultCuts()
	}
	return *c.CutSet
}
