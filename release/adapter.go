package release

// An Adapter reads one benchmark's releases.
type Adapter struct {
	Kind string
	// Detect reports whether path, a folder or a file, looks like this benchmark.
	Detect func(path string) bool
	// Read fails only where nothing can be read; a bad record becomes a Finding.
	Read func(path string, opts Options) (*Release, error)
	// Annotations chooses the files that Detect and Read need, for a release that is downloaded only in part.
	// names are all that it has: sorted, slash-separated paths from path, or from its folder if it is a file. Some
	// may start with "../". Without Annotations, every CSV, JSON and Parquet file is downloaded.
	Annotations func(path string, opts Options, names []string) []string
	// Recognize, where the benchmark has a toolkit of its own, tells from a line of that toolkit's
	// predictions what was asked: the task, and the item's ClipID, Groups and number of Options.
	Recognize func(itemID, dimension string, gold []string) (Task, Item, bool)
}

// A Recognizer tells whose toolkit wrote a line of predictions, and what it was asked. It lets a
// reader of predictions do without the adapters; benchmarks.Recognize is one.
type Recognizer func(itemID, dimension string, gold []string) (kind string, task Task, item Item, ok bool)

// Options are a user's choices in reading a release.
type Options struct {
	Kind    string // the adapter to use; empty means that the files decide
	Mapping string // a file that names the columns of a release's tables
	Recipe  string // the name of a built-in recipe, or a recipe's file
	// Unworded lets items come without Question and Notes, which are half of a large release's
	// memory, for a caller that neither asks nor shows them.
	Unworded bool

	// These are for a release on Hugging Face's Hub.
	Build   string // the folder of a build; a commit that it has pinned is read, even if the branch has moved
	Offline bool   // read only what is cached
}
