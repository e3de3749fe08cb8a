package scout

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

// voice rises and falls like syllables, and pauses for the last 0.6 s of every five.
const voice = "aevalsrc='sin(900*t)/4*(0.6+0.4*sin(25*t))*lt(mod(t,5),4.4)':s=8000"

// scene is one room in which a figure wanders, never in the same way twice.
const scene = "smptebars=s=128x72:r=10[room];color=white:s=24x30:r=10[figure];" +
	"[room][figure]overlay=x='52+30*sin(t*t/9+t)+20*sin(t*0.77)':y='21+20*sin(t*t/23)'"

var recording struct {
	sync.Once
	data string
}

// putRecording writes 30 s of the scene with the voice.
func putRecording(t *testing.T, path string) string {
	recording.Do(func() {
		made := filepath.Join(t.TempDir(), "made.mp4")
		testenv.FFmpeg(t, "-f", "lavfi", "-i", scene, "-f", "lavfi", "-i", voice, "-t", "30",
			"-preset", "ultrafast", "-g", "20", "-pix_fmt", "yuv420p", made)
		recording.data = testenv.ReadFile(t, made)
	})
	return testenv.WriteFile(t, path, recording.data)
}

func options(t *testing.T, footage ...string) Options {
	return Options{
		Footage: footage, Out: filepath.Join(t.TempDir(), "clips.csv"), Length: 10 * time.Second, Log: io.Discard,
		Network: fetch.Options{Resolver: fetch.Kkdai, CacheDir: t.TempDir()},
	}
}

func run(t *testing.T, o Options) *Result {
	t.Helper()
	result, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// column is one column of a list, joined by "|".
func column(t *testing.T, path, name string) string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(testenv.ReadFile(t, path))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var cells []string
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return strings.Join(cells, "|")
}

func wantColumn(t *testing.T, path, name, want string) {
	t.Helper()
	if got := column(t, path, name); got != want {
		t.Errorf("%s of %s is %q, want %q", name, filepath.Base(path), got, want)
	}
}

func TestFolderGivesEachMomentOnceAndKeepsTextAsText(t *testing.T) {
	dir := t.TempDir()
	first := putRecording(t, filepath.Join(dir, "=1+1 talk.mp4"))
	testenv.WriteFile(t, filepath.Join(dir, "=1+1 talk.en-CA.srt"),
		"1\n00:00:00,000 --> 00:00:09,400\n=SUM(A1) &lt;script&gt;\n\n2\n00:00:10,000 --> 00:00:19,400\nsecond\n\n"+
			"3\n00:00:20,000 --> 00:00:29,400\nthird\n")
	testenv.WriteFile(t, filepath.Join(dir, "more", "broken.mp4"), "no video")
	// A smaller, mute copy that starts between two sampled frames.
	testenv.FFmpeg(t, "-ss", "3.3", "-i", "file:"+first, "-t", "20", "-an", "-s", "96x54", "-crf", "30", filepath.Join(dir, "more", "copy.mkv"))

	o := options(t, dir)
	result := run(t, o)
	wantColumn(t, o.Out, "video_id", "1_1_talk_00000|1_1_talk_00009|1_1_talk_00019")
	wantColumn(t, o.Out, "file", strings.Repeat("|./=1+1 talk.mp4", 3)[1:])
	wantColumn(t, o.Out, "words", "'=SUM(A1) <script>|second|third")
	wantColumn(t, result.Dropped, "file", "more/copy.mkv|more/copy.mkv")
	testenv.Contains(t, column(t, result.Dropped, "verdict"), "repeats footage of 1_1_talk_000")
	if result.Complete() || len(result.Notes) != 1 || !strings.HasSuffix(result.Notes[0].Video, "broken.mp4") || !slices.Equal(result.Media, []string{dir}) {
		t.Errorf("%+v", result)
	}
	sheet := testenv.ReadFile(t, result.Sheet)
	if strings.Count(sheet, "data:image/jpeg") != 5*thumbnailsPerSpan || strings.Count(sheet, "<script") != 1 {
		t.Errorf("the sheet has %d pictures and %d scripts", strings.Count(sheet, "data:image/jpeg"), strings.Count(sheet, "<script"))
	}

	// A rerun decodes nothing that it has decoded, and replaces nothing that the author has edited.
	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	list := testenv.ReadFile(t, o.Out)
	for _, path := range []string{result.List, result.Dropped, result.Sheet} {
		written := testenv.ReadFile(t, path)
		testenv.WriteFile(t, path, written+"edited")
		if _, err := Run(t.Context(), o); err == nil || testenv.ReadFile(t, path) != written+"edited" {
			t.Errorf("%s is replaced: %v", path, err)
		}
		testenv.WriteFile(t, path, written)
	}
	// An edited list of a release that kept no record is kept aside.
	if err := os.Remove(filepath.Join(filepath.Dir(o.Out), output.LedgerName)); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, o.Out, list+"edited")
	if result = run(t, o); testenv.ReadFile(t, o.Out) != list || testenv.ReadFile(t, o.Out+".bak") != list+"edited" {
		t.Errorf("%+v", result)
	}
}

func TestUploadIsScoutedWithItsCaptions(t *testing.T) {
	server := yt.New(t)
	upload := yt.Split(t, putRecording(t, filepath.Join(t.TempDir(), "upload.mp4")))
	upload.Captions = []yt.Captions{yt.Counting(30)}
	server.Add("-abcDEF1234", upload)
	o := options(t, "-abcDEF1234", "https://youtu.be/-abcDEF1234", "goneGONE123")
	o.Network.Transport, o.PerVideo = server.Transport(), 1
	if result := run(t, o); result.Videos != 2 || len(result.Notes) != 1 || !result.Notes[0].Failed {
		t.Errorf("%+v", result)
	}
	wantColumn(t, o.Out, "url", "https://youtu.be/-abcDEF1234")
	start, err := strconv.ParseFloat(column(t, o.Out, "start_sec"), 64)
	if words := strings.Fields(column(t, o.Out, "words")); err != nil || len(words) != 10 || words[0] != fmt.Sprint("w", math.Ceil(start)) {
		t.Errorf("%v from %v s: %v", words, start, err)
	}
}

func TestFilesOfOneNameStayApart(t *testing.T) {
	dir := t.TempDir()
	a, b := testenv.WriteFile(t, filepath.Join(dir, "a", "x.mp4"), ""), testenv.WriteFile(t, filepath.Join(dir, "b", "x.mp4"), "")
	own := testenv.WriteFile(t, filepath.Join(dir, "list", "own", "X.mp4"), "")
	videos, err := findVideos([]string{a, filepath.Dir(b), b, own})
	if err != nil {
		t.Fatal(err)
	}
	folders, err := nameFiles(videos, filepath.Join(dir, "list"))
	var names []string
	for _, v := range videos {
		v.Spans = []*Span{{}}
	}
	for _, span := range nameSpans(videos) {
		names = append(names, span.ID+" "+span.video.file())
	}
	if want := []string{"x_00000 a/x.mp4", "x_00000_2 b/x.mp4", "X_00000_3 own/X.mp4"}; err != nil || !slices.Equal(names, want) || !slices.Equal(folders, []string{dir}) {
		t.Errorf("%q in %q: %v", names, folders, err)
	}
}

func TestModelScreensUntilEnoughAreKeptAndIsNotAskedTwice(t *testing.T) {
	replies := []string{
		"I think so.", `{"reason": "a headline covers it", "keep": false}`,
		"<think>{no}</think>```json\n" + `{"reason": "two people talk", "keep": true}` + "\n```",
		`{"keep": true}`, `{"reason": "cut`, `{"reason": "x", "keep": "maybe"}`,
		`{"reason": "three people", "keep": true}`,
	}
	var mu sync.Mutex
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		modeltest.Reply(w, replies[len(bodies)])
		bodies = append(bodies, string(body))
	}))
	defer server.Close()
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	o := options(t, putRecording(t, filepath.Join(t.TempDir(), "talk.mp4")))
	o.PerVideo = 2
	o.Screening = &Screening{Client: chat.New(endpoint, chat.Options{}), Model: "m", Rules: "No cats.", Concurrency: 1}

	result := run(t, o)
	if result.Clips != 1 || result.Rejected != 1 || result.Unscreened != 1 || result.Complete() {
		t.Errorf("%+v", result)
	}
	wantColumn(t, o.Out, "verdict", "m: two people talk")
	testenv.Contains(t, column(t, result.Dropped, "verdict"), "m: a headline covers it", "could not be screened")
	if result = run(t, o); result.Clips != 2 || !result.Complete() || len(bodies) != len(replies) {
		t.Errorf("%+v after %d requests", result, len(bodies))
	}
	testenv.Contains(t, bodies[1], "No cats.", "I think so.", "That cannot be used")
	if n := strings.Count(bodies[0], "data:image/jpeg"); n != screenFrames {
		t.Errorf("%d frames", n)
	}
}
