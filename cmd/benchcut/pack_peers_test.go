//go:build peers

package main

import (
	"testing"

	"github.com/benchcut/benchcut/internal/test/modeltest"
)

func TestPackAndEvalKilledFiftyTimes(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	killPacks(t, out, 50)
	killEvals(newEvalRun(t, out), 50)
}
