package verify

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func TestClipsWithALimitAndSubtitlesVerify(t *testing.T) {
	media := t.TempDir()
	testenv.Video{Seconds: 7, Rate: "10"}.Make(t, filepath.Join(media, "film.mp4"))
	testenv.WriteFile(t, filepath.Join(media, "film.json"), `[{"timestamp": [3, null], "text": "words"}]`)
	list := testenv.WriteFile(t, filepath.Join(media, "clips.csv"), "video_id,file,start_sec,end_sec\na,film.mp4,2,5\nb,film.mp4,2,12\n")
	rel, err := benchmarks.Open(list, release.Options{})
	testenv.OK(t, err)
	for i := range rel.Clips {
		rel.Clips[i].EndIsLimit, rel.Clips[i].Subtitles = true, []string{"film.json"}
	}
	built := func(change func(*build.Options)) string {
		opts := from(media, t.TempDir())
		change(&opts)
		_, err := build.Run(t.Context(), rel, opts)
		testenv.OK(t, err)
		return opts.Out
	}
	authors := built(func(*build.Options) {})
	wantVerdicts(t, authors, Options{}, "a identical", "b identical")
	wantVerdicts(t, built(func(o *build.Options) { o.CRF = 35; o.Reencode = true }), against(authors), "a same", "b same")
	wantVerdicts(t, built(func(o *build.Options) { o.NoClips = true }), against(authors), "a same", "b same")
}
