package report

import (
	"cmp"
	"slices"
	"strings"
)

// appendNew appends a value unless the list has it.
func appendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// distinct lists the values that are not zero, each once and in order of appearance.
func distinct[T any, V comparable](list []T, value func(T) V) []V {
	var values []V
	var zero V
	for _, member := range list {
		if v := value(member); v != zero {
			values = appendNew(values, v)
		}
	}
	return values
}

// sortedUnion joins a list of texts from each run, sorted and without repeats.
func sortedUnion(runs []*run, texts func(*run) []string) []string {
	var all []string
	for _, r := range runs {
		all = append(all, texts(r)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(member T) bool { return !keep(member) })
}

// list joins words as a sentence does: "a, b and c".
func list(words []string) string {
	if len(words) < 2 {
		return cmp.Or(words...)
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
