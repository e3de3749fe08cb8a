package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

const id = "-abcDEF1234"

var ref = Reference{YouTubeID: id}

var fixture struct {
	sync.Once
	plain []byte // index last
	video yt.Video
}

// sample is 100 s of numbered video with captions, made once.
func sample(t *testing.T) yt.Video {
	t.Helper()
	fixture.Do(func() {
		path := testenv.Video{Seconds: 100, Rate: "10", Options: testenv.H264 + " -g 20 -b:a 24k"}.Make(t, filepath.Join(t.TempDir(), "upload.mp4"))
		fixture.plain, fixture.video = []byte(testenv.ReadFile(t, path)), yt.Split(t, path)
		fixture.video.Captions = []yt.Captions{yt.Counting(100)}
	})
	video := fixture.video
	video.Streams = append([]yt.Stream{}, video.Streams...)
	return video
}

func plainSample(t *testing.T) []byte {
	sample(t)
	return fixture.plain
}

// A rig is a client and the stand-in that it talks to, which has the sample under id.
type rig struct {
	*testing.T
	*Client
	server *yt.Server

	logMu sync.Mutex
	lines []string
}

func newRig(t *testing.T, o Options) *rig {
	r := &rig{T: t, server: yt.New(t)}
	r.server.Add(id, sample(t))
	r.restart(o)
	return r
}

// restart replaces the client, as another run would.
func (r *rig) restart(o Options) {
	if o.Resolver == "" {
		o.Resolver = Kkdai
	}
	if o.CacheDir == "" {
		o.CacheDir = r.TempDir()
	}
	if o.Pace == 0 {
		o.Pace = 1e9
	}
	o.Transport = r.server.Transport()
	o.Log = func(line string) {
		r.logMu.Lock()
		defer r.logMu.Unlock()
		r.lines = append(r.lines, line)
	}
	r.Client = New(o)
	r.tick = 200 * time.Microsecond
}

func (r *rig) logged() string {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	return strings.Join(r.lines, "\n")
}

// received is how many bytes of the sample the client has put in its cache.
func (r *rig) received() int64 { return r.upload(ref).received.Load() }

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

// fetch gets a span of the sample and checks that its bytes are the upload's.
func (r *rig) fetch(ref Reference, start, end int) *Source {
	r.Helper()
	source, err := r.Fetch(r.Context(), ref, seconds(start), seconds(end))
	if err != nil {
		r.Fatalf("%v\n%s", err, r.logged())
	}
	r.Cleanup(source.Release)
	if ref.URL != "" {
		holdsSpan(r.T, source.Video, plainSample(r.T), start, end)
	} else {
		holdsSpan(r.T, source.Video, sample(r.T).Streams[0].Data, start, end)
		holdsSpan(r.T, source.Audio, sample(r.T).Streams[1].Data, start, end)
	}
	return source
}

// fail expects a fetch to fail in a way that gives nothing away.
func (r *rig) fail(ref Reference, kind string) *Error {
	r.Helper()
	_, err := r.Fetch(r.Context(), ref, seconds(70), seconds(80))
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Kind != kind || e.Reason == "" || e.Next == "" {
		r.Fatalf("want %s with a reason and a next step, got %#v\n%s", kind, err, r.logged())
	}
	for _, secret := range []string{yt.Secret, "127.0.0.1", os.TempDir()} {
		if strings.Contains(e.Error(), secret) {
			r.Errorf("%q is in the error: %v", secret, e)
		}
	}
	if strings.Contains(r.logged(), yt.Secret) {
		r.Errorf("a signed URL is in the log: %s", r.logged())
	}
	return e
}

// holdsSpan checks, through the index of the file at path, every sample of a span.
func holdsSpan(t *testing.T, path string, upload []byte, start, end int) {
	t.Helper()
	got := []byte(testenv.ReadFile(t, path))
	movie, err := mp4index.Read(bytes.NewReader(got), int64(len(got)))
	if err != nil || len(got) != len(upload) {
		t.Fatalf("the file has %d bytes of %d, and its index gives: %v", len(got), len(upload), err)
	}
	ranges, err := movie.Ranges(seconds(start), seconds(end))
	if err != nil || len(ranges) == 0 {
		t.Fatalf("ranges %v: %v", ranges, err)
	}
	for _, r := range ranges {
		if !bytes.Equal(got[r.Offset:][:r.Size], upload[r.Offset:][:r.Size]) {
			t.Fatalf("bytes %d+%d are not the upload's", r.Offset, r.Size)
		}
	}
}

// on gives a fault to the requests of one kind, from the first to before the last.
func on(kind yt.Kind, first, last int, fault yt.Fault) func(yt.Request) yt.Fault {
	return func(r yt.Request) yt.Fault {
		if r.Kind == kind && first <= r.Nth && r.Nth < last {
			return fault
		}
		return yt.Fault{}
	}
}

func always(kind yt.Kind, fault yt.Fault) func(yt.Request) yt.Fault { return on(kind, 0, 1<<30, fault) }

// addVideos serves the sample under n more ids.
func (r *rig) addVideos(n int) (refs []Reference) {
	for i := range n {
		refs = append(refs, Reference{YouTubeID: fmt.Sprintf("video%06d", i)})
		r.server.Add(refs[i].YouTubeID, sample(r.T))
	}
	return refs
}

func (r *rig) count(kind yt.Kind) int { return len(r.server.Requests(kind)) }

func TestMain(m *testing.M) {
	option.SetSpelling(func(name option.Name) string { return "--" + string(name) })
	os.Exit(m.Run())
}
