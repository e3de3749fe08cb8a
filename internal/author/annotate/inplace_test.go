package annotate_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestBaselineShowsWhatIsTakenInPlace(t *testing.T) {
	annex := t.TempDir()
	t.Setenv("BENCHCUT_CACHE", annex)
	root := releasetest.Spans(t, "a,v.mp4,2,5")
	testenv.Video{Seconds: 6, Rate: "10"}.Make(t, filepath.Join(root, "v.mp4"))
	build := annotatetest.InPlace(t, root)
	var opts request.Options
	opts.WithAudio = true
	page, stop := baseline(t, person(t, build, "dee"), opts)
	parts := page.View("1").Parts
	wantShown := func(when string) {
		t.Helper()
		var numbers, sounds []int
		for _, part := range parts {
			if part.Path == "" {
				continue
			}
			switch status, body := page.Do(page.Request(part.Path, nil)); {
			case status != http.StatusOK:
				t.Fatalf("%s, %s gives %d: %s", when, part.Path, status, body)
			case strings.HasPrefix(body, "RIFF"):
				sounds = append(sounds, len(body)/32_000)
			default:
				numbers = append(numbers, testenv.StillNumber(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), "f.jpg"), body)))
			}
		}
		if !slices.Equal(numbers, []int{25, 35, 45}) || !slices.Equal(sounds, []int{3}) {
			t.Errorf("%s, the frames are %v and the seconds of sound %v", when, numbers, sounds)
		}
	}
	wantShown("at first")
	inputs := filepath.Join(build.Dir, cache.InputsDir)
	testenv.OK(t, os.RemoveAll(inputs))
	wantShown("once the cache is cleared")
	testenv.OK(t, os.RemoveAll(inputs))
	testenv.WriteFile(t, inputs, "") // which keeps even root from writing there
	wantShown("from the annex")
	stop()

	_, err := annotate.Rate(person(t, build, "ana"), annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, label.Pivots, build)})
	if err == nil || !strings.Contains(err.Error(), "a study read its source in place") {
		t.Errorf("rating gives %v", err)
	}
	testenv.Video{Seconds: 7, Rate: "10"}.Make(t, filepath.Join(root, "v.mp4"))
	if _, err := annotate.Baseline(person(t, build, "dee"), opts); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a changed source gives %v", err)
	}
}
