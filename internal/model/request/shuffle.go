package request

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// reordered words the prompts with their options shuffled and rotated as chosen. plain has them in
// the release's order. The rotations of an item follow each other.
func (p *Plan) reordered(items []release.Item, plain []release.Prompt) ([]prompt, error) {
	var prompts []prompt
	if p.opts.Shuffle == nil && !p.opts.Circular {
		for _, each := range plain {
			prompts = append(prompts, prompt{Prompt: each})
		}
		return prompts, nil
	}
	rotations := 1
	place := map[string]int{}
	for i, item := range items {
		if place[item.ID] = i; p.opts.Circular {
			rotations = max(rotations, len(item.Options))
		}
	}
	for rotation := range rotations {
		turned, shown := p.reorderItems(items, rotation)
		worded, err := p.Build.Release.Prompts(p.Run.Task.Name, p.Run.Setting, turned)
		if err != nil {
			return nil, err
		}
		for _, each := range worded {
			prompts = append(prompts, prompt{each, rotation, shown})
		}
	}
	if p.opts.Circular {
		slices.SortStableFunc(prompts, func(a, b prompt) int { return place[a.Items[0].ID] - place[b.Items[0].ID] })
	}
	return prompts, nil
}

// reorderItems gives the items that have this rotation, and the order of each one's options.
func (p *Plan) reorderItems(items []release.Item, rotation int) (turned []release.Item, shown map[string]string) {
	shown = map[string]string{}
	for _, item := range items {
		if rotation > 0 && rotation >= len(item.Options) {
			continue
		}
		if p.opts.Shuffle != nil {
			shown[item.ID] = shuffle(&item, *p.opts.Shuffle)
		}
		if p.opts.Circular {
			shown[item.ID] = rotate(&item, rotation, shown[item.ID])
		}
		turned = append(turned, item)
	}
	return turned, shown
}

// shuffle reorders an item's options and maps its gold. It returns the release's letter of each
// option in the new order, which depends on nothing but the seed and the item's id.
func shuffle(item *release.Item, seed uint64) string {
	return reorder(item, permutation(len(item.Options), seed, item.ID), "")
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

// rotate moves each of an item's options up by some places, and the first ones to the end. was is
// the order so far, or empty for the release's.
func rotate(item *release.Item, by int, was string) string {
	order := make([]int, len(item.Options))
	for i := range order {
		order[i] = (i + by) % len(order)
	}
	return reorder(item, order, was)
}

func reorder(item *release.Item, order []int, was string) string {
	var shown string
	var options []release.Option
	var gold []string
	for to, from := range order {
		if was == "" {
			shown += release.Letter(from)
		} else {
			shown += was[from : from+1]
		}
		options = append(options, item.Options[from])
		if slices.Contains(item.Gold, release.Letter(from)) {
			gold = append(gold, release.Letter(to))
		}
	}
	item.Options, item.Gold = options, gold
	return shown
}
