package testenv

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestNumberedVideoCountsFromZero(t *testing.T) {
	path := Video{Seconds: 3, Rate: "30000/1001"}.Make(t, filepath.Join(t.TempDir(), "numbered.mp4"))
	if got := ClipNumbers(t, path); !slices.Equal(got, Sequence(0, 89)) {
		t.Errorf("frames show %v, want 0 to 89", got)
	}
}
