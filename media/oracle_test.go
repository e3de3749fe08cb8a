//go:build realdata

package media

import (
	"bytes"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestOracleJudgesEveryKindExact(t *testing.T) {
	program := testenv.Folder(t, "BENCHCUT_SHARED", "tools", "oracle")
	oracle := func(t *testing.T, args ...string) string {
		return string(testenv.Run(t, testenv.Python(t), append([]string{program}, args...)...))
	}
	others := map[string][]string{"late-start": {".ts", ".mkv"}, "vp9": {".webm"}, "mpeg4": {".avi"}}
	for _, kind := range strings.Fields(oracle(t, "kinds")) {
		extensions, found := others[kind]
		if !found {
			extensions = []string{".mp4"}
		}
		for _, ext := range extensions {
			t.Run(kind+ext, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(t.TempDir(), "source"+ext)
				oracle(t, "make", kind, path, "20", "160x120")
				source := open(t, Input{Video: path})
				for _, span := range [][2]float64{{0, 7}, {3, 15}, {7.58, 19.31}} {
					job := Job{
						Start:  duration(span[0]),
						End:    duration(span[1]),
						Stills: []time.Duration{6667 * time.Millisecond},
						Clip:   path + ".clip.mp4",
					}
					_, stills := cut(t, source, job)
					var still bytes.Buffer
					if err := png.Encode(&still, stills[0].Image); err != nil {
						t.Fatal(err)
					}
					testenv.Contains(t, oracle(t, "clip", path, fmt.Sprint(span[0]), fmt.Sprint(span[1]), job.Clip),
						"exact")
					testenv.Contains(
						t,
						oracle(t, "still", path, seconds(job.Start+stills[0].At),
							testenv.WriteFile(t, path+".png", still.String())),
						"exact",
					)
				}
			})
		}
	}
}
