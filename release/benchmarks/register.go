package benchmarks

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/cliplist"
	"github.com/benchcut/benchcut/release/multivation"
	"github.com/benchcut/benchcut/release/pivots"
	"github.com/benchcut/benchcut/release/r3"
	"github.com/benchcut/benchcut/release/socialiq"
)

// builtIn are asked in this order.
var builtIn = []release.Adapter{
	pivots.Adapter,
	socialiq.Adapter,
	multivation.Adapter,
	r3.Adapter,
	cliplist.Adapter, // last: it takes any file
}

var registered struct {
	sync.Mutex
	adapters []release.Adapter
}

// Register adds a program's own adapter, which is then asked before the built-in ones. One with
// no Detect is used only where release.Options.Kind names it.
func Register(adapter release.Adapter) error {
	if adapter.Kind == "" || adapter.Read == nil {
		return errors.New("an adapter needs a Kind and a Read")
	}
	if adapter.Detect == nil {
		adapter.Detect = func(string) bool { return false }
	}
	registered.Lock()
	defer registered.Unlock()
	for _, other := range slices.Concat(registered.adapters, builtIn) {
		if other.Kind == adapter.Kind {
			return fmt.Errorf("there is already an adapter of the kind %q", adapter.Kind)
		}
	}
	registered.adapters = append(registered.adapters, adapter)
	return nil
}

// adapters lists the benchmarks, in the order in which they are asked.
func adapters() []release.Adapter {
	registered.Lock()
	defer registered.Unlock()
	return slices.Concat(registered.adapters, builtIn)
}

// Kinds lists the values of release.Options.Kind.
func Kinds() (kinds []string) {
	for _, a := range adapters() {
		kinds = append(kinds, a.Kind)
	}
	return kinds
}
