//go:build peers

package annotate_test

import (
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
)

// One span starts so far into a frame that the frame is shortened, and the other before the first frame.
func TestMarkedFrameIsTheBuiltFrameAtOddStarts(t *testing.T) {
	proveFrames(t, browsertest.Start(t, 1280, 620), "slow", "late")
}
