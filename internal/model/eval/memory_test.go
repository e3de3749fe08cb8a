package eval

import (
	"encoding/base64"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestALargeClip(t *testing.T) {
	const size, questions = 16_000_000, 16
	out, asked := modeltest.LargeClip(t, size, questions), request.Options{WithVideo: true}
	asked.Model = "m"
	job := jobOf(t, out, asked, newFile(t))

	for name, work := range map[string]func(){
		"a run with all its requests under way at once": func() {
			opts := at(modeltest.InRounds(t, questions, size))
			opts.Concurrency = questions
			if result := mustRun(t, job, opts); result.Answered != questions {
				t.Errorf("got %+v", result)
			}
		},
		"a dry run": func() {
			opts := Options{RequestOptions: asked, BaseURL: "http://127.0.0.1:1/v1"}
			testenv.OK(t, DryRun(t.Context(), io.Discard, job.Plan.Build, opts))
		},
		"a batch": func() {
			opts := pack.Options{RequestOptions: asked, Format: "openai", Out: t.TempDir()}
			if result, err := pack.Write(t.Context(), job.Plan.Build, opts); err != nil || result.Samples != questions {
				t.Errorf("got %+v, %v", result, err)
			}
		},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		work()
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/2 {
			t.Errorf("%s allocated %d bytes in all, for a clip of %d", name, allocated, size)
		}
	}

	r, err := job.Plan.Outline(0)
	testenv.OK(t, err)
	clip := filepath.Join(out, r.Clip.Video.Path)
	testenv.WriteFile(t, clip, strings.Replace(testenv.ReadFile(t, clip), "isom", "mp42", 1))
	for _, problem := range []string{"has changed", "is missing"} {
		e, job := saying(t, "A"), jobOf(t, out, asked, newFile(t))
		result := mustRun(t, job, at(e.URL))
		if result.FailedBy["other"] != questions || result.Answered != 0 || len(e.Calls()) != 0 {
			t.Errorf("a clip that %s gave %+v after %d calls", problem, result, len(e.Calls()))
		}
		testenv.Contains(t, testenv.ReadFile(t, prediction.FailuresPath(job.Output)), `"`+clip+" "+problem)
		testenv.OK(t, os.RemoveAll(clip))
	}
}

func TestFramesBeyondThoseThatARequestHoldsArriveToo(t *testing.T) {
	out := modeltest.LargeClip(t, 20_000_000, 1)
	job := jobOf(t, out, request.Options{Frames: 100}, newFile(t))
	e := modeltest.ServeAny(t, func([]byte) (standin.Message, error) { return standin.Message{}, nil },
		func(_ modeltest.Call, w http.ResponseWriter) { modeltest.Reply(w, "A") })
	mustRun(t, job, at(e.URL))
	r, err := job.Plan.Request(t.Context(), 0)
	testenv.OK(t, err)
	call, err := r.Chat()
	testenv.OK(t, err)
	rest, held, onDisk := e.Calls()[0].Body, 0, 0
	for i, part := range call.Messages[0].Parts {
		if part.Kind != chat.Image {
			continue
		}
		if held += len(part.Data); part.File != nil {
			onDisk++
		}
		frame := base64.StdEncoding.EncodeToString([]byte(testenv.ReadFile(t, filepath.Join(out, r.Parts[i].File.Path))))
		var found bool
		if _, rest, found = strings.Cut(rest, `"data:image/jpeg;base64,`+frame+`"`); !found {
			t.Fatalf("part %d did not arrive in its place", i)
		}
	}
	if held == 0 || held > 8<<20 || onDisk == 0 {
		t.Errorf("the request holds %d bytes, and leaves %d frames on disk", held, onDisk)
	}
}
