//go:build realdata

package main

import (
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestResolveAddsTheTrimOfTheRealRelease(t *testing.T) {
	t.Parallel()
	server, pivots := youtubetest.New(t), testenv.Folder(t, "BENCHCUT_SHARED", "data", "pivots")
	server.AddFile("trims.json", []byte(`{"4AmVjblOvy4": 59.98}`))
	server.Add("4AmVjblOvy4", listedOnly(90*time.Second))
	testenv.Contains(t, finish(t, 0, throughStandIn(t, server, "resolve", pivots)).stdout, "3 checked: 1 ok, 2 withheld")
	server.Add("4AmVjblOvy4", listedOnly(89*time.Second))
	testenv.Contains(t, finish(t, exitFailed, throughStandIn(t, server, "resolve", pivots)).stdout, "the span needs 89.98 s")
}
