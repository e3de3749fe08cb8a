package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// markupRationale would end the page's data, run, or be filled in, if it were taken for anything but text.
const markupRationale = `</script><!-- <img src=x onerror="document.title='ran'"> <b>&amp;</b> {{.Title}}`

// buildToReview builds the demo release with something wrong in each clip. The kitchen's picture
// freezes from 12 to 17.6 s, the workshop's is black, and the garden is withheld. The folder's name
// needs escaping in a URL.
func buildToReview(t *testing.T) (out string) {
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
		"WEBVTT\n\n00:01.000 --> 00:03.000\nMind the saffron.\n\n00:20.000 --> 00:24.000\nIs 1 &lt; 2, chef?\n")
	runBenchcut(t, 0, "build", release, "-o", out, "--media", media, "--offline")
	return out
}

func TestBuildWarnsOfItemsThatCannotBeAnswered(t *testing.T) {
	t.Parallel()
	out := buildToReview(t)
	want := []manifest.Warning{
		{Rule: "look-alike", Item: "kitchen_0_30s__chef__apprentice__P", Message: "the distractor at 17.4 s is nearly the same picture as the evidence frame at 12.4 s"},
	}
	if got := lockedClip(t, out, "kitchen_0_30s").Warnings; !slices.Equal(got, want) {
		t.Errorf("the kitchen's warnings are %+v, want %+v", got, want)
	}
	workshop := lockedClip(t, out, "workshop_5_35s")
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
	path := filepath.Join(out, "review.html")
	if printed := runBenchcut(t, 0, "review", out).stdout; printed != path+"\n" {
		t.Errorf("review printed %q, want %s", printed, path)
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

func (b benchmarkBuild) make(t *testing.T) (out string) {
	t.Helper()
	media, out := t.TempDir(), t.TempDir()
	b.media(t, media)
	runBenchcut(t, 1, "build", b.release(t), "-o", out, "--media", media, "--offline")
	return out
}

func TestVerifyAndReviewServeEveryBenchmark(t *testing.T) {
	t.Parallel()
	for name, b := range benchmarkBuilds {
		t.Run(name, func(t *testing.T) {
			out := b.make(t)
			page := reviewPage(t, out)
			testenv.Contains(t, page, b.shows...)
			if strings.Contains(page, out) || regexp.MustCompile(`(src|href)="(https?:)?//`).MatchString(page) {
				t.Error("the page names a place outside the build, so it cannot be moved with it")
			}

			wantVerdicts(t, 0, []string{out, "--against", out}, b.clip+" identical")
			other := strings.ReplaceAll(testenv.ReadFile(t, filepath.Join(out, manifest.LockName)), lockedClip(t, out, b.clip).Files()[0].SHA256, strings.Repeat("0", 64))
			code, verdict := 0, " same"
			if lockedClip(t, out, b.clip).Video == nil {
				code, verdict = 1, " different" // restored files have no fingerprint
			}
			wantVerdicts(t, code, []string{out, "--against", testenv.WriteFile(t, filepath.Join(t.TempDir(), manifest.LockName), other)}, b.clip+verdict)
		})
	}
}

func TestReviewNeedsABuild(t *testing.T) {
	testenv.Contains(t, runBenchcut(t, 1, "review", t.TempDir()).stderr, "no build", "benchcut build -o")
}
