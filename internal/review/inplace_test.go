package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/web/player"
)

type shownClip struct {
	player.Clip
	NoVideo  string `json:"no_video"`
	Warnings []manifest.Warning
}

// shownClips reads the page's data, which is in the order of the lock.
func shownClips(t *testing.T, build *manifest.Build) map[string]shownClip {
	t.Helper()
	clips := map[string]shownClip{}
	for i, found := range regexp.MustCompile(`(?m)>(\{"length".*?)</script>`).FindAllStringSubmatch(reviewPage(t, build.Dir), -1) {
		var c shownClip
		testenv.OK(t, json.Unmarshal([]byte(found[1]), &c))
		clips[build.Lock.Clips[i].ID] = c
	}
	return clips
}

func (c shownClip) warning(rule string) string {
	if i := slices.IndexFunc(c.Warnings, func(w manifest.Warning) bool { return w.Rule == rule }); i >= 0 {
		return c.Warnings[i].Message
	}
	return ""
}

func TestReviewOfSourcesInPlace(t *testing.T) {
	t.Parallel()
	root := releasetest.Spans(t, "changed,changed.mp4,2,5", "gone,gone.mp4,2,5", "old,old.avi,2,5", "plain,plain.mp4,2,5")
	video := testenv.Video{Seconds: 6, Rate: "10"}
	for _, name := range []string{"changed.mp4", "gone.mp4", "plain.mp4"} {
		video.Make(t, filepath.Join(root, name))
	}
	video.Options = "-c:v mpeg4 -q:v 2 -an"
	video.Make(t, filepath.Join(root, "old.avi"))
	build := annotatetest.InPlace(t, root)

	plan, err := request.PlanOne(build, request.Options{})
	testenv.OK(t, err)
	clips := shownClips(t, build)
	for i := range plan.Len() {
		r, err := plan.Request(t.Context(), i)
		testenv.OK(t, err)
		var numbers []int
		for _, still := range clips[r.Clip.ID].Stills {
			numbers = append(numbers, testenv.StillNumber(t, filepath.Join(build.Dir, still.Path)))
			if !slices.ContainsFunc(r.Parts, func(p request.Part) bool { return p.File != nil && p.File.Path == still.Path }) {
				t.Errorf("%s is not a frame that a run shows", still.Path)
			}
		}
		if !slices.Equal(numbers, []int{25, 35, 45}) {
			t.Errorf("%s shows the frames %v", r.Clip.ID, numbers)
		}
	}
	if v := clips["plain"].Video; v == nil || !strings.HasSuffix(v.Path, "/plain.mp4") || v.First.String() != "2" {
		t.Errorf("the plain clip plays %+v", v)
	}
	testenv.Contains(t, clips["old"].NoVideo, "its format, avi", "benchcut build")

	testenv.OK(t, os.Remove(filepath.Join(root, "gone.mp4")))
	testenv.Video{Seconds: 7, Rate: "10"}.Make(t, filepath.Join(root, "changed.mp4"))
	clips = shownClips(t, build)
	testenv.Contains(t, clips["gone"].warning("bad-source"), "gone.mp4 is not there")
	testenv.Contains(t, clips["changed"].warning("bad-source"), "changed.mp4 has changed")
	if c := clips["changed"]; c.Video != nil || c.Stills != nil {
		t.Errorf("a changed source is shown: %+v", c)
	}
	if c := clips["gone"]; c.Video != nil || len(c.Stills) != 3 {
		t.Errorf("a source that has gone does not have just its earlier frames: %+v", c)
	}
}
