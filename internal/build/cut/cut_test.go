package cut

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

const (
	upload = "-talk_00001"
	ms     = time.Millisecond
)

// A rig has an output folder, and a 10 s upload that shows frame 30t at t seconds, beeps every second
// and has the caption "wN" during second N.
type rig struct {
	*testing.T
	media   string
	out     *state.Folder
	offsets map[string]time.Duration
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, media: t.TempDir()}
	testenv.Video{}.Make(t, filepath.Join(r.media, upload+".mp4"))
	captions := "WEBVTT\n"
	for n := range 10 {
		captions += fmt.Sprintf("\n00:00:%02d.100 --> 00:00:%02d.900\nw%d\n", n, n, n)
	}
	testenv.WriteFile(t, filepath.Join(r.media, upload+".en.vtt"), captions)

	var err error
	r.out, err = state.Open(t.TempDir(), nil)
	r.must(err)
	t.Cleanup(r.out.Close)
	r.must(r.out.Claim(t.Context(), state.Shard{}, func() error { return nil }))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func clipOf(id string, start, end time.Duration) release.Clip {
	return release.Clip{ID: id, YouTubeID: upload, Start: start, End: end}
}

// make cuts the stale parts of some clips in one batch, and commits those that succeed.
func (r *rig) make(opts Options, stale Parts, clips ...release.Clip) (batch []*Work) {
	r.Helper()
	ffmpeg, err := media.Find()
	r.must(err)
	finder, err := source.NewFinder(r.Context(), &release.Release{Root: r.TempDir(), Clips: clips}, source.Options{
		Media: []string{r.media}, Offsets: r.offsets, FFmpeg: ffmpeg, AudioOnly: opts.Audio != nil,
	})
	r.must(err)
	var origins []*source.Origin
	for i := range clips {
		request := source.Request{Clip: &clips[i], Files: finder.Candidates(&clips[i])}
		origins = append(origins, &source.Origin{Request: request})
	}
	session := finder.NewSession()
	defer session.Close()
	done := session.Open(r.Context(), origins)
	defer done()
	for i := range clips {
		old, err := r.out.Inspect(clips[i].ID)
		r.must(err)
		work := &Work{Request: origins[i].Request, Old: old, Stale: stale, From: origins[i], Stage: r.out.NewStage()}
		batch = append(batch, work)
	}
	cutter := &Cutter{
		Options: opts, Aliases: CountAliases(clips), FFmpeg: ffmpeg, Cores: schedule.NewCores(1, len(clips), 0),
		Version: func() string { return "test" },
	}
	r.must(cutter.Make(r.Context(), batch, func(w *Work) error {
		if w.Err == nil {
			return w.Stage.Commit(w.Old, w.Next)
		}
		return nil //nolint:nilerr // the test reads each clip's error from the batch
	}))
	return batch
}

func (r *rig) built(w *Work) *manifest.Entry {
	r.Helper()
	r.must(w.Err)
	return w.Next.Built
}

func (r *rig) path(file manifest.File) string { return filepath.Join(r.out.Dir, file.Path) }

func (r *rig) wantVideo(e *manifest.Entry, first, last int) {
	r.Helper()
	got := testenv.ClipNumbers(r, r.path(e.Video.File))
	if !slices.Equal(got, testenv.Sequence(first, last)) || e.Video.Frames != len(got) {
		r.Errorf("%s shows frames %v and records %d, want %d to %d", e.ID, got, e.Video.Frames, first, last)
	}
}

func (r *rig) wantStills(e *manifest.Entry, want ...int) {
	r.Helper()
	var got []int
	for _, still := range e.Stills {
		got = append(got, testenv.StillNumber(r, r.path(still.File)))
	}
	if !slices.Equal(got, want) {
		r.Errorf("the stills of %s show frames %v, want %v", e.ID, got, want)
	}
}

func (r *rig) wantWords(file *manifest.File, want string) {
	r.Helper()
	if got := strings.Join(strings.Fields(testenv.ReadFile(r, r.path(*file))), " "); got != want {
		r.Errorf("%s says %q, want %q", file.Path, got, want)
	}
}

func TestOverlappingClipsEachGetTheirOwnFramesAndWords(t *testing.T) {
	r := newRig(t)
	r.offsets = map[string]time.Duration{"b": 2000 * ms}
	a, b := clipOf("a", 1000*ms, 4000*ms), clipOf("b", 1000*ms, 4000*ms)
	a.Evidence, a.Distractors = []time.Duration{1000 * ms}, []time.Duration{2500 * ms}
	batch := r.make(Options{Frames: 2}, Everything, a, b)

	first, second := r.built(batch[0]), r.built(batch[1])
	r.wantVideo(first, 30, 119)
	r.wantStills(first, 60, 90, 105)
	r.wantWords(first.Transcript.Text, "w1 w2 w3")
	r.wantVideo(second, 90, 179)
	r.wantStills(second, 120, 150)
	r.wantWords(second.Transcript.Text, "w3 w4 w5")

	var roles [][3]bool
	for _, still := range first.Stills {
		roles = append(roles, [3]bool{still.Context, still.Evidence, still.Distractor})
	}
	if want := [][3]bool{{true, true, false}, {true, false, false}, {false, false, true}}; !slices.Equal(roles, want) {
		t.Errorf("context, evidence and distractor are %v, want %v", roles, want)
	}
}

func TestSpanPastTheEndFailsAloneUnlessClamped(t *testing.T) {
	r := newRig(t)
	late, lateEvidence := clipOf("late", 8000*ms, 12000*ms), clipOf("evidence", 8000*ms, 12000*ms)
	lateEvidence.Evidence = []time.Duration{3000 * ms}

	batch := r.make(Options{}, Everything, late, clipOf("fits", 8000*ms, 9000*ms))
	if !errors.As(batch[0].Err, new(*media.ShortError)) {
		t.Errorf("without Clamp: %v", batch[0].Err)
	}
	r.wantVideo(r.built(batch[1]), 240, 269)

	batch = r.make(Options{Clamp: true, Frames: 1}, Everything, late, lateEvidence)
	clamped := r.built(batch[0])
	r.wantVideo(clamped, 240, 299)
	r.wantStills(clamped, 270)
	if !clamped.Clamped || !errors.As(batch[1].Err, new(*media.ShortError)) {
		t.Errorf("clamped: %v; with evidence past the end: %v", clamped.Clamped, batch[1].Err)
	}
}

func TestOnlyStalePartsAreMadeAgain(t *testing.T) {
	r := newRig(t)
	clip := clipOf("a", 2000*ms, 5000*ms)
	before := r.built(r.make(Options{Frames: 1, Quality: Quality{CRF: 30}}, Everything, clip)[0])
	r.wantStills(before, 105)

	after := r.built(r.make(Options{Frames: 2, NoClips: true}, Stills, clip)[0])
	r.wantStills(after, 90, 120)
	r.wantVideo(after, 60, 149)
	if after.Video.File != before.Video.File || after.Options.CRF != 30 {
		t.Errorf("the kept video is %+v with CRF %d, want %+v with 30", after.Video, after.Options.CRF, before.Video)
	}
	if _, err := os.Stat(r.path(before.Stills[0].File)); err == nil {
		t.Error("the still that is no longer wanted is still there")
	}

	// Old parts would not fit a source that has moved.
	r.offsets = map[string]time.Duration{"a": 1000 * ms}
	moved := r.built(r.make(Options{Frames: 2}, Stills, clip)[0])
	r.wantVideo(moved, 90, 179)
	r.wantWords(moved.Transcript.Text, "w3 w4 w5")
}

func TestAudioOnlyHasTheSpansSamples(t *testing.T) {
	const rate = 8000
	r := newRig(t)
	opts := Options{Frames: 2, Audio: &AudioFormat{Rate: rate, Channels: 1}}
	e := r.built(r.make(opts, Everything, clipOf("a", 2600*ms, 4600*ms))[0])
	if e.Video != nil || e.Stills != nil || e.Audio.Samples != 2*rate {
		t.Fatalf("got %+v with %+v, want only 2 s of audio", e, e.Audio)
	}
	var beeps []time.Duration
	raw := testenv.FFmpeg(t, "-i", r.path(e.Audio.File), "-f", "s16le", "-")
	for i := range len(raw) / 2 {
		at := time.Duration(i) * time.Second / rate
		loud := int16(binary.LittleEndian.Uint16(raw[2*i:])) > 4000
		if loud && (len(beeps) == 0 || at > beeps[len(beeps)-1]+500*ms) {
			beeps = append(beeps, at.Round(20*ms))
		}
	}
	if want := []time.Duration{400 * ms, 1400 * ms}; !slices.Equal(beeps, want) {
		t.Errorf("it beeps at %v, want %v", beeps, want)
	}
}

func TestTranscriptGetsItsSecondNameOnlyIfNoOtherClipClaimsIt(t *testing.T) {
	r := newRig(t)
	clips := []release.Clip{clipOf("a", 0, 2000*ms), clipOf("b", 2000*ms, 3000*ms), clipOf("c", 3000*ms, 4000*ms)}
	clips[0].TranscriptFile, clips[1].TranscriptFile, clips[2].TranscriptFile = "own.txt", "Both.txt", "both.txt"
	batch := r.make(Options{NoClips: true}, Everything, clips...)
	r.wantWords(r.built(batch[0]).Transcript.Alias, "w0 w1")
	for _, w := range batch[1:] {
		if alias := r.built(w).Transcript.Alias; alias != nil {
			t.Errorf("%s has the shared name %s", w.Clip.ID, alias.Path)
		}
	}
}
