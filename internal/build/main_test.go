package build

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// Uploads in these tests. Unless a test says otherwise, each shows frame 30t at t seconds.
const (
	talk  = "-talk_00001"
	other = "other_00002"
)

const columns = "video_id,youtube_id,start_sec,end_sec,source,clip_file,transcript_file\n"

var lockSchema = records.OwnSchema("lock.schema.json")

// A site is a release, the user's videos and an output folder.
type site struct {
	*testing.T
	dir, release, media string
	recipe              string
	clips               []release.Clip // in place of the list's, if set
	Options
}

// newSite has a clip list with these rows, which may leave out their last cells.
func newSite(t *testing.T, rows ...string) *site {
	dir := filepath.Join(t.TempDir(), "my files")
	s := &site{T: t, dir: dir, release: filepath.Join(dir, "list", "clips.csv"), media: filepath.Join(dir, "media")}
	s.Options = Options{Out: filepath.Join(dir, "out"), Media: []string{s.media}, Frames: 2}
	s.must(os.MkdirAll(s.media, 0o777))
	s.list(rows...)
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) list(rows ...string) {
	text := columns
	for _, row := range rows {
		text += row + strings.Repeat(",", strings.Count(columns, ",")-strings.Count(row, ",")) + "\n"
	}
	testenv.WriteFile(s, s.release, text)
}

var madeVideos sync.Map

// put writes a video under the site's folder, and encodes each kind once.
func (s *site) put(name string, v testenv.Video) string {
	s.Helper()
	path, key := filepath.Join(s.dir, name), fmt.Sprint(v, filepath.Ext(name))
	if content, ok := madeVideos.Load(key); ok {
		return testenv.WriteFile(s, path, content.(string))
	}
	madeVideos.Store(key, testenv.ReadFile(s, v.Make(s, path)))
	return path
}

func (s *site) upload(id string) string { return s.put("media/"+id+".mp4", testenv.Video{}) }

// captions writes a file that says "w0" during the first second, "w1" during the next, and so on.
func (s *site) captions(name string) string {
	text := "WEBVTT\n"
	for n := range 10 {
		text += fmt.Sprintf("\n00:00:%02d.100 --> 00:00:%02d.900\nw%d\n", n, n, n)
	}
	return testenv.WriteFile(s, filepath.Join(s.dir, name), text)
}

// give replaces the release's clips, to set what a clip list cannot say. They must be sorted by id.
func (s *site) give(clips ...release.Clip) {
	s.list("unused,,0,1")
	s.clips = clips
}

func (s *site) open() *release.Release {
	s.Helper()
	rel, err := benchmarks.Open(s.release, release.Options{Recipe: s.recipe})
	s.must(err)
	if s.clips != nil {
		rel.Clips = s.clips
	}
	return rel
}

func (s *site) try() (*Summary, error) {
	s.Helper()
	return Run(s.Context(), s.open(), s.Options)
}

// build runs, and fails the test unless it worked on so many clips with success.
func (s *site) build(built int) *Summary {
	s.Helper()
	summary, err := s.try()
	s.must(err)
	if _, err := os.Stat(s.path(manifest.LockName)); err == nil {
		if findings := lockSchema.CheckLines(records.Named(s.path(manifest.LockName))); len(findings) > 0 {
			s.Errorf("the lock breaks its schema: %v", findings)
		}
	}
	if summary.Built != built {
		s.Fatalf("built %d clips, want %d:\n%s", summary.Built, built, printed(summary))
	}
	return summary
}

func (s *site) refused(wanted ...string) error {
	s.Helper()
	_, err := s.try()
	if err == nil {
		s.Fatalf("the build was not refused with %q", wanted)
	}
	testenv.Contains(s, err.Error(), wanted...)
	return err
}

func printed(summary *Summary) string {
	var text strings.Builder
	summary.Print(&text)
	return text.String()
}

func (s *site) path(name string) string { return filepath.Join(s.Out, name) }

func (s *site) read(name string) string { s.Helper(); return testenv.ReadFile(s, s.path(name)) }

func (s *site) entry(id string) *manifest.Entry {
	s.Helper()
	l, err := manifest.ReadLock(s.path(manifest.LockName))
	s.must(err)
	if l.Clip(id) == nil {
		s.Fatalf("the lock has no clip %s", id)
	}
	return l.Clip(id)
}

// wantStatus checks a clip's status, and words of its reason and next step.
func (s *site) wantStatus(id string, status manifest.Status, words ...string) {
	s.Helper()
	e := s.entry(id)
	if e.Status != status || (status != manifest.OK) != (e.Reason != "" && e.Next != "") {
		s.Errorf("%s is %s (%s; %s), want %s", id, e.Status, e.Reason, e.Next, status)
	}
	if strings.Contains(e.Reason+e.Next, " --") {
		s.Errorf("the lock spells a flag: %s; %s", e.Reason, e.Next)
	}
	testenv.Contains(s, manifest.Respell(e.Reason+"; "+e.Next), words...)
}

// wantFrames checks that a clip shows the frames first to last, and each still the one that is
// its time after first.
func (s *site) wantFrames(id string, first, last int) {
	s.Helper()
	e := s.entry(id)
	if e.Status != manifest.OK {
		s.Fatalf("%s is %s: %s", id, e.Status, e.Reason)
	}
	if got := testenv.ClipNumbers(s, s.path(e.Video.Path)); !slices.Equal(got, testenv.Sequence(first, last)) {
		s.Errorf("%s shows frames %v, want %d to %d", id, got, first, last)
	}
	for _, still := range e.Stills {
		want := min(last, first+int(still.At.Duration().Milliseconds())*30/1000)
		if got := testenv.StillNumber(s, s.path(still.Path)); got != want {
			s.Errorf("%s shows frame %d, want %d", still.Path, got, want)
		}
	}
}

func (s *site) wantWords(name, want string) {
	s.Helper()
	if got := strings.Join(strings.Fields(s.read(state.TranscriptsDir+"/"+name)), " "); got != want {
		s.Errorf("%s says %q, want %q", name, got, want)
	}
}

// files describes each of the build's files, by name, leaving out its working state.
func (s *site) files(describe func(path string, info fs.FileInfo) string) map[string]string {
	s.Helper()
	files := map[string]string{}
	s.must(filepath.Walk(s.Out, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() == manifest.StateDir {
			return filepath.SkipDir
		}
		if name, _ := filepath.Rel(s.Out, path); err == nil && !info.IsDir() {
			files[filepath.ToSlash(name)] = describe(path, info)
		}
		return err
	}))
	return files
}

func (s *site) contents() map[string]string {
	return s.files(func(path string, _ fs.FileInfo) string { return testenv.ReadFile(s, path) })
}

func differing(a, b map[string]string) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		x, inA := a[name]
		y, inB := b[name]
		return inA == inB && x == y
	})
}

func (s *site) wantContents(want map[string]string) {
	s.Helper()
	if names := differing(s.contents(), want); len(names) > 0 {
		s.Errorf("these files are not as wanted: %q", names)
	}
}

// rebuild is build, and checks that it writes or removes just these files, besides the lock.
func (s *site) rebuild(built int, touched ...string) *Summary {
	s.Helper()
	when := func(_ string, info fs.FileInfo) string { return fmt.Sprint(info.ModTime(), info.Size()) }
	before := s.files(when)
	summary := s.build(built)
	got := slices.DeleteFunc(differing(before, s.files(when)), func(name string) bool { return name == manifest.LockName })
	if slices.Sort(touched); !slices.Equal(got, touched) {
		s.Errorf("the build touched %q, want %q", got, touched)
	}
	return summary
}

// wantAsFresh checks that the build has the bytes of one made from nothing with its options.
func (s *site) wantAsFresh() {
	s.Helper()
	fresh := *s
	fresh.Out, fresh.Shard, fresh.Merge = s.TempDir(), state.Shard{}, false
	_, err := fresh.try()
	s.must(err)
	s.wantContents(fresh.contents())
}

// wrap puts a shell script before a program on PATH. The script may go on to the real one.
func (s *site) wrap(program, script string) {
	dir := s.TempDir()
	text := fmt.Sprintf("#!/bin/sh\n%s\nexec %q \"$@\"\n", script, testenv.Tool(s, program))
	s.must(os.WriteFile(filepath.Join(dir, program), []byte(text), 0o777))
	s.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// count returns a function that tells how often a program has run since this call.
func (s *site) count(program string) func() int {
	log := testenv.WriteFile(s, filepath.Join(s.TempDir(), "runs"), "")
	s.wrap(program, fmt.Sprintf("echo >>%q", log))
	return func() int { return len(testenv.ReadFile(s, log)) }
}

// recordOf finds the file that holds a built clip's record.
func (s *site) recordOf(id string) string {
	s.Helper()
	paths, _ := filepath.Glob(s.path(manifest.StateDir + "/clips/*/*.json"))
	for _, path := range paths {
		if strings.HasPrefix(testenv.ReadFile(s, path), fmt.Sprintf(`{"built":{"id":%q`, id)) {
			return path
		}
	}
	s.Fatalf("clip %s has no record", id)
	return ""
}

func TestMain(m *testing.M) {
	option.SetSpelling(func(name option.Name) string {
		if name == option.Excerpts {
			return "--siq2"
		}
		return "--" + string(name)
	})
	m.Run()
}
