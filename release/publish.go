package release

// A GoldWithholder is a Benchmark with splits that can be published without some of its answers.
type GoldWithholder interface {
	// WithoutGold gives all the Files of a release that asks the same questions, and in which
	// nothing reveals the answers of these splits.
	WithoutGold(files []File, splits []string) ([]File, error)
}

// A FieldLister is a Benchmark whose files of records may have fields that its format lacks.
type FieldLister interface {
	// Fields lists a file's columns, or the paths of its keys, as in "scores.*.cues", where "*" is
	// any key and an array takes no step. It is nil for a file that holds no records, such as a prompt.
	Fields(file string) []string
}

// A ColumnIgnorer is a Benchmark whose table may have columns that nothing is read from.
type ColumnIgnorer interface {
	IgnoredColumns() ([]string, error)
}

// A Rewriter is a GoldWithholder whose files are never published, since only programs know what is
// read of them. WithoutGold writes what was read, and may be given no splits.
type Rewriter interface {
	GoldWithholder
	// UnreadFields names, by file, the fields that seem not to be read.
	UnreadFields() map[string][]string
	// WithOwnCaptions is the same benchmark, but some of its clips name no subtitles and no offset, since
	// they are published with captions that count from their start.
	WithOwnCaptions(has func(Clip) bool) Rewriter
	// ReadableSubmission is the extension of the task's submissions that ReadSubmission reads, or empty.
	ReadableSubmission(task string) string
}

// A FigureKeeper is a Benchmark whose files include tables of figures about it.
type FigureKeeper interface {
	// BorrowedFigures names those that are about other records than a release of this title has.
	BorrowedFigures(title string) []string
}

// An ImageOwner is a Benchmark of stories whose images may come from its author's footage.
type ImageOwner interface {
	// OwnImages lists those. They lie beside the release's Files, and are not among them.
	OwnImages() []File
}

// OwnTerms is the Licence of an author's own release in another benchmark's format.
const OwnTerms = "The annotations are under their author's terms; the videos remain their owners'."
