package request

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// An order is how one item's options are shown.
type order struct {
	letters   string // the release's letter of each option
	rotations int    // how many a circular run asks; 0 in any other
}

// reordered words the prompts with their options shuffled and rotated as chosen. plain has them in
// the release's order. The rotations of an item follow each other.
func (p *Plan) reordered(plain []release.Prompt) ([]prompt, error) {
	var prompts []prompt
	if p.opts.Shuffle == nil && !p.opts.Circular {
		for _, each := range plain {
			prompts = append(prompts, prompt{Prompt: each})
		}
		return prompts, nil
	}
	place, movable := map[string]int{}, make([][][]int, len(p.Key.Items))
	for i, item := range p.Key.Items {
		place[item.ID], movable[i] = i, gold.Movable(item)
	}
	for rotation := 0; ; rotation++ {
		turned, orders := p.reorderItems(movable, rotation)
		if len(turned) == 0 {
			break
		}
		worded, err := p.word(p.Run.Setting, turned)
		if err != nil {
			return nil, err
		}
		for _, each := range worded {
			prompts = append(prompts, prompt{each, rotation, orders})
		}
	}
	if p.opts.Circular {
		slices.SortStableFunc(prompts, func(a, b prompt) int { return place[a.Items[0].ID] - place[b.Items[0].ID] })
	}
	return prompts, nil
}

// reorderItems gives the items that have this rotation, and the order of each one's options.
func (p *Plan) reorderItems(movable [][][]int, rotation int) (turned []release.Item, orders map[string]order) {
	orders = map[string]order{}
	for i, item := range p.Key.Items {
		var o order
		from := make([]int, len(item.Options)) // the release's place of the option in each place
		for _, places := range movable[i] {
			if p.opts.Circular {
				o.rotations = max(o.rotations, len(places))
			}
			for n, source := range p.arrangement(len(places), item.ID, rotation) {
				from[places[n]] = places[source]
			}
		}
		if rotation == 0 || rotation < o.rotations {
			o.letters = reorder(&item, from)
			orders[item.ID], turned = o, append(turned, item)
		}
	}
	return turned, orders
}

// arrangement orders n options by nothing but the seed, the item's id and the rotation. A rotation
// moves each option up by some places, and the first ones to the end.
func (p *Plan) arrangement(n int, itemID string, rotation int) []int {
	order := permutation(n, *cmp.Or(p.opts.Shuffle, new(uint64)), itemID)
	if p.opts.Shuffle == nil {
		slices.Sort(order)
	}
	return slices.Concat(order[rotation%n:], order[:rotation%n])
}

// permutation orders n things by nothing but a seed and an id.
func permutation(n int, seed uint64, id string) []int {
	order := make([]int, n)
	lots := make([][sha256.Size]byte, n)
	for i := range order {
		order[i], lots[i] = i, sha256.Sum256(fmt.Appendf(nil, "%d %d %s", seed, i, id))
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(lots[a][:], lots[b][:]) })
	return order
}

// reorder puts an item's options in a new order, and maps its gold. It returns the release's letter
// of each option.
func reorder(item *release.Item, from []int) (letters string) {
	var options []release.Option
	for _, source := range from {
		letters, options = letters+release.Letter(source), append(options, item.Options[source])
	}
	item.Options, item.Gold = options, (&prediction.Item{Shown: letters}).AsShown(item.Gold)
	return letters
}
