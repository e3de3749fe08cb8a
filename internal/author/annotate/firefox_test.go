//go:build full

package annotate_test

import (
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
)

func TestFullMarkedFrameIsTheBuiltFrameInFirefox(t *testing.T) {
	proveFrames(t, browsertest.StartFirefox(t))
}
