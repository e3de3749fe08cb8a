package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const id, large = "lab/set", "videos/a b.bin"

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return string(data)
}

// serve has a dataset with one large file.
func serve(t *testing.T, size int) (h *hubtest.Hub, content string) {
	t.Helper()
	h, content = hubtest.New(t).Use(t), noise(size)
	h.Commit(id, "main", map[string]string{large: content, "small.json": "{}"})
	return h, content
}

func open(t *testing.T) *Snapshot {
	t.Helper()
	s, err := Open(t.Context(), Address{id, "main", "."})
	testenv.OK(t, err)
	return s
}

func wantSent(t *testing.T, h *hubtest.Hub, want int) {
	t.Helper()
	if got := h.Sent()[large]; got != int64(want) {
		t.Errorf("%d bytes were sent, want %d", got, want)
	}
}

func wantDownload(t *testing.T, s *Snapshot, content string) {
	t.Helper()
	testenv.OK(t, s.Download(t.Context(), large))
	if testenv.ReadFile(t, s.Path(large)) != content {
		t.Error("the file has other content")
	}
}

func wantError(t *testing.T, err error, wanted ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", wanted)
	}
	testenv.Contains(t, err.Error(), wanted...)
	for _, secret := range []string{hubtest.Token, hubtest.OtherToken, hubtest.Signature} {
		if strings.Contains(err.Error(), secret) {
			t.Errorf("a secret is in %q", err)
		}
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]Address{
		"a/b": {"a/b", "main", "."}, "a/b/": {"a/b", "main", "."}, "a/b.c@v1.0/d/e@f.csv": {"a/b.c", "v1.0", "d/e@f.csv"},
		"a/b@refs/pr/3/x": {"a/b", "refs/pr/3", "x"}, "a/b@refs/convert/parquet": {"a/b", "refs/convert/parquet", "."},
		"a/b@fix%2Fids/x/": {"a/b", "fix/ids", "x"},
	} {
		got, err := Parse(prefix + text)
		if again, _ := Parse(got.String()); err != nil || got != want || again != want {
			t.Errorf("%s: got %#v (%v) and then %#v, want %#v", text, got, err, again, want)
		}
	}
	for _, text := range []string{
		"a/b", "models/a/b", "datasets/a", "datasets/../b", "datasets/a/b@", "datasets/a/b@..", "datasets/a/b@..%2F..%2Fx",
		"datasets/a/b/../c", "datasets/a/b//etc", "datasets/a--b/c", "datasets/a/b?token=" + hubtest.Token,
	} {
		_, err := Parse(scheme + text)
		wantError(t, err, "hf://datasets/OWNER/NAME")
	}
}

func TestSettingsAreThoseOfThePythonLibrary(t *testing.T) {
	hubtest.New(t).Use(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("HF_HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("DISK", "/disk")
	for _, step := range [][3]string{ // each outranks those before
		{"DISK", "/disk", home + "/.cache/huggingface/hub"}, {"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", home + "/hf/hub"}, {"HUGGINGFACE_HUB_CACHE", "/old", "/old"}, {"HF_HUB_CACHE", "$DISK/new", "/disk/new"},
	} {
		if t.Setenv(step[0], step[1]); readSettings().cache != step[2] {
			t.Errorf("with %s the cache is %s, want %s", step[0], readSettings().cache, step[2])
		}
	}
	testenv.WriteFile(t, filepath.Join(home, "hf", "token"), "stored\n")
	for _, step := range [][3]string{
		{"HF_TOKEN", "", "stored"}, {"HF_TOKEN_PATH", testenv.WriteFile(t, filepath.Join(home, "other"), "moved"), "moved"},
		{"HF_TOKEN", " given\r\n", "given"}, {"HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes", ""},
	} {
		if t.Setenv(step[0], step[1]); readSettings().token() != step[2] {
			t.Errorf("with %s the token is %q, want %q", step[0], readSettings().token(), step[2])
		}
	}
}

func TestEachRefusalSaysWhatToDo(t *testing.T) {
	h := hubtest.New(t).Use(t)
	for name, access := range map[string]hubtest.Access{"gated": hubtest.Gated, "private": hubtest.Private, "open": hubtest.Public} {
		h.Commit("lab/"+name, "main", map[string]string{"a.bin": "a"})
		h.Restrict("lab/"+name, access)
	}
	h.Commit("lab/gated", "text", map[string]string{"a.bin.txt": "a"}) // whose listing hides nothing
	get := func(address, token string) error {
		t.Setenv("HF_TOKEN", token)
		a, err := Parse(prefix + "lab/" + address)
		testenv.OK(t, err)
		s, err := Open(t.Context(), a)
		if err != nil {
			return err
		}
		return s.Download(t.Context(), s.Below(".")[0])
	}
	for _, c := range [][3]string{
		{"gated", "", "is gated; accept its terms at " + h.URL + "/datasets/lab/gated, then set HF_TOKEN"},
		{"gated@text", "", "is gated; accept its terms"},
		{"gated", hubtest.OtherToken, "your token's account has no access"},
		{"gated@text", hubtest.OtherToken, "your token's account has no access"},
		{"private", "", "no such dataset, or it is private; check its name, and for a private one set HF_TOKEN"},
		{"private", hubtest.OtherToken, "your token's account may not see it"},
		{"private", "hf_revoked", "does not accept your token"},
		{"absent", hubtest.Token, "no such dataset"},
		{"open@v9", "", "no such revision"},
		{"open@" + strings.Repeat("0", 40), "", "no such revision"},
	} {
		wantError(t, get(c[0], c[1]), prefix+"lab/"+strings.Split(c[0], "@")[0], c[2])
	}
	testenv.OK(t, errors.Join(get("gated", hubtest.Token), get("gated@text", hubtest.Token), get("private", hubtest.Token)))
}

func TestAListingIsPagedAndOutlastsThrottling(t *testing.T) {
	h := hubtest.New(t).Use(t)
	files := map[string]string{}
	for i := range 3 * hubtest.PageSize {
		files[fmt.Sprintf("d%d/%d.txt", i%7, i)] = "text"
	}
	h.Commit(id, "main", files)
	var count atomic.Int32
	h.SetFault(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
		status := map[int32]int{1: 503, 3: 429, 5: 502}[count.Add(1)]
		if status != 0 {
			w.Header().Set("RateLimit", `"api";r=0;t=0`)
			w.WriteHeader(status)
		}
		return status != 0
	})
	if got := len(open(t).Below(".")); got != len(files) {
		t.Errorf("%d files are listed, want %d", got, len(files))
	}
}

func TestAListingThatIsNotTheHubsIsRefused(t *testing.T) {
	h, _ := serve(t, 1)
	hash := strings.Repeat("a", 40)
	for page, want := range map[string]string{
		`[{"type":"file","path":"../../x","size":1,"oid":"` + hash + `"}]`: "unsafe name",
		`[{"type":"file","path":"/x","size":1,"oid":"` + hash + `"}]`:      "unsafe name",
		`[{"type":"file","path":"x","size":1,"oid":"../../x"}]`:            "without a size or hash",
		`[{"type":"file","path":"x","size":-1,"oid":"` + hash + `"}]`:      "without a size or hash",
		`<html>Sign in to the network</html>`:                              "does not answer as",
	} {
		h.SetFault(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
			if strings.Contains(r.URL.Path, "/tree/") {
				fmt.Fprint(w, page)
			}
			return strings.Contains(r.URL.Path, "/tree/")
		})
		_, err := Open(t.Context(), Address{id, "main", "."})
		wantError(t, err, want)
	}
}

func TestADownloadGoesOnWhereItBrokeOff(t *testing.T) {
	h, content := serve(t, 300_000)
	t.Setenv("HF_TOKEN", hubtest.Token) // which the file server must not get
	s := open(t)
	cut, answers := hubtest.CutAfter(100_000), atomic.Int32{}
	h.SetFault(func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool {
		if hubtest.IsForFileServer(r) && answers.Add(1) > 1 {
			http.Error(w, r.URL.String(), http.StatusForbidden)
			return true
		}
		return cut(w, r, proper)
	})
	wantError(t, s.Download(t.Context(), large), "file server answers 403")
	if s.DownloadSize(large) != 200_000 || sizeOf(s.blob(large)) >= 0 || sizeOf(s.Path(large)) >= 0 {
		t.Errorf("%d bytes are left to download, or a part passes for the whole", s.DownloadSize(large))
	}
	h.SetFault(func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool {
		if hubtest.IsForFileServer(r) {
			defer h.ExpireSignatures()
		}
		return cut(w, r, proper)
	})
	wantDownload(t, s, content)
	wantSent(t, h, len(content))
}

func TestAStalledDownloadIsTriedAgain(t *testing.T) {
	h, content := serve(t, 1000)
	s := open(t)
	var answers atomic.Int32
	h.SetFault(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		stalls := hubtest.IsForFileServer(r) && answers.Add(1) == 1
		if stalls {
			<-r.Context().Done()
		}
		return stalls
	})
	testenv.OK(t, s.Download(With(t.Context(), &fetch.Options{StallTimeout: time.Second}, func(string) {}), large))
	wantDownload(t, s, content)
}

func TestOnlyTheRightBytesBecomeABlob(t *testing.T) {
	h, content := serve(t, 1000)
	s := open(t)
	h.SetFault(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
		fmt.Fprint(w, strings.Repeat("x", len(content)))
		return true
	})
	wantError(t, s.Download(t.Context(), large), "does not have the hash")
	wantError(t, s.Download(t.Context(), "small.json"), "does not have the hash")
	if left, _ := os.ReadDir(h.Cached(id, "blobs")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}

	h.SetFault(nil)
	for _, partial := range []string{"damaged", content + "too long", content} {
		testenv.OK(t, os.RemoveAll(h.Cached(id, "blobs")))
		testenv.WriteFile(t, s.blob(large)+".incomplete", partial)
		wantDownload(t, s, content)
	}
	testenv.OK(t, os.Truncate(s.blob(large), 10))
	wantDownload(t, s, content)
}

func ignoreRanges(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	r.Header.Del("Range")
	return false
}

func TestAServerWithoutRangesSendsWholeFiles(t *testing.T) {
	h, content := serve(t, 100_000)
	s := open(t)
	h.SetFault(ignoreRanges)
	testenv.WriteFile(t, s.blob(large)+".incomplete", content[:500])
	got := make([]byte, 10)
	if _, err := s.Ranges(t.Context(), large).ReadAt(got, 5000); err != nil || string(got) != content[5000:5010] {
		t.Errorf("read %q (%v)", got, err)
	}
	wantDownload(t, s, content)
}

func TestADownloadWaitsForAnotherOfTheSameBlob(t *testing.T) {
	h, content := serve(t, 1000)
	s := open(t)
	path := filepath.Join(h.Home, "hub", ".locks", "datasets--lab--set", hubtest.BlobID(large, content)+".lock")
	lock, err := filelock.Try(testenv.WriteFile(t, path, ""))
	testenv.OK(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := s.Download(ctx, large); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v while the lock was held", err)
	}
	testenv.WriteFile(t, s.blob(large), content)
	lock.Release()
	wantDownload(t, s, content)
	wantSent(t, h, 0)
}

func TestACacheWithoutLinks(t *testing.T) {
	h, content := serve(t, 1000)
	t.Setenv("HF_HUB_DISABLE_SYMLINKS", "1")
	s := open(t)
	wantDownload(t, s, content)
	if info, err := os.Lstat(s.Path(large)); err != nil || !info.Mode().IsRegular() {
		t.Errorf("got %v (%v), want a regular file", info, err)
	}
	testenv.OK(t, os.RemoveAll(h.Cached(id, "blobs"))) // huggingface_hub keeps none then
	wantDownload(t, s, content)
	wantSent(t, h, len(content))
}

func TestOfflineReadsWhatIsCached(t *testing.T) {
	h := hubtest.New(t).Use(t)
	commit := h.Commit(id, "main", map[string]string{large: "cached"})
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := Open(t.Context(), Address{id, "main", "."})
	wantError(t, err, "HF_HUB_OFFLINE keeps the network off")

	h.Download(t, id, commit) // without a listing, as hf_hub_download leaves it
	testenv.WriteFile(t, h.Cached(id, "refs", "main"), commit)
	var log strings.Builder
	s, err := Open(With(t.Context(), new(fetch.Options), func(line string) { log.WriteString(line) }), Address{id, "main", "."})
	testenv.OK(t, err)
	wantDownload(t, s, "cached")
	testenv.Contains(t, log.String(), "only its cached files are read")
	if file, _ := s.File(large); file.ID() != hubtest.BlobID(large, "cached") || h.Requests() != nil {
		t.Errorf("the file's id is %s, or the Hub was asked", file.ID())
	}
}

func TestNoRangeIsFetchedTwice(t *testing.T) {
	h, content := serve(t, 3*blockSize)
	s := open(t)
	stream := func(ctx context.Context, start, end int) error {
		body, err := s.Ranges(ctx, large).Stream(ctx, int64(start), int64(end-start))
		if err != nil {
			return err
		}
		defer body.Close()
		got, err := io.ReadAll(body)
		if err == nil && string(got) != content[start:end] {
			t.Errorf("other bytes from %d to %d", start, end)
		}
		return err
	}
	tail := make([]byte, 100)
	if n, err := s.Ranges(t.Context(), large).ReadAt(tail, int64(len(content)-40)); !errors.Is(err, io.EOF) ||
		string(tail[:n]) != content[len(content)-40:] {
		t.Errorf("at the end, read %d bytes (%v)", n, err)
	}
	var readers sync.WaitGroup
	for i := range 4 {
		readers.Go(func() {
			if err := stream(t.Context(), i*200_000, i*200_000+100_000); err != nil {
				t.Error(err)
			}
		})
	}
	readers.Wait()
	wantSent(t, h, 400_040)
	if got := s.Ranges(t.Context(), large).DownloadSize(0, 1_000_000); got != 600_000 {
		t.Errorf("%d bytes are left to download", got)
	}

	offline := With(t.Context(), nil, func(string) {})
	testenv.OK(t, stream(offline, 200_010, 300_000))
	wantError(t, stream(offline, 0, 100_001), "keeps the network off")

	h.SetFault(hubtest.CutAfter(blockSize + 1))
	testenv.OK(t, stream(t.Context(), 0, len(content)))
	wantSent(t, h, len(content)-400_040)
	if left, _ := os.ReadDir(h.Cached(id, "blobs")); len(left) > 0 {
		t.Errorf("the Hub's cache has %v", left)
	}

	testenv.WriteFile(t, s.blob(large), content)
	testenv.OK(t, os.RemoveAll(os.Getenv("BENCHCUT_CACHE")))
	testenv.OK(t, stream(t.Context(), 5, len(content)-5))
	wantSent(t, h, 0)
}

func TestARangeFromElsewhereInTheFileIsRefused(t *testing.T) {
	h, _ := serve(t, 100_000)
	s := open(t)
	h.SetFault(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		r.Header.Set("Range", "bytes=0-9999")
		return false
	})
	_, err := s.Ranges(t.Context(), large).ReadAt(make([]byte, 10), 5000)
	wantError(t, err, "does not answer as")
}

func TestARangeOfAnotherVersionIsRefused(t *testing.T) {
	h, content := serve(t, 100_000)
	otherHash := func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool {
		answer := httptest.NewRecorder()
		if proper.ServeHTTP(answer, r); answer.Code == http.StatusFound {
			w.Header().Set("X-Linked-Etag", `"`+hubtest.BlobID(large, "other")+`"`)
			http.Redirect(w, r, answer.Header().Get("Location"), answer.Code)
		}
		return answer.Code == http.StatusFound
	}
	s := open(t)
	for _, fault := range []hubtest.Fault{h.Alter(large, content+"more"), otherHash} {
		h.SetFault(fault)
		_, err := s.Ranges(t.Context(), large).ReadAt(make([]byte, 10), 5000)
		wantError(t, err, "another size or hash")
	}
}
