//go:build full

package annotate_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
)

func TestFullMarkedFrameIsTheBuiltFrameInFirefox(t *testing.T) {
	proveFrames(t, browsertest.StartFirefox(t), slices.Sorted(maps.Keys(numberedSources))...)
}
