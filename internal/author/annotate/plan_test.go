package annotate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchcut/benchcut/internal/author/rating"
)

func count(set map[string]bool) (n int) {
	for _, in := range set {
		if in {
			n++
		}
	}
	return n
}

func TestEachClipGetsKRatersAndAllShareTheBlindOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		team := []string{"Ana", "ben", "Cy", "dee", "eve"}[:rapid.IntRange(1, 5).Draw(t, "raters")]
		perClip, seed := rapid.IntRange(1, len(team)).Draw(t, "k"), rapid.Uint64().Draw(t, "seed")
		ids := make([]string, 60)
		for i := range ids {
			ids[i] = fmt.Sprint("clip", i)
		}
		raters := map[string]int{}
		var firstBlind map[string]bool
		for _, name := range team {
			plan := rating.Plan{Seed: seed, Blind: 0.25, Raters: rapid.Permutation(team).Draw(t, "typed"), PerClip: perClip}
			if err := plan.Check(name); err != nil {
				t.Fatal(err)
			}
			slices.Reverse(ids)
			turns, blind := assign(plan, [][]string{ids}, ids)
			mine := map[string]bool{}
			for id, turn := range turns {
				mine[id] = slices.Contains(ratersOf(plan, turn, nil), strings.ToLower(name))
			}
			if firstBlind == nil {
				firstBlind = blind
			}
			if count(mine) != 60*perClip/len(team) || count(blind) != 15 || !maps.Equal(blind, firstBlind) {
				t.Fatalf("%s has %d clips, and %d are blind", name, count(mine), count(blind))
			}
			for _, id := range ids {
				if mine[id] {
					raters[id]++
				}
			}
		}
		for _, id := range ids {
			if raters[id] != perClip {
				t.Fatalf("%s has %d raters, want %d", id, raters[id], perClip)
			}
		}
	})
}

func TestLaterBatchesChangeNothingAndKeepTheDealEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan := rating.Plan{Seed: rapid.Uint64().Draw(t, "seed"), Blind: 0.25, Raters: []string{"a", "b", "c"}, PerClip: 1}
		var batches [][]string
		var ids []string
		for len(ids) < 24 {
			turnsBefore, blindBefore := assign(plan, batches, ids)
			from := len(ids)
			for range rapid.IntRange(1, 24-from).Draw(t, "more") {
				ids = append(ids, fmt.Sprint("clip", len(ids)))
			}
			batches = append(batches, ids[from:])
			turns, blind := assign(plan, batches, ids)
			for _, id := range ids[:from] {
				if turns[id] != turnsBefore[id] || blind[id] != blindBefore[id] {
					t.Fatalf("%s is dealt anew", id)
				}
			}
		}
		turns, blind := assign(plan, batches, ids)
		loads := map[string]int{}
		for _, turn := range turns {
			loads[ratersOf(plan, turn, nil)[0]]++
		}
		if !maps.Equal(loads, map[string]int{"a": 8, "b": 8, "c": 8}) || count(blind) != 6 {
			t.Fatalf("the loads are %v, and %d clips are blind", loads, count(blind))
		}
	})
}
