//go:build peers

package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// timeKey is a promise of the milliseconds from a key to the first paint at which a condition holds.
func timeKey(key, condition string) string {
	return fmt.Sprintf(`new Promise((resolve) => {
		const began = performance.now();
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: %q, bubbles: true}));
		const look = () => requestAnimationFrame(() => (%s ? setTimeout(() => resolve(performance.now() - began)) : look()));
		look();
	})`, key, condition)
}

const frameIsShown = "player.screen.dataset.frame == player.frame"

// serveDrafts also gives the time that the server takes to start.
func serveDrafts(b *testing.B, build *manifest.Build) (address string, start time.Duration) {
	b.Helper()
	drafts, began := annotatetest.DraftsOf(b, label.Pivots, build), time.Now()
	ana := annotate.Person{Build: build, Name: "ana", Out: filepath.Join(b.TempDir(), "ana.jsonl")}
	session, err := annotate.Rate(ana, annotate.RateOptions{Drafts: drafts})
	if err != nil {
		b.Fatal(err)
	}
	return annotatetest.Serve(b, session).URL, time.Since(began)
}

func BenchmarkAnnotate(b *testing.B) {
	source := encodedFootage(b, asH264, 720, 12)
	list := testenv.WriteFile(b, filepath.Join(b.TempDir(), "clips.csv"),
		"video_id,file,start_sec,end_sec\nclip,"+filepath.Base(source)+",0,12\n")
	build := annotatetest.Build(b, list, benchcut.BuildOptions{Frames: 8, Media: []string{filepath.Dir(source)}})
	browser := browsertest.Start(b, 1280, 720)

	// The peer is the browser's own seeking, which is what a page does that sets currentTime.
	for name, setUp := range map[string]string{"step": "0", "step-by-seeking": "player.neighbours.close()"} {
		b.Run(name, func(b *testing.B) {
			tab := browser.For(b)
			address, _ := serveDrafts(b, build)
			tab.Visit(address)
			tab.Want("player?.media.readyState", "4")
			tab.Value(setUp)
			var times []float64
			for _, key := range []string{".", ","} {
				tab.Value("player.pauseAt(4)")
				tab.Want("["+frameIsShown+", player.neighbours.busy]", "true,false")
				for range 40 {
					times = append(times, browsertest.Await[float64](tab, timeKey(key, frameIsShown)))
					time.Sleep(100 * time.Millisecond)
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "ms/median")
			b.ReportMetric(times[len(times)*95/100], "ms/p95")
			b.ReportMetric(times[len(times)-1], "ms/worst")
		})
	}

	for _, clips := range []int{3, 3000} {
		b.Run(fmt.Sprint("open-", clips), func(b *testing.B) {
			tab := browser.For(b)
			address, start := serveDrafts(b, drafttest.Crowd(b, build, clips))
			opened := medianOf(func() time.Duration {
				tab.Visit(address)
				ms := browsertest.Await[float64](tab, `new Promise((resolve) => {
					const look = () => (player?.screen.dataset.frame ? resolve(performance.now()) : setTimeout(look, 2));
					look();
				})`)
				return time.Duration(ms * float64(time.Millisecond))
			})
			tab.Want("ready?.player.media.readyState == 4 && !player.neighbours.busy", "true")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(start.Seconds(), "s/start")
			b.ReportMetric(opened, "s/open")
			b.ReportMetric(browsertest.Await[float64](tab, timeKey("a", "view.number == 2 && "+frameIsShown)), "ms/next-clip")
		})
	}
}
