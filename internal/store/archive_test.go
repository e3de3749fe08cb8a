package store_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/store/storetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// pack writes files to a folder and runs a script there, which writes archives to dir as "$d".
func pack(t testing.TB, dir, script string, files map[string]string) {
	t.Helper()
	testenv.Tool(t, "zip")
	from := t.TempDir()
	for name, content := range files {
		testenv.WriteFile(t, filepath.Join(from, name), content)
	}
	testenv.OK(t, os.MkdirAll(dir, 0o777))
	testenv.Run(t, "sh", "-ec", `cd "$1"; d=$2; `+script, "sh", from, dir)
}

// ownCache gives the test a cache of its own.
func ownCache(t testing.TB) string {
	dir := t.TempDir()
	t.Setenv("BENCHCUT_CACHE", dir)
	return dir
}

// noise is content that, like video, does not shrink.
func noise(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

// prose is content that deflates, with references far back.
func prose(seed uint64, size int) string {
	var text strings.Builder
	for random := rand.New(rand.NewPCG(seed, 0)); text.Len() < size; {
		fmt.Fprintf(&text, "word%d ", random.IntN(3000))
	}
	return text.String()
}

func someVideos(count, size int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("data/%02d.mp4", i)] = noise(byte(i), size)
	}
	return files
}

func content(ctx context.Context, s store.Store, name string) (string, error) {
	file, err := s.Open(ctx, name)
	if err != nil {
		return "", err
	}
	defer file.Release()
	data, err := os.ReadFile(file.Path)
	return string(data), err
}

func wantFiles(t *testing.T, s store.Store, files map[string]string) {
	t.Helper()
	for name, want := range files {
		if got, err := content(t.Context(), s, name); err != nil || got != want {
			t.Errorf("%s has %d other bytes (%v)", name, len(got), err)
		}
	}
}

// packings gives the file to open, and the script that makes it.
var packings = map[string][2]string{
	"stored zip":      {"v.zip", `zip -qr0 "$d/v.zip" .`},
	"deflated zip":    {"v.zip", `zip -qr "$d/v.zip" .`},
	"zip64":           {"v.zip", `zip -qr -fz "$d/v.zip" .`},
	"streamed zip":    {"V.ZIP", `zip -qr - . | cat >"$d/V.ZIP"`},
	"zip with a stub": {"v.zip", `zip -qr "$d/w" .; echo 'a comment' | zip -qz "$d/w.zip"; (echo stub; cat "$d/w.zip") >"$d/v.zip"`},
	"zip spans":       {"v.zip", `zip -qr0 -s 64k "$d/v.zip" .`},
	"zip64 spans":     {"v.zip", `zip -qr -fz -s 64k "$d/v.zip" .`},
	"zip.001":         {"v.zip.001", `zip -qr - . | split -b 50000 -a 3 --numeric-suffixes=1 - "$d/v.zip."`},
	"numbered pieces": {"v_chunk_00.zip", `zip -qr - . | split -b 50000 -d --additional-suffix .zip - "$d/v_chunk_"`},
	"tar":             {"v.tar", `tar cf "$d/v.tar" .`},
	"pax tar":         {"v.tar", `tar --format pax -cf "$d/v.tar" .`},
	"tar.gz":          {"v.tar.gz", `tar czf "$d/v.tar.gz" .`},
	"gzip named tar":  {"v.tar", `tar czf "$d/v.tar" .`},
	"many gzips":      {"v.tgz", `tar c . | split -b 20001 --filter gzip >"$d/v.tgz"`},
	"tar.part.aa":     {"v.tar.part.aa", `tar c . | split -b 50001 - "$d/v.tar.part."`},
	"tar.partaa":      {"v.tar.partaa", `tar c . | split -b 50k - "$d/v.tar.part"`},
	"tar.aa":          {"v.tar.aa", `tar c . | split -b 50k - "$d/v.tar."`},
	"tar.gz.part-aa":  {"v.tar.gz.part-aa", `tar cz . | split -b 50001 - "$d/v.tar.gz.part-"`},
	"_part_aa":        {"v_part_aa", `tar cz . | split -b 50001 - "$d/v_part_"`},
	"tar.gz00":        {"v.tar.gz00", `tar cz . | split -b 50001 -d - "$d/v.tar.gz"`},
}

func TestArchive(t *testing.T) {
	ownCache(t)
	for _, kind := range []string{"deflated zip", "zip spans", "tar.part.aa", "tar.gz"} {
		t.Run(kind, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T, dir string, files map[string]string) string {
				dir = filepath.Join(dir, "download")
				testenv.OK(t, os.RemoveAll(dir))
				pack(t, dir, packings[kind][1], files)
				return filepath.Join(dir, packings[kind][0])
			})
		})
	}
}

func TestEveryPackingGivesItsFilesByAnyPartAndByLocation(t *testing.T) {
	cache := ownCache(t)
	files := someVideos(4, 90_000)
	files["text/"+strings.Repeat("long ", 40)+".srt"], files["text/b.srt"] = prose(1, 1_500_000), prose(2, 900_000)
	for kind, packing := range packings {
		t.Run(kind, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "a folder.zip")
			pack(t, dir, packing[1], files)
			parts, _ := filepath.Glob(filepath.Join(dir, "[vV]*"))
			for _, part := range []string{parts[len(parts)-1], parts[len(parts)/2], parts[0]} {
				s, err := store.Open(t.Context(), part)
				testenv.OK(t, err)
				wantFiles(t, s, files)
				location := s.Location("data/01.mp4")
				if want := filepath.Join(dir, packing[0], "data", "01.mp4"); location != want {
					t.Errorf("the location is %s, want %s", location, want)
				}
				found, name, err := store.Find(t.Context(), location)
				testenv.OK(t, err)
				wantFiles(t, found, map[string]string{name: files["data/01.mp4"]})
			}
		})
	}
	if left, _ := os.ReadDir(filepath.Join(cache, "unpacked")); len(left) > 0 {
		t.Errorf("the cache still has %v", left)
	}
}

func TestTarsThatWereJoinedAreAllRead(t *testing.T) {
	ownCache(t)
	dir, files := t.TempDir(), someVideos(2, 30_000)
	pack(t, dir, `(tar c data/00.mp4; tar c data/01.mp4) >"$d/v.tar"; gzip -k "$d/v.tar"`, files)
	for _, name := range []string{"v.tar", "v.tar.gz"} {
		s, err := store.Open(t.Context(), filepath.Join(dir, name))
		testenv.OK(t, err)
		wantFiles(t, s, files)
	}
}

func TestAnArchiveThatCannotBeReadSaysWhy(t *testing.T) {
	ownCache(t)
	after := func(kind, script string) [2]string {
		return [2]string{packings[kind][0], packings[kind][1] + `; cd "$d"; ` + script}
	}
	as := func(name string, c [2]string) [2]string { return [2]string{name, c[1]} }
	for c, want := range map[[2]string]string{
		after("tar.part.aa", "rm *.ac"):                            "v.tar cannot be read: its part v.tar.part.ac is missing",
		as("v.tar.part.ab", after("tar.part.aa", "rm *.aa")):       "its part v.tar.part.aa is missing",
		after("tar.part.aa", "rm *.ah"):                            "its part v.tar.part.ah is missing",
		after("tar.part.aa", "truncate -s 1024 *.ab"):              "its part v.tar.part.ab is cut short",
		after("tar.gz.part-aa", "rm *-ah"):                         "its part v.tar.gz.part-ah is missing",
		as("v.tar.gz01", after("tar.gz00", "rm *00")):              "its part v.tar.gz00 is missing",
		after("zip.001", "rm *.003"):                               "its part v.zip.003 is missing",
		after("zip.001", "rm *.008"):                               "its part v.zip.008 is missing",
		after("zip spans", "rm v.z02"):                             "its part v.z02 is missing",
		after("zip spans", "truncate -s 100 v.z02"):                "it is damaged",
		as("v.z01", after("zip spans", "rm v.zip")):                "its part v.zip is missing",
		after("numbered pieces", "rm *03.zip"):                     "its part v_chunk_03.zip is missing",
		after("numbered pieces", "rm *07.zip"):                     "part v_chunk_07.zip is missing",
		after("stored zip", "truncate -s 99999 v.zip"):             "v.zip cannot be read: it is cut short",
		after("tar", "truncate -s 99999 v.tar"):                    "it is cut short",
		after("tar", "truncate -s 99999 v.tar; truncate -s 99M *"): "it is cut short",
		after("tar.gz", "truncate -s -4 v.tar.gz"):                 "it is cut short",

		after("tar.gz", "printf xyz | dd of=v.tar.gz bs=1 seek=50000 conv=notrunc status=none"): "its checksum is wrong",

		{"v.zip", `: >"$d/v.zip"`}: "it is empty",
		{"v.zip", `echo version https://git-lfs.github.com/spec/v1 >"$d/v.zip"`}: "git lfs pull",
		{"v.tar", `seq 1000 >"$d/v.tar"`}:                                        "no tar header",
		{"v.rar", `printf 'Rar!\032\007\001' >"$d/v.rar"`}:                       "packed with rar",
		{"v.7z.001", `printf '7z\274\257\047\034' >"$d/v.7z.001"`}:               "packed with 7z",
		{"v.zip", `cd data; zip -q "$d/v.zip" ../data/00.mp4`}:                   `unsafe name "../data/00.mp4"`,
		{"v.tar", `tar -Pcf "$d/v.tar" "$PWD/data"`}:                             `an absolute path that ends in "data"`,
		{"v.tgz", `truncate -s 80M a.mp4; tar czf "$d/v.tgz" data a.mp4`}:        "decompression bomb",
	} {
		dir := t.TempDir()
		pack(t, dir, c[1], someVideos(4, 90_000))
		for range 2 { // the cache may have the second answer
			if _, err := store.Open(t.Context(), filepath.Join(dir, c[0])); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s:\ngot %v, want %q", c[1], err, want)
			}
		}
	}
}

func TestAFileThatIsRefusedSpoilsNoOther(t *testing.T) {
	cache := ownCache(t)
	const zipAll = `zip -qr0 "$d/v.zip" data; `
	for script, want := range map[string]string{
		zipAll + `zip -q -P secret "$d/v.zip" a.mp4`:                           "it is encrypted",
		zipAll + `zip -q -Z bzip2 "$d/v.zip" a.mp4`:                            "packed with bzip2",
		zipAll + `ln -sf data/00.mp4 a.mp4; zip -qy "$d/v.zip" a.mp4`:          "it is a link",
		zipAll + `truncate -s 40M a.mp4; zip -q "$d/v.zip" a.mp4`:              "decompression bomb",
		`zip -qr0 - a.mp4 data | cat >z; sed s/word1/wort1/ z >"$d/v.zip"`:     "its checksum is wrong",
		`ln -sf data/00.mp4 a.mp4; tar cf "$d/v.tar" .`:                        "it is a link",
		`ln -f data/00.mp4 a.mp4; tar cf "$d/v.tar" data a.mp4`:                "it is a link",
		`truncate -s 1T a.mp4; tar -Scf "$d/v.tar" a.mp4 data`:                 "sparse",
		`truncate -s 1T a.mp4; tar --format pax -Scf "$d/v.tar" a.mp4 data`:    "sparse",
		`truncate -s 1T a.mp4; tar -Scz a.mp4 data >"$d/v.tgz"`:                "sparse",
		`truncate -s 1T a.mp4; tar -Sc data a.mp4 | split -b 9k - "$d/v.tar."`: "sparse",
		`tar cf "$d/v.tar" .; echo new >a.mp4; tar rf "$d/v.tar" a.mp4`:        "several files of this name",
	} {
		dir, files := t.TempDir(), someVideos(1, 9000)
		files["a.mp4"] = prose(1, 9000)
		pack(t, dir, script, files)
		names, _ := filepath.Glob(filepath.Join(dir, "v.*"))
		s, err := store.Open(t.Context(), names[0])
		if err != nil {
			t.Errorf("%s: %v", script, err)
			continue
		}
		if _, err := content(t.Context(), s, "a.mp4"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\ngot %v, want %q", script, err, want)
		}
		wantFiles(t, s, someVideos(1, 9000))
	}
	if left, _ := os.ReadDir(filepath.Join(cache, "unpacked")); len(left) > 0 {
		t.Errorf("the cache still has %v", left)
	}
}

// zipOf writes the files that no zip program would.
func zipOf(t testing.TB, edit func([]byte), headers ...zip.FileHeader) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, header := range headers {
		file, err := w.CreateHeader(&header)
		testenv.OK(t, err)
		fmt.Fprint(file, header.Comment)
	}
	testenv.OK(t, w.Close())
	edit(data.Bytes())
	return testenv.WriteFile(t, filepath.Join(t.TempDir(), "v.zip"), data.String())
}

func TestOddZips(t *testing.T) {
	ownCache(t)
	asIs := func([]byte) {}
	lastEntry := func(data []byte) []byte { return data[bytes.LastIndex(data, []byte("PK\x01\x02")):] }
	s, err := store.Open(t.Context(), zipOf(t, func(data []byte) { lastEntry(data)[10] = 9 },
		zip.FileHeader{Name: `dir\a.mp4`, Comment: "a"}, zip.FileHeader{Name: "caf\x82.mp4", Comment: "b"},
		zip.FileHeader{Name: "same", Comment: "c"}, zip.FileHeader{Name: "./same", Comment: "c"},
		zip.FileHeader{Name: "twice", Comment: "d"}, zip.FileHeader{Name: "twice", Comment: "e"},
		zip.FileHeader{Name: "wide", Method: zip.Deflate}))
	testenv.OK(t, err)
	wantFiles(t, s, map[string]string{"dir/a.mp4": "a", "café.mp4": "b", "same": "c"})
	testenv.Contains(t, fmt.Sprint(s.Check("twice"), s.Check("wide")), "several files", "deflate64")

	for _, name := range []string{"/etc/a", `..\a`, "a/../../b", `C:\a`} {
		_, err := store.Open(t.Context(), zipOf(t, asIs, zip.FileHeader{Name: name}))
		testenv.Contains(t, fmt.Sprint(err), "unsafe name")
	}
	overlap := func(data []byte) { clear(lastEntry(data)[42:46]) }
	_, err = store.Open(t.Context(), zipOf(t, overlap, zip.FileHeader{Name: "a"}, zip.FileHeader{Name: "b"}))
	testenv.Contains(t, fmt.Sprint(err), "its files overlap")

	understate := func(data []byte) { lastEntry(data)[24] = 2 }
	s, err = store.Open(t.Context(), zipOf(t, understate, zip.FileHeader{Name: "a", Method: zip.Deflate, Comment: "longer"}))
	testenv.OK(t, err)
	_, err = content(t.Context(), s, "a")
	testenv.Contains(t, fmt.Sprint(err), "damaged")
}

func TestAnArchiveThatChangesGivesNoMixedFile(t *testing.T) {
	ownCache(t)
	dir := t.TempDir()
	pack(t, dir, packings["tar"][1], map[string]string{"a": "one", "b": "two"})
	old, err := store.Open(t.Context(), filepath.Join(dir, "v.tar"))
	testenv.OK(t, err)
	pack(t, dir, packings["tar"][1], map[string]string{"b": "six"})
	_, err = content(t.Context(), old, "a")
	testenv.Contains(t, fmt.Sprint(err), "has changed")
	now, name, err := store.Find(t.Context(), old.Location("b"))
	testenv.OK(t, err)
	wantFiles(t, now, map[string]string{name: "six"})
}

func TestAConfinedFolderGivesNoArchiveThatALinkPutsOutside(t *testing.T) {
	ownCache(t)
	dir, elsewhere := t.TempDir(), t.TempDir()
	pack(t, elsewhere, packings["tar"][1], someVideos(1, 10))
	testenv.OK(t, os.Symlink(filepath.Join(elsewhere, "v.tar"), filepath.Join(dir, "v.tar")))
	for _, confined := range []bool{true, false, true} {
		if _, err := store.OpenArchive(t.Context(), store.Folder{Dir: dir, Confined: confined}, "v.tar"); (err != nil) != confined {
			t.Errorf("confined is %v, and the error %v", confined, err)
		}
	}
}

// A remote is a store that counts what is fetched of it.
type remote struct {
	store.Folder
	requests, bytes, wholes atomic.Int64
	drops                   bool // every stream ends early
}

func (r *remote) Location(name string) string    { return "remote://" + r.Folder.Location(name) }
func (r *remote) DownloadSize(name string) int64 { info, _ := r.Stat(name); return info.Size }

func (r *remote) Open(ctx context.Context, name string) (*store.File, error) {
	r.wholes.Add(1)
	return r.Folder.Open(ctx, name)
}

func (r *remote) OpenRanges(_ context.Context, name string) (store.Ranges, error) {
	file, err := os.Open(r.Folder.Location(name))
	return remoteRanges{file, r}, err
}

type remoteRanges struct {
	*os.File
	of *remote
}

func (r remoteRanges) ReadAt(p []byte, offset int64) (int, error) {
	r.of.requests.Add(1)
	r.of.bytes.Add(int64(len(p)))
	return r.File.ReadAt(p, offset)
}

func (r remoteRanges) Stream(_ context.Context, offset, length int64) (io.ReadCloser, error) {
	r.of.requests.Add(1)
	r.of.bytes.Add(length)
	if r.of.drops {
		length /= 2
	}
	return io.NopCloser(io.NewSectionReader(r.File, offset, length)), nil
}

func (r *remote) wantAtMost(t *testing.T, what string, requests, bytes int64) {
	t.Helper()
	if n, size := r.requests.Swap(0), r.bytes.Swap(0); n > requests || size > bytes || r.wholes.Load() > 0 {
		t.Errorf("%s took %d requests for %d bytes, and %d whole files; want at most %d for %d",
			what, n, size, r.wholes.Load(), requests, bytes)
	}
}

func TestARemoteArchiveIsReadByRanges(t *testing.T) {
	const count, size = 20, 300_000
	files := someVideos(count, size)
	for script, requests := range map[string]int64{
		`zip -qr "$d/v.zip" .`: 3, `zip -qr -s 1m "$d/v.zip" .`: 5,
		`tar cf "$d/v.tar" .`: count + 4, `tar --format pax -c . | split -b 1M - "$d/v.tar.part."`: count + 4,
	} {
		ownCache(t)
		r := &remote{Folder: store.Folder{Dir: t.TempDir()}}
		pack(t, r.Dir, script, files)
		entries, _ := r.List(".")
		a, err := store.OpenArchive(t.Context(), r, entries[0].Name)
		testenv.OK(t, err)
		r.wantAtMost(t, script, requests, size/2)
		if got := a.DownloadSize("data/07.mp4"); got < size || got > size+1000 {
			t.Errorf("%s: the download is said to have %d bytes", script, got)
		}
		wantFiles(t, a, map[string]string{"data/07.mp4": files["data/07.mp4"]})
		r.wantAtMost(t, script+", one file,", 2, size+1000)

		store.ForgetArchives()
		_, err = store.OpenArchive(t.Context(), r, entries[0].Name)
		testenv.OK(t, err)
		if !strings.Contains(script, " -s ") { // whose last file alone tells how many there are
			r.wantAtMost(t, script+", in the next process,", 0, 0)
		}

		r.drops = true
		_, err = content(t.Context(), a, "data/07.mp4")
		testenv.Contains(t, fmt.Sprint(err), "stopped early")
	}
}

func TestARemoteTarOfSmallFilesTakesFewRequests(t *testing.T) {
	ownCache(t)
	r := &remote{Folder: store.Folder{Dir: t.TempDir()}}
	pack(t, r.Dir, packings["tar"][1], someVideos(250, 3000))
	_, err := store.OpenArchive(t.Context(), r, "v.tar")
	testenv.OK(t, err)
	r.wantAtMost(t, "the index", 12, 1_000_000)
}

// The start of the archive is spoilt behind its stamp's back, so reading from there would fail.
func TestAGzippedTarIsNotReadFromItsStartAgain(t *testing.T) {
	cache := ownCache(t)
	dir, files := t.TempDir(), someVideos(8, 300_000)
	files["z.srt"] = prose(1, 2_000_000)
	pack(t, dir, `tar czf "$d/v.tgz" data/* z.srt`, files)
	path := filepath.Join(dir, "v.tgz")
	_, err := store.Open(t.Context(), path)
	testenv.OK(t, err)
	info, _ := os.Stat(path)
	testenv.WriteFile(t, path, noise(99, 1_000_000)+testenv.ReadFile(t, path)[1_000_000:])
	testenv.OK(t, os.Chtimes(path, info.ModTime(), info.ModTime()))

	store.ForgetArchives()
	s, err := store.Open(t.Context(), path)
	testenv.OK(t, err)
	wantFiles(t, s, map[string]string{"data/06.mp4": files["data/06.mp4"], "z.srt": files["z.srt"]})
	_, err = content(t.Context(), s, "data/01.mp4")
	testenv.Contains(t, fmt.Sprint(err), "damaged")

	kept, _ := filepath.Glob(filepath.Join(cache, "archives", "*"))
	testenv.WriteFile(t, kept[0], strings.Replace(testenv.ReadFile(t, kept[0]), "data/06", "data/66", 1))
	store.ForgetArchives()
	if _, err := store.Open(t.Context(), path); err == nil {
		t.Error("a damaged index was trusted")
	}
}

func TestWhatAKilledProcessUnpackedIsCleared(t *testing.T) {
	const variable = "BENCHCUT_TEST_HOLD"
	if location := os.Getenv(variable); location != "" {
		s, name, err := store.Find(t.Context(), location)
		testenv.OK(t, err)
		file, err := s.Open(t.Context(), name)
		testenv.OK(t, err)
		fmt.Println(file.Path)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	cache, dir := ownCache(t), t.TempDir()
	pack(t, dir, packings["stored zip"][1], someVideos(1, 10))
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
	holder.Env = append(os.Environ(), variable+"="+filepath.Join(dir, "v.zip", "data", "00.mp4"))
	stdin, _ := holder.StdinPipe()
	defer stdin.Close()
	stdout, _ := holder.StdoutPipe()
	testenv.OK(t, holder.Start())
	path, _ := bufio.NewReader(stdout).ReadString('\n')
	testenv.Contains(t, path, cache)
	testenv.Frames(t, filepath.Join(dir, "frames", "%d.jpg"), 1)
	isThereAfterOpening := func() bool { // of anything that takes scratch, even with no archive
		_, err := content(t.Context(), store.Frames{Store: store.Folder{Dir: dir}, Rate: 1}, "frames")
		testenv.OK(t, err)
		_, err = os.Stat(strings.TrimSpace(path))
		return err == nil
	}
	if !isThereAfterOpening() {
		t.Error("a running process lost its file")
	}
	testenv.OK(t, holder.Process.Kill())
	_ = holder.Wait()
	if isThereAfterOpening() {
		t.Error("the file is still there")
	}
}

// BenchmarkZipOfFrames has as many files as MVBench's tvqa.zip. Package archive/zip is the peer.
func BenchmarkZipOfFrames(b *testing.B) {
	ownCache(b)
	headers := make([]zip.FileHeader, 400_000)
	for i := range headers {
		headers[i].Name = fmt.Sprintf("tvqa/frames_fps3_hq/castle_s01e01_seg02_clip_%04d/%05d.jpg", i/200, i%200+1)
	}
	path := zipOf(b, func([]byte) {}, headers...)
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			store.ForgetArchives()
			_, err := store.Open(b.Context(), path)
			testenv.OK(b, err)
		}
	})
	b.Run("index with the standard library", func(b *testing.B) {
		for b.Loop() {
			r, err := zip.OpenReader(path)
			testenv.OK(b, err)
			_, err = fs.ReadDir(r, "tvqa")
			testenv.OK(b, err)
			r.Close()
		}
	})
	b.Run("find and open one", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			s, name, err := store.Find(b.Context(), filepath.Join(path, headers[i%len(headers)].Name))
			testenv.OK(b, err)
			_, err = content(b.Context(), s, name)
			testenv.OK(b, err)
		}
	})
}
