//go:build peers

package media

import (
	"maps"
	"slices"
	"testing"
)

func TestEveryKindOfSourceGivesItsFramesInAnyCompany(t *testing.T) {
	extractKinds(t, slices.Sorted(maps.Keys(kinds)))
}

func TestRarerKindsOfSourceAreCutExactly(t *testing.T) {
	common := func(name string) bool { return slices.Contains(commonKinds, name) }
	cutKinds(t, slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), common))
}
