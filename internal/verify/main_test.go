package verify

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// A publication is what authors built and published: 2 to 5 s of each of some uploads, which are
// all the same numbered video.
type publication struct{ list, original, media, out, lock string }

func publishClips(t *testing.T, ids ...string) publication {
	t.Helper()
	dir := t.TempDir()
	p := publication{media: t.TempDir(), out: filepath.Join(dir, "authors")}
	p.lock = filepath.Join(p.out, manifest.LockName)
	p.original = testenv.Video{Seconds: 7, Rate: "10"}.Make(t, filepath.Join(dir, "original.mp4"))
	list := "video_id,youtube_id,start_sec,end_sec\n"
	for _, id := range ids {
		list += id + "," + paddedID(id) + ",2,5\n"
		p.upload(t, p.media, id, "")
	}
	p.list = testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), list)
	p.build(t, true, from(p.media, p.out))
	return p
}

func paddedID(id string) string { return (id + strings.Repeat("_", 11))[:11] }

// upload puts the original in media, passed through ffmpeg's options if there are any.
func (p publication) upload(t *testing.T, media, id, options string) {
	t.Helper()
	path := filepath.Join(media, paddedID(id)+".mp4")
	if options == "" {
		testenv.WriteFile(t, path, testenv.ReadFile(t, p.original))
		return
	}
	args := slices.Concat([]string{"-i", p.original}, strings.Fields(testenv.H264+" "+options), []string{path})
	testenv.FFmpeg(t, args...)
}

func from(media, out string) build.Options {
	return build.Options{Out: out, Media: []string{media}, Frames: build.DefaultFrames}
}

// build fails the test unless whole tells rightly whether every clip is built.
func (p publication) build(t *testing.T, whole bool, opts build.Options) {
	t.Helper()
	rel, err := benchmarks.Open(p.list, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if summary, err := build.Run(t.Context(), rel, opts); err != nil || summary.Failed() == whole {
		t.Fatalf("the build gave %+v, %v", summary, err)
	}
}

func readLock(t *testing.T, out string) *manifest.Lock {
	t.Helper()
	l, err := manifest.ReadLock(filepath.Join(out, manifest.LockName))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// A verified is what a run gave: its verdicts by id, and what it printed and logged.
type verified struct {
	clips        map[string]Clip
	printed, log string
}

// wantVerdicts runs verify. It must give exactly these verdicts, each as "id verdict".
func wantVerdicts(t *testing.T, out string, opts Options, want ...string) verified {
	t.Helper()
	var printed, log strings.Builder
	opts.Progress = &log
	report, err := Run(t.Context(), out, opts)
	if err != nil {
		t.Fatal(err)
	}
	report.Print(&printed)
	v := verified{clips: map[string]Clip{}, printed: printed.String(), log: log.String()}
	var got []string
	for _, clip := range report.Clips {
		got, v.clips[clip.ID] = append(got, clip.ID+" "+string(clip.Verdict)), clip
	}
	fails := slices.ContainsFunc(want, func(verdict string) bool {
		return !strings.HasSuffix(verdict, " identical") && !strings.HasSuffix(verdict, " same")
	})
	if !slices.Equal(got, want) || report.Passed == fails {
		t.Fatalf("got %q and passed %v, want %q:\n%s", got, report.Passed, want, v.printed)
	}
	return v
}

// against leaves out the decode, which has a test of its own.
func against(lock string) Options { return Options{Against: lock, Quick: true} }
