//go:build peers

package build

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestFlakyNetworkGivesTheSameBytes(t *testing.T) {
	s := newSite(t)
	server, video := s.online()
	var rows []string
	for n := range 20 {
		id := fmt.Sprintf("-flaky_%04d", n/2)
		server.Add(id, video)
		rows = append(rows, fmt.Sprintf("clip%02d,%s,%.1f,%.1f", n, id, 0.4*float64(n), 0.4*float64(n)+1.5))
	}
	s.list(rows...)
	s.build(20)
	want := s.contents()

	faults := 0
	random := youtubetest.Randomly(7, 0.2, youtubetest.Fault{Status: http.StatusInternalServerError}, youtubetest.Fault{Cut: true},
		youtubetest.Fault{Status: http.StatusTooManyRequests, RetryAfter: "0"}, youtubetest.Fault{Stall: true})
	server.Misbehave(func(r youtubetest.Request) youtubetest.Fault {
		fault := random(r)
		if fault != (youtubetest.Fault{}) {
			faults++
		}
		return fault
	})
	s.Out, s.Network.CacheDir, s.Network.StallTimeout = t.TempDir(), t.TempDir(), 2*time.Second
	s.build(20)
	s.wantContents(want)
	if server.Misbehave(nil); faults < 5 {
		t.Errorf("only %d requests failed", faults)
	}
}
