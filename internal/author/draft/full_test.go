//go:build full

package draft

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// The words are invented for the test, since the footage has no captions.
const dinnerCaptions = `WEBVTT

00:00:00.500 --> 00:00:02.500
Woman: You are late again, and the soup is cold.

00:00:03.000 --> 00:00:05.000
Man: I am sorry. I missed the bus.

00:00:06.000 --> 00:00:08.000
Woman: You brought flowers? For me?

00:00:08.500 --> 00:00:10.500
Man: I hoped that you would forgive me.
`

// A model this small mostly writes nonsense. Whatever it writes, no clip may fail, every loss must
// have its reason, and what is kept must make a valid release. The log has the yield.
func TestFullEachPipelineOnASmallRealModel(t *testing.T) {
	dir := t.TempDir()
	footage := filepath.Join(testenv.Folder(t, "BENCHCUT_FOOTAGE"), "Megamind.avi")
	testenv.WriteFile(t, filepath.Join(dir, "dinner.avi"), testenv.ReadFile(t, footage))
	testenv.WriteFile(t, filepath.Join(dir, "dinner.en.vtt"), dinnerCaptions)
	build := drafttest.Build(t, testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,start_sec,end_sec\nlate,dinner.avi,0.2,5.5\nflowers,dinner.avi,5.5,11\n"))
	server := modeltest.Transformers(t)
	small := Model{server.Model, client(t, server.URL, 1)}
	params := chat.Params{chat.TokenLimit: []byte("100")}

	for _, pipeline := range []string{"pivots", "chains", "motivations"} {
		t.Run(pipeline, func(t *testing.T) {
			tr := &trial{T: t, build: build}
			tr.Options = Options{Repairs: 1, MaxSide: 256, Drafter: small, Params: params}
			tr.load(pipeline)
			tr.yieldsCleanly("The model alone")

			// The model seldom gets past the first stage, so a script now takes over from it after
			// one reply to each.
			var met sync.Map
			tr.serve(func(c drafttest.Call) drafttest.Response {
				if _, known := met.LoadOrStore(c.Stage, true); known {
					return drafttest.Good(c)
				}
				var parts []chat.Part
				for _, image := range c.Images {
					parts = append(parts, chat.ImagePart(image))
				}
				message := chat.User(append(parts, chat.TextPart(c.Text))...)
				request := chat.Request{Model: small.Name, Messages: []chat.Message{message}, Params: params}
				reply, err := small.Client.Ask(t.Context(), request)
				if err != nil {
					t.Error(err)
				}
				return drafttest.Response{Text: reply.Text, CutOff: reply.CutOff}
			})
			tr.yieldsCleanly("With a script that repairs")
		})
	}
}

func (t *trial) yieldsCleanly(title string) {
	t.Helper()
	t.Out = filepath.Join(t.TempDir(), "drafts.jsonl")
	summary := t.run()
	var yield strings.Builder
	if err := summary.Print(&yield); err != nil || summary.Drafted+summary.SetAside != summary.Clips {
		t.Fatalf("%v\n%s", err, &yield)
	}
	t.Logf("%s:\n%s", title, &yield)
	set := t.drafts()
	for _, clip := range set.Clips {
		if clip.Empty() && (len(clip.Dropped) == 0 || clip.Dropped[0].Reason == "") {
			t.Errorf("%s is set aside with no reason", clip.ID)
		}
	}
	if summary.Drafted == 0 {
		return
	}
	bench := t.TempDir()
	if _, err := set.Release(t.Context(), label.Folder{Dir: bench, Build: t.build}); err != nil {
		t.Fatal(err)
	}
	rel, err := benchmarks.Open(bench, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if found := validate.Release(rel).Findings; len(found) > 0 {
		t.Errorf("the release has %v", found)
	}
}
