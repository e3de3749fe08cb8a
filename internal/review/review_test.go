package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/review"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/verify"
)

// markupRationale would end the page's data, run, or be filled in, if it were taken for anything but text.
const markupRationale = `</script><!-- <img src=x onerror="document.title='ran'"> <b>&amp;</b> {{.Title}}`

// buildToReview builds the demo release with something wrong in each clip. The kitchen's picture
// freezes from 12 to 17.6 s, the workshop's is black, and the garden is withheld. The folder's name
// needs escaping in a URL.
func buildToReview(t *testing.T) *manifest.Build {
	t.Helper()
	dir := t.TempDir()
	release, media, out := filepath.Join(dir, "release"), filepath.Join(dir, "media"), filepath.Join(dir, "out #1 100%")
	if err := os.CopyFS(release, data.Demo()); err != nil {
		t.Fatal(err)
	}
	quoted, _ := json.Marshal(markupRationale)
	causal := filepath.Join(release, "data", "task3_causal.jsonl")
	testenv.WriteFile(t, causal, strings.Replace(testenv.ReadFile(t, causal), `"Both wear aprons and talk only of the sauce."`, string(quoted), 1))

	testenv.Video{Seconds: 30, Rate: "5", Options: testenv.H264 + " -vf select='not(between(n,61,87))',fps=5"}.Make(t, filepath.Join(media, "demoKitchen.mp4"))
	testenv.Video{Seconds: 35, Rate: "5", Options: testenv.H264 + " -an -vf drawbox=c=black:t=fill"}.Make(t, filepath.Join(media, "-demoShop01.mp4"))
	testenv.WriteFile(t, filepath.Join(media, "demoKitchen.en.vtt"),
		"WEBVTT\n\n00:01.000 --> 00:03.000\nMind the saffron, it doesn't keep.\n\n00:20.000 --> 00:24.000\nIs 1 &lt; 2, chef?\n")
	return annotatetest.Build(t, release, benchcut.BuildOptions{Out: out, Media: []string{media}, Frames: 8})
}

func TestBuildWarnsOfItemsThatCannotBeAnswered(t *testing.T) {
	t.Parallel()
	build := buildToReview(t)
	out := build.Dir
	want := []manifest.Warning{
		{Rule: "look-alike", Item: "kitchen_0_30s__chef__apprentice__P", Message: "the distractor at 17.4 s is nearly the same picture as the evidence frame at 12.4 s"},
	}
	if got := build.Lock.Clip("kitchen_0_30s").Warnings; !slices.Equal(got, want) {
		t.Errorf("the kitchen's warnings are %+v, want %+v", got, want)
	}
	workshop := build.Lock.Clip("workshop_5_35s")
	blank := slices.DeleteFunc(workshop.Warnings, func(w manifest.Warning) bool { return w.Rule != "blank-evidence" })
	evidence := slices.DeleteFunc(workshop.Stills, func(s manifest.Still) bool { return !s.Evidence })
	if len(blank) == 0 || len(blank) != len(evidence) {
		t.Errorf("the workshop has %d black evidence frames, and these warnings: %+v", len(evidence), blank)
	}

	if err := os.Remove(filepath.Join(out, evidence[0].Path)); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, reviewPage(t, out), want[0].Message, blank[0].Message, "changed since the build: "+evidence[0].Path)
}

func reviewPage(t *testing.T, out string) string {
	t.Helper()
	path, err := review.Write(t.Context(), out, nil)
	if err != nil || path != filepath.Join(out, "review.html") {
		t.Fatalf("wrote %s: %v", path, err)
	}
	return testenv.ReadFile(t, path)
}

// A benchmarkBuild is a build of a benchmark other than PIVOTSBench, which lacks some clips.
type benchmarkBuild struct {
	release func(testing.TB) string
	media   func(t testing.TB, dir string)
	clip    string   // the one that is built
	shows   []string // on that clip's page
}

func uploadOf(name string, seconds float64) func(testing.TB, string) {
	return func(t testing.TB, dir string) {
		testenv.Video{Seconds: seconds, Rate: "5"}.Make(t, filepath.Join(dir, name+".mp4"))
	}
}

var benchmarkBuilds = map[string]benchmarkBuild{
	"Social-IQ": {releasetest.SocialIQ, uploadOf(releasetest.Traffic, 3), releasetest.Traffic, []string{"Who is late? option 3"}},
	"R3-FDT":    {releasetest.FDT, uploadOf(releasetest.Heist, 2), releasetest.Heist, []string{"Why does he stay?", "Guilt"}},
	"R3-Bench":  {releasetest.DX, uploadOf("porch", 2), "porch", []string{"Question 7?", "Relief"}},
	"MultivationBench": {
		func(t testing.TB) string { return releasetest.Multivation(t, releasetest.Stories()) }, releasetest.SSID, "7", []string{"Kite scene 2."},
	},
}

func (b benchmarkBuild) make(t *testing.T) *manifest.Build {
	t.Helper()
	media := t.TempDir()
	b.media(t, media)
	return annotatetest.Build(t, b.release(t), benchcut.BuildOptions{Media: []string{media}, Frames: 8})
}

func TestVerifyAndReviewServeEveryBenchmark(t *testing.T) {
	t.Parallel()
	for name, b := range benchmarkBuilds {
		t.Run(name, func(t *testing.T) {
			build := b.make(t)
			out := build.Dir
			page := reviewPage(t, out)
			testenv.Contains(t, page, b.shows...)
			if strings.Contains(page, out) || regexp.MustCompile(`(src|href)="(https?:)?//`).MatchString(page) {
				t.Error("the page names a place outside the build, so it cannot be moved with it")
			}

			entry := build.Lock.Clip(b.clip)
			wantVerdict(t, out, out, "identical")
			other := strings.ReplaceAll(testenv.ReadFile(t, filepath.Join(out, manifest.LockName)), entry.Files()[0].SHA256, strings.Repeat("0", 64))
			verdict := verify.Verdict("same")
			if entry.Video == nil {
				verdict = "different" // restored files have no fingerprint
			}
			wantVerdict(t, out, testenv.WriteFile(t, filepath.Join(t.TempDir(), manifest.LockName), other), verdict)
		})
	}
}

func wantVerdict(t *testing.T, out, against string, want verify.Verdict) {
	t.Helper()
	report, err := verify.Run(t.Context(), out, verify.Options{Against: against, Quick: true})
	if err != nil || len(report.Clips) != 1 || report.Counts[want] != 1 || report.Passed != (want != "different") {
		t.Errorf("verify gives %+v, want one clip %s: %v", report, want, err)
	}
}
