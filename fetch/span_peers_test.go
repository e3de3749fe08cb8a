//go:build peers

package fetch

import "testing"

func TestSpanAloneIsFetchedOfRarerLayouts(t *testing.T) {
	checkSpanAlone(t, "a WebM file", "Opus in MP4", "AC-3 in MP4", "AC-3 in fragments")
}
