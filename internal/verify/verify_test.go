package verify

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestBadFilesAreFoundAndBuildRedoesOnlyThose(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "altered", "deleted", "good", "truncated")
	published := testenv.ReadFile(t, p.lock)
	allGood := []string{"altered identical", "deleted identical", "good identical", "truncated identical"}
	said := wantVerdicts(t, p.out, against(""), allGood...)
	testenv.Contains(t, said.printed, "4 clips against the build's own lock: 4 identical.")

	inBuild := func(name string) string { return filepath.Join(p.out, name) }
	altered, truncated := inBuild("videos/altered.mp4"), inBuild("videos/truncated.mp4")
	lock := readLock(t, p.out)
	still := lock.Clip("deleted").Stills[3].Path
	before := map[string]os.FileInfo{}
	for _, name := range []string{
		"videos/altered.mp4", "videos/good.mp4", "videos/deleted.mp4", lock.Clip("altered").Stills[0].Path,
	} {
		before[name], _ = os.Stat(inBuild(name))
	}
	// A bit that flips on a disk leaves the size and the time as they were.
	content := []byte(testenv.ReadFile(t, altered))
	content[len(content)/2] ^= 1
	testenv.WriteFile(t, altered, string(content))
	written := before["videos/altered.mp4"].ModTime()
	err := errors.Join(os.Chtimes(altered, written, written), os.Truncate(truncated, 100), os.Remove(inBuild(still)))
	if err != nil {
		t.Fatal(err)
	}

	records := func() (all string) {
		paths, _ := filepath.Glob(inBuild(manifest.StateDir + "/clips/*/*"))
		for _, path := range paths {
			all += testenv.ReadFile(t, path)
		}
		return all
	}
	recorded := records()
	for _, lock := range []string{"", p.lock} {
		said = wantVerdicts(t, p.out, against(lock),
			"altered damaged", "deleted missing", "good identical", "truncated damaged")
		testenv.Contains(t, said.printed,
			"videos/altered.mp4 is altered", "videos/truncated.mp4 is truncated (100 of ", still+" is missing")
		testenv.Contains(t, said.log, "'benchcut build' again", "3 clips")
	}
	if recorded == "" || records() != recorded {
		t.Error("the build's records are not as it left them")
	}

	p.build(t, true, from(p.media, p.out))
	wantVerdicts(t, p.out, against(""), allGood...)
	if testenv.ReadFile(t, p.lock) != published {
		t.Error("the mended build has another lock")
	}
	for name, was := range before {
		now, err := os.Stat(inBuild(name))
		if kept := err == nil && now.ModTime().Equal(was.ModTime()); kept != (name != "videos/altered.mp4") {
			t.Errorf("%s: kept is %v (%v)", name, kept, err)
		}
	}
}

func TestDamageThatASpliceCopiedIsFound(t *testing.T) {
	t.Parallel()
	p, dir := publication{media: t.TempDir()}, t.TempDir()
	video := testenv.Video{Seconds: 8, Rate: "10", Options: testenv.H264 + " -g 10 -an"}
	good := video.Make(t, filepath.Join(p.media, "good.mp4"))
	probed := testenv.Run(t, "ffprobe", "-v", "error", "-read_intervals", "3%+#1", "-show_entries", "packet=size,pos",
		"-of", "csv=p=0", good)
	var size, at int
	if _, err := fmt.Sscanf(string(probed), "%d,%d", &size, &at); err != nil {
		t.Fatal(err)
	}
	const headers = 24
	content := []byte(testenv.ReadFile(t, good))
	_, _ = rand.NewChaCha8([32]byte{}).Read(content[at+headers : at+size-headers])

	p.list = testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,file,start_sec,end_sec\na,good.mp4,0,8\n")
	out := filepath.Join(dir, "out")
	p.build(t, true, from(p.media, out))
	wantVerdicts(t, out, Options{}, "a identical")

	// The damaged video is put in the build as a splice would have left it.
	lock := readLock(t, out)
	clip := &lock.Clip("a").Video.File
	testenv.WriteFile(t, filepath.Join(out, clip.Path), string(content))
	clip.Size, clip.SHA256 = int64(len(content)), fmt.Sprintf("%x", sha256.Sum256(content))
	if err := lock.Write(filepath.Join(out, manifest.LockName)); err != nil {
		t.Fatal(err)
	}
	wantVerdicts(t, out, Options{Quick: true}, "a identical")
	testenv.Contains(t, wantVerdicts(t, out, Options{}, "a damaged").printed, "does not decode", "replace its source")
}

func TestDriftIsToldAndMatchRepairsIt(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "copy", "gone", "intro", "recoded", "replaced", "trimmed")
	media, out := t.TempDir(), t.TempDir()
	p.upload(t, media, "copy", "")
	p.upload(t, media, "intro", "-vf tpad=start=7 -af adelay=700")
	p.upload(t, media, "recoded", "-s 128x72 -r 25 -crf 32")
	p.upload(t, media, "replaced", "-vf hflip,negate")
	p.upload(t, media, "trimmed", "-ss 1.3")

	opts := from(media, out)
	p.build(t, false, opts)
	said := wantVerdicts(t, out, against(p.out),
		"copy identical", "gone missing", "intro shifted", "recoded same", "replaced different", "trimmed shifted")
	drift := map[string]float64{"copy": 0, "recoded": 0, "intro": -0.7, "trimmed": 1.3}
	for id, want := range drift {
		if got := said.clips[id]; got.Shift == nil || math.Abs(got.Shift.Duration().Seconds()-want) > 0.02 || got.Weak {
			t.Errorf("%+v; want a shift of %v s and no doubt", got, want)
		}
	}
	testenv.Contains(t, said.printed,
		"trimmed: starts 1.30 s later", "intro: starts 0.70 s earlier", "replaced: the picture differs")
	testenv.Contains(t, said.log, "build `match` "+p.lock)

	opts.Match = readLock(t, p.out)
	p.build(t, false, opts)
	lock := readLock(t, out)
	for _, id := range []string{"intro", "trimmed"} {
		entry := lock.Clip(id)
		if s := entry.Source; s.OffsetFrom != "match" || math.Abs(s.Offset.Duration().Seconds()+drift[id]) > 0.002 {
			t.Errorf("%s: the lock has %+v, want an offset of %v s", id, s, -drift[id])
		}
		if got := testenv.ClipNumbers(t, filepath.Join(out, entry.Video.Path)); !slices.Equal(got, testenv.Sequence(20, 49)) {
			t.Errorf("%s shows frames %v, want 20 to 49", id, got)
		}
		for i, still := range opts.Match.Clip(id).Stills {
			ours := testenv.StillNumber(t, filepath.Join(out, entry.Stills[i].Path))
			if theirs := testenv.StillNumber(t, filepath.Join(p.out, still.Path)); ours != theirs {
				t.Errorf("%s shows frame %d, and the authors' shows %d", still.Path, ours, theirs)
			}
		}
	}
	testenv.Contains(t, lock.Clip("replaced").Reason, "no confident match")
	wantVerdicts(t, out, against(p.out),
		"copy identical", "gone missing", "intro same", "recoded same", "replaced missing", "trimmed same")
}

func TestTwoKindsOfBuildAreComparedInWhatTheyShare(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "a")
	later := map[string]time.Duration{paddedID("a"): time.Second}
	for _, c := range []struct {
		change func(*build.Options)
		want   Clip
	}{
		{func(o *build.Options) { o.Frames = 3 }, Clip{Verdict: Same, Reason: "other context frames"}},
		{func(o *build.Options) { o.MaxHeight = 72 }, Clip{Verdict: Same}},
		{func(o *build.Options) { o.NoClips = true }, Clip{Verdict: Same, Weak: true, Reason: "no clip"}},
		{func(o *build.Options) { o.NoClips, o.Offsets = true, later }, Clip{Verdict: Shifted, Weak: true, Reason: "later"}},
		{func(o *build.Options) { o.Audio = &cut.AudioFormat{} }, Clip{Verdict: Different, Weak: true, Reason: "only the audio"}},
	} {
		opts := from(p.media, t.TempDir())
		c.change(&opts)
		if opts.NoClips { // without its source, such a build has only a fingerprint
			opts.Media = []string{t.TempDir()}
			p.upload(t, opts.Media[0], "a", "")
		}
		p.build(t, true, opts)
		if opts.NoClips {
			if got := wantVerdicts(t, opts.Out, against(p.out), "a "+string(c.want.Verdict)).clips["a"]; got.Weak {
				t.Errorf("with its source, the verdict is %+v", got)
			}
			testenv.OK(t, os.RemoveAll(opts.Media[0]))
		}
		got := wantVerdicts(t, opts.Out, against(p.out), "a "+string(c.want.Verdict)).clips["a"]
		if got.Weak != c.want.Weak || !strings.Contains(got.Reason, c.want.Reason) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
		wantVerdicts(t, opts.Out, against(opts.Out), "a identical")
	}

	edited := func(path, before, after string) string {
		text := strings.ReplaceAll(testenv.ReadFile(t, path), before, after)
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), filepath.Base(path)), text)
	}
	shorter, out := p, t.TempDir()
	shorter.list = edited(p.list, ",2,5", ",2,4")
	shorter.build(t, true, from(p.media, out))
	testenv.Contains(t, wantVerdicts(t, out, against(p.lock), "a different").printed, "2.00 s long and theirs 3.00 s")

	newer := edited(p.lock, "benchcut-1", "benchcut-9")
	wantVerdicts(t, p.out, against(newer), "a identical")
	testenv.Contains(t, wantVerdicts(t, out, against(newer), "a different").printed, `method "benchcut-9"`)
}

func TestStillSilentMatchIsWeak(t *testing.T) {
	t.Parallel()
	const slide = "-an -vf trim=end_frame=1,tpad=stop_mode=clone:stop=70"
	p := publishClips(t, "slide")
	p.upload(t, p.media, "slide", slide)
	p.build(t, true, from(p.media, p.out))
	media, out := t.TempDir(), t.TempDir()
	p.upload(t, media, "slide", slide+" -crf 33 -g 13")
	p.build(t, true, from(media, out))
	said := wantVerdicts(t, out, against(p.lock), "slide same")
	testenv.Contains(t, said.printed, "same (weak)", "the picture is still", "1 same (1 weak)")
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	const header = `{"format":1,"benchmark":"cliplist"}` + "\n"
	dir := t.TempDir()
	write := func(name, content string) string { return testenv.WriteFile(t, filepath.Join(dir, name), content) }
	out := filepath.Dir(write("out/"+manifest.LockName, header+`{"id":"a","status":"gone"}`+"\n"))
	for want, args := range map[string][2]string{
		"it has no benchcut.lock": {dir},
		"none.lock":               {out, filepath.Join(dir, "none.lock")},
		"cut.lock:2":              {out, write("cut.lock", header+`{"id":"a","sta`)},
		"no built clip":           {out, out},
	} {
		_, err := Run(t.Context(), args[0], against(args[1]))
		testenv.Contains(t, fmt.Sprint(err), want)
	}
}

// Only part of an upload is fetched, so that part has to cover the search as well as the span.
// Near the wrong trim lies a decoy: the test pattern repeats after 40 s, but for its number.
func TestMatchSettlesAWrongTrimOfAFetchedUpload(t *testing.T) {
	t.Parallel()
	const id = "trimmedTalk"
	dir, media := t.TempDir(), t.TempDir()
	upload := testenv.Video{Seconds: 62, Rate: "4"}.Make(t, filepath.Join(media, id+".mp4"))
	p := publication{list: testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,source,youtube_id,start_sec,end_sec\ntalk,social_iq_2.0,"+id+",1,7\n")}
	trims := func(seconds string) string {
		return testenv.WriteFile(t, filepath.Join(dir, "trims.json"), `{"`+id+`": `+seconds+"}")
	}
	authors := from(media, t.TempDir())
	authors.Trims = trims("41.37")
	p.build(t, true, authors)

	youtube, out := youtubetest.New(t), t.TempDir()
	youtube.Add(id, youtubetest.Split(t, upload))
	p.build(t, true, build.Options{
		Out: out, Trims: trims("3"), Match: readLock(t, authors.Out), Frames: build.DefaultFrames,
		Network: &fetch.Options{Resolver: fetch.Kkdai, Transport: youtube.Transport(), CacheDir: t.TempDir()},
	})

	entry := readLock(t, out).Clip("talk")
	if s := entry.Source; s.OffsetFrom != "match" || math.Abs(s.Offset.Duration().Seconds()-41.37) > 0.002 {
		t.Errorf("the lock has %+v, want the authors' trim of 41.37 s", s)
	}
	if got := testenv.ClipNumbers(t, filepath.Join(out, entry.Video.Path)); !slices.Equal(got, testenv.Sequence(169, 193)) {
		t.Errorf("the clip shows frames %v, want 169 to 193", got)
	}
	if report, err := Run(t.Context(), out, against(authors.Out)); err != nil || !report.Passed {
		t.Errorf("against the authors' build: %+v, %v", report, err)
	}
}

func TestTheSummarySaysWhereAClipWasNotBuilt(t *testing.T) {
	for against, want := range map[string]string{
		ownLock:       "; 1 not built, so not checked.",
		"theirs.lock": "; 1 not built in the other lock, so not checked.",
	} {
		var text strings.Builder
		(&Report{against: against, Unchecked: []Unchecked{{"a", "withheld"}}}).Print(&text)
		testenv.Contains(t, text.String(), want)
	}
}
