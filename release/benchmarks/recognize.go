package benchmarks

import "github.com/benchcut/benchcut/release"

// Recognize tells whose toolkit wrote a line of predictions, and what it was asked. See
// release.Adapter.
func Recognize(itemID, dimension string, gold []string) (kind string, task release.Task, item release.Item, ok bool) {
	for _, a := range adapters() {
		if a.Recognize == nil {
			continue
		}
		if task, item, ok := a.Recognize(itemID, dimension, gold); ok {
			return a.Kind, task, item, true
		}
	}
	return "", release.Task{}, release.Item{}, false
}
