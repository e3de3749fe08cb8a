package request

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// shuffle reorders an item's options and maps its gold. It returns the release's letter of each
// option in the new order, which depends on nothing but the seed and the item's id.
func shuffle(item *release.Item, seed uint64) string {
	order := make([]int, len(item.Options))
	lots := make([][sha256.Size]byte, len(order))
	for i := range order {
		order[i], lots[i] = i, sha256.Sum256(fmt.Appendf(nil, "%d %d %s", seed, i, item.ID))
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(lots[a][:], lots[b][:]) })

	var shown string
	var options []release.Option
	var gold []string
	for to, from := range order {
		shown += release.Letter(from)
		options = append(options, item.Options[from])
		if slices.Contains(item.Gold, release.Letter(from)) {
			gold = append(gold, release.Letter(to))
		}
	}
	item.Options, item.Gold = options, gold
	return shown
}
