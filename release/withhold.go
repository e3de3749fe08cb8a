package release

// A GoldWithholder is a Benchmark with splits that can be published without some of its answers.
type GoldWithholder interface {
	// WithoutGold gives all the Files of a release that asks the same questions, and in which
	// nothing tells the answers of these splits.
	WithoutGold(files []File, splits []string) ([]File, error)
}
