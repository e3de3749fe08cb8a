//go:build peers

package media

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A reading is the numbers that a reader found on a clip's frames.
type reading struct{ Played, Sought []int }

func TestUsersReadersGetTheRightFramesOfASplice(t *testing.T) {
	// A short way to the keyframe at 50 is encoded without B-frames, and a long one with them.
	for _, c := range []struct {
		name  string
		first int
	}{{"h264.mp4", 30}, {"h264.mp4", 5}, {"slices.mp4", 30}, {"slices.mp4", 5}, {"baseline.mp4", 30}, {"late-start.ts", 49}, {"fragments.mp4", 30}} {
		name, first := c.name, c.first
		t.Run(fmt.Sprint(name, "/", first), func(t *testing.T) {
			video := kinds[name].video
			video.Seconds, video.Options = 7, cmp.Or(video.Options, h264)+" -b_strategy 0"
			path := video.Make(t, filepath.Join(t.TempDir(), name))
			tr := examine(t, path)
			// The span ends between two reference frames.
			start, end := tr.times[first]+0.01, tr.times[163]+0.01
			result, clip := tr.cutExactly(t, open(t, Input{Video: path}), start, end)
			if result.Method != Splice {
				t.Fatalf("made by %s (%s), want a splice", result.Method, result.Why)
			}
			want := reading{
				Played: testenv.Sequence(first, 163),
				Sought: []int{163, 49, 50, 51, 75, 100, 156, 158, 159, 161, 162},
			}
			var seeks []int
			args := []string{clip}
			for _, number := range want.Sought {
				seeks, args = append(seeks, number-first), append(args, fmt.Sprint(number-first))
			}

			got := map[string]reading{}
			for _, reader := range []string{"opencv", "pyav"} {
				var r reading
				printed := testenv.Run(t, testenv.Python(t), append([]string{"testdata/read_clip.py", reader}, args...)...)
				if err := json.Unmarshal(printed, &r); err != nil {
					t.Fatal(err)
				}
				got[reader] = r
			}
			call, err := json.Marshal(
				[]any{
					base64.StdEncoding.EncodeToString([]byte(testenv.ReadFile(t, clip))),
					examine(t, clip).times,
					seeks,
				},
			)
			if err != nil {
				t.Fatal(err)
			}
			shown := browsertest.Await[reading](
				browsertest.Start(t, 640, 480),
				fmt.Sprintf("(%s)(...%s)", testenv.ReadFile(t, "testdata/read_clip.js"), call),
			)
			if slices.Max(shown.Played[50-first:]) < 0 {
				t.Error("Chromium played nothing past the first join")
			}
			for i, n := range shown.Played {
				if n < 0 {
					shown.Played[i] = want.Played[i]
				}
			}
			got["chromium"] = shown

			for reader, r := range got {
				if !slices.Equal(r.Played, want.Played) || !slices.Equal(r.Sought, want.Sought) {
					t.Errorf("%s reads\n%v, want\n%v", reader, r, want)
				}
			}
		})
	}
}
