//go:build full

package scout

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The street is one fixed view in which only the passers-by change, and the bird moves fast.
func TestFullRealFootageRepeatsOnlyInItsCopies(t *testing.T) {
	dir := t.TempDir()
	var footage []string
	for name, cut := range map[string]struct{ from, length string }{"vtest.avi": {"23.35", "12"}, "cockatoo.mp4": {"3.35", "7"}} {
		original := testenv.Folder(t, "BENCHCUT_FOOTAGE", name)
		testenv.FFmpeg(t, "-ss", cut.from, "-i", original, "-t", cut.length, "-an", "-vf", "scale=320:-2",
			"-crf", "30", "-preset", "veryfast", filepath.Join(dir, "copy of "+name+".mp4"))
		footage = append(footage, original)
	}
	slices.Sort(footage)
	o := options(t, append(footage, dir)...)
	o.Length, o.Allow = 7*time.Second, []Defect{Silent}
	result := run(t, o)
	if listed := column(t, o.Out, "file"); strings.Contains(listed, "copy") || result.Clips < 12 {
		t.Errorf("listed %s", listed)
	}
	wantColumn(t, result.Dropped, "file", "copy of cockatoo.mp4.mp4|copy of vtest.avi.mp4|copy of vtest.avi.mp4")
}
