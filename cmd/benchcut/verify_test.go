package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// A publication is what authors built and published: 2 to 5 s of each of some uploads, which are
// all the same numbered video.
type publication struct{ list, original, media, out, lock string }

func publishClips(t *testing.T, ids ...string) publication {
	t.Helper()
	dir := t.TempDir()
	p := publication{media: t.TempDir(), out: filepath.Join(dir, "authors"), lock: filepath.Join(dir, "authors", manifest.LockName)}
	p.original = testenv.Video{Seconds: 7, Rate: "10"}.Make(t, filepath.Join(dir, "original.mp4"))
	list := "video_id,youtube_id,start_sec,end_sec\n"
	for _, id := range ids {
		list += id + "," + paddedID(id) + ",2,5\n"
		p.upload(t, p.media, id, "")
	}
	p.list = testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), list)
	p.build(t, 0, p.out, p.media)
	return p
}

func paddedID(id string) string { return (id + strings.Repeat("_", 11))[:11] }

// upload puts the original in media, passed through ffmpeg's options if there are any.
func (p publication) upload(t *testing.T, media, id, options string) {
	t.Helper()
	path := filepath.Join(media, paddedID(id)+".mp4")
	if options == "" {
		testenv.WriteFile(t, path, testenv.ReadFile(t, p.original))
		return
	}
	testenv.FFmpeg(t, slices.Concat([]string{"-i", p.original}, strings.Fields(testenv.H264+" "+options), []string{path})...)
}

func (p publication) build(t *testing.T, code int, out, media string, flags ...string) {
	t.Helper()
	runBenchcut(t, code, append([]string{"build", p.list, "-o", out, "--media", media, "--offline"}, flags...)...)
}

// A clipVerdict has the keys that scripts read.
type clipVerdict struct {
	ID      string   `json:"id"`
	Verdict string   `json:"verdict"`
	Shift   *float64 `json:"shift_sec"`
	Weak    bool     `json:"weak"`
	Reason  string   `json:"reason"`
}

// wantVerdicts runs verify. It must give exactly these verdicts, each as "id verdict".
func wantVerdicts(t *testing.T, code int, args []string, want ...string) map[string]clipVerdict {
	t.Helper()
	printed := runBenchcut(t, code, append([]string{"verify", "--json"}, args...)...).stdout
	var report struct {
		Clips []clipVerdict `json:"clips"`
	}
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	byID := map[string]clipVerdict{}
	for _, clip := range report.Clips {
		got, byID[clip.ID] = append(got, clip.ID+" "+clip.Verdict), clip
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("want %q in:\n%s", want, printed)
	}
	return byID
}

func lockedClip(t *testing.T, out, id string) *manifest.Entry {
	t.Helper()
	l, err := manifest.ReadLock(filepath.Join(out, manifest.LockName))
	if err != nil {
		t.Fatal(err)
	}
	return l.Clip(id)
}

func TestVerifyFindsBadFilesAndBuildRedoesOnlyThose(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "altered", "deleted", "good", "truncated")
	published := testenv.ReadFile(t, p.lock)
	testenv.Contains(t, runBenchcut(t, 0, "verify", p.out).stdout, "4 clips against the build's own lock: 4 identical.")

	inBuild := func(name string) string { return filepath.Join(p.out, name) }
	altered, truncated := inBuild("videos/altered.mp4"), inBuild("videos/truncated.mp4")
	still := lockedClip(t, p.out, "deleted").Stills[3].Path
	before := map[string]os.FileInfo{}
	for _, name := range []string{"videos/altered.mp4", "videos/good.mp4", "videos/deleted.mp4", lockedClip(t, p.out, "altered").Stills[0].Path} {
		before[name], _ = os.Stat(inBuild(name))
	}
	// A bit that flips on a disk leaves the size and the time as they were.
	content := []byte(testenv.ReadFile(t, altered))
	content[len(content)/2] ^= 1
	testenv.WriteFile(t, altered, string(content))
	written := before["videos/altered.mp4"].ModTime()
	for _, err := range []error{os.Chtimes(altered, written, written), os.Truncate(truncated, 100), os.Remove(inBuild(still))} {
		if err != nil {
			t.Fatal(err)
		}
	}

	for _, args := range [][]string{{p.out}, {p.out, "--against", p.lock}} {
		wantVerdicts(t, 1, args, "altered damaged", "deleted missing", "good identical", "truncated damaged")
	}
	said := runBenchcut(t, 1, "verify", p.out)
	testenv.Contains(t, said.stdout, "videos/altered.mp4 is altered", "videos/truncated.mp4 is truncated (100 of ", still+" is missing")
	testenv.Contains(t, said.stderr, "'benchcut build' again", "3 clips")

	p.build(t, 0, p.out, p.media)
	runBenchcut(t, 0, "verify", p.out)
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

func TestVerifyTellsDriftAndMatchRepairsIt(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "copy", "gone", "intro", "recoded", "replaced", "trimmed")
	media, out := t.TempDir(), t.TempDir()
	p.upload(t, media, "copy", "")
	p.upload(t, media, "intro", "-vf tpad=start=7 -af adelay=700")
	p.upload(t, media, "recoded", "-s 128x72 -r 25 -crf 32")
	p.upload(t, media, "replaced", "-vf hflip,negate")
	p.upload(t, media, "trimmed", "-ss 1.3")
	against := []string{out, "--against", p.out}

	p.build(t, 1, out, media)
	verdicts := wantVerdicts(t, 1, against, "copy identical", "gone missing", "intro shifted", "recoded same", "replaced different", "trimmed shifted")
	drift := map[string]float64{"copy": 0, "recoded": 0, "intro": -0.7, "trimmed": 1.3}
	for id, want := range drift {
		if got := verdicts[id]; got.Shift == nil || math.Abs(*got.Shift-want) > 0.02 || got.Weak {
			t.Errorf("%+v; want a shift of %v s and no doubt", got, want)
		}
	}
	said := runBenchcut(t, 1, append([]string{"verify"}, against...)...)
	testenv.Contains(t, said.stdout, "trimmed: starts 1.30 s later", "intro: starts 0.70 s earlier", "replaced: the picture differs")
	testenv.Contains(t, said.stderr, "build --match "+p.lock)

	p.build(t, 1, out, media, "--match", p.lock)
	for _, id := range []string{"intro", "trimmed"} {
		entry := lockedClip(t, out, id)
		if s := entry.Source; s.OffsetFrom != "match" || math.Abs(s.Offset.Duration().Seconds()+drift[id]) > 0.002 {
			t.Errorf("%s: the lock has %+v, want an offset of %v s", id, s, -drift[id])
		}
		if got := testenv.ClipNumbers(t, filepath.Join(out, entry.Video.Path)); !slices.Equal(got, testenv.Sequence(20, 49)) {
			t.Errorf("%s shows frames %v, want 20 to 49", id, got)
		}
		for i, still := range lockedClip(t, p.out, id).Stills {
			if ours, theirs := testenv.StillNumber(t, filepath.Join(out, entry.Stills[i].Path)), testenv.StillNumber(t, filepath.Join(p.out, still.Path)); ours != theirs {
				t.Errorf("%s shows frame %d, and the authors' shows %d", still.Path, ours, theirs)
			}
		}
	}
	testenv.Contains(t, lockedClip(t, out, "replaced").Reason, "no confident match")
	wantVerdicts(t, 1, against, "copy identical", "gone missing", "intro same", "recoded same", "replaced missing", "trimmed same")
}

func TestVerifyComparesWhatTwoKindsOfBuildHaveInCommon(t *testing.T) {
	t.Parallel()
	p := publishClips(t, "a")
	for flags, want := range map[string]clipVerdict{
		"--frames 3":                        {Verdict: "same", Reason: "other context frames"},
		"--max-height 72":                   {Verdict: "same"},
		"--no-clips":                        {Verdict: "same", Weak: true, Reason: "no clip"},
		"--no-clips --offset a__________=1": {Verdict: "shifted", Weak: true, Reason: "later"},
	} {
		out, code := t.TempDir(), 0
		if want.Verdict != "same" {
			code = 1
		}
		p.build(t, 0, out, p.media, strings.Fields(flags)...)
		got := wantVerdicts(t, code, []string{out, "--against", p.out}, "a "+want.Verdict)["a"]
		if got.Weak != want.Weak || !strings.Contains(got.Reason, want.Reason) {
			t.Errorf("%s: %+v, want %+v", flags, got, want)
		}
	}

	shorter := p
	shorter.list = testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), strings.Replace(testenv.ReadFile(t, p.list), ",2,5", ",2,4", 1))
	out := t.TempDir()
	shorter.build(t, 0, out, p.media)
	testenv.Contains(t, wantVerdicts(t, 1, []string{out, "--against", p.lock}, "a different")["a"].Reason, "2.00 s long and theirs 3.00 s")

	newer := testenv.WriteFile(t, filepath.Join(t.TempDir(), "newer.lock"), strings.ReplaceAll(testenv.ReadFile(t, p.lock), "benchcut-1", "benchcut-9"))
	wantVerdicts(t, 0, []string{p.out, "--against", newer}, "a identical")
	testenv.Contains(t, wantVerdicts(t, 1, []string{out, "--against", newer}, "a different")["a"].Reason, `method "benchcut-9"`)
}

func TestVerifyCallsAStillSilentMatchWeak(t *testing.T) {
	t.Parallel()
	const slide = "-an -vf trim=end_frame=1,tpad=stop_mode=clone:stop=70"
	p := publishClips(t, "slide")
	p.upload(t, p.media, "slide", slide)
	p.build(t, 0, p.out, p.media)
	media, out := t.TempDir(), t.TempDir()
	p.upload(t, media, "slide", slide+" -crf 33 -g 13")
	p.build(t, 0, out, media)
	testenv.Contains(t, runBenchcut(t, 0, "verify", out, "--against", p.lock).stdout, "same (weak)", "the picture is still", "1 same (1 weak)")
}

func TestVerifyNamesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	const header = `{"format":1,"benchmark":"cliplist"}` + "\n"
	dir := t.TempDir()
	write := func(name, content string) string { return testenv.WriteFile(t, filepath.Join(dir, name), content) }
	out := filepath.Dir(write("out/"+manifest.LockName, header+`{"id":"a","status":"gone"}`+"\n"))
	for want, args := range map[string][]string{
		"so it is no build": {dir},
		"none.lock":         {out, "--against", filepath.Join(dir, "none.lock")},
		"cut.lock:2":        {out, "--against", write("cut.lock", header+`{"id":"a","sta`)},
		"no built clip":     {out, "--against", out},
	} {
		testenv.Contains(t, runBenchcut(t, 1, append([]string{"verify"}, args...)...).stderr, want)
	}
	runBenchcut(t, exitUsage, "verify", out, "--against", "")
}

// Only part of an upload is fetched, so that part has to cover the search as well as the span.
// Near the wrong trim lies a decoy: the test pattern repeats after 40 s, but for its number.
func TestMatchSettlesAWrongTrimOfAFetchedUpload(t *testing.T) {
	t.Parallel()
	const id = "trimmedTalk"
	dir, media, authors, out := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	upload := testenv.Video{Seconds: 62, Rate: "4"}.Make(t, filepath.Join(media, id+".mp4"))
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,source,youtube_id,start_sec,end_sec\ntalk,social_iq_2.0,"+id+",1,7\n")
	trims := func(seconds string) string {
		return testenv.WriteFile(t, filepath.Join(dir, "trims.json"), `{"`+id+`": `+seconds+"}")
	}
	runBenchcut(t, 0, "build", list, "-o", authors, "--media", media, "--trims", trims("41.37"), "--offline")

	youtube := youtubetest.New(t)
	youtube.Add(id, youtubetest.Split(t, upload))
	rebuild := command(t, "build", list, "-o", out, "--trims", trims("3"), "--resolver", "kkdai", "--match", filepath.Join(authors, manifest.LockName))
	rebuild.Env = append(rebuild.Env, youtube.Env()...)
	finish(t, 0, rebuild)

	entry := lockedClip(t, out, "talk")
	if s := entry.Source; s.OffsetFrom != "match" || math.Abs(s.Offset.Duration().Seconds()-41.37) > 0.002 {
		t.Errorf("the lock has %+v, want the authors' trim of 41.37 s", s)
	}
	if got := testenv.ClipNumbers(t, filepath.Join(out, entry.Video.Path)); !slices.Equal(got, testenv.Sequence(169, 193)) {
		t.Errorf("the clip shows frames %v, want 169 to 193", got)
	}
	runBenchcut(t, 0, "verify", out, "--against", authors)
}
