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

func TestFullMarkedFrameIsTheBuiltFrameInChromiumAtOddStarts(t *testing.T) {
	proveFrames(t, browsertest.Start(t, 1280, 620), "slow", "late")
}
