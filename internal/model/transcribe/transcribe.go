// Package transcribe asks a speech model for the words of the clips that have no captions, and
// stores them in the build.
package transcribe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// Options say how to transcribe.
type Options struct {
	Model    string
	Language string // such as "en"; empty lets the model tell
	Env      chat.Environment
	Client   chat.Options
	Limit    int  // transcribe only the first clips that lack a transcript; 0 for all
	DryRun   bool // count, and send nothing
	Progress io.Writer
}

// A Result counts a build's finished clips.
type Result struct {
	Earlier     int // had a transcript, from captions or from a model
	NoSound     int // have no audio in the build
	Lacking     int // were to be transcribed
	Length      time.Duration
	Transcribed int
	Speechless  int // of those transcribed
	Failed      int
}

// String summarizes the counts of a run.
func (r Result) String() string {
	return fmt.Sprintf("%s transcribed (%d with no speech), %d failed; %s",
		plural.Count(r.Transcribed, "clip"), r.Speechless, r.Failed, r.skipped())
}

// Planned summarizes the counts of a dry run.
func (r Result) Planned() string {
	return fmt.Sprintf("%s would be transcribed, with %.1f minutes of audio; %s. Nothing was sent.",
		plural.Count(r.Lacking, "clip"), r.Length.Minutes(), r.skipped())
}

func (r Result) skipped() string {
	return fmt.Sprintf("%d already had a transcript, and %d have no audio", r.Earlier, r.NoSound)
}

// Run transcribes the clips of the build in out that have audio and no transcript. Each is stored
// as it is finished. An error says why the run stopped early; the Result then counts what it did.
func Run(ctx context.Context, out string, opts Options) (result Result, err error) {
	store, err := build.OpenTranscripts(ctx, out)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	t := &transcriber{Options: opts, store: store}
	jobs := t.plan()
	if opts.DryRun || len(jobs) == 0 {
		return t.result, nil
	}
	opts.Env.Benchmark = store.Build.Release.Kind
	endpoint, err := provider.Endpoint(opts.Env)
	if err == nil {
		err = endpoint.Check()
	}
	if err != nil {
		return t.result, err
	}
	meter := progress.New(cmp.Or(opts.Progress, io.Discard), "clips", len(jobs))
	defer meter.Close()
	opts.Client.Printf = meter.Printf
	t.client = chat.New(endpoint, opts.Client)
	counts, err := runner.Run(ctx, jobs, runner.Options{Concurrency: opts.Client.Concurrency, Progress: meter})
	t.result.Transcribed, t.result.Failed = counts.Done, counts.Failed
	return t.result, err
}

type transcriber struct {
	Options
	store  *build.Transcripts
	client *chat.Client

	mu     sync.Mutex
	result Result
}

func (t *transcriber) plan() []runner.Job {
	var jobs []runner.Job
	for i := range t.store.Build.Lock.Clips {
		switch entry := &t.store.Build.Lock.Clips[i]; {
		case entry.Status != manifest.OK:
		case t.store.Has(entry.ID):
			t.result.Earlier++
		case entry.SoundID() == "":
			t.result.NoSound++
		case t.Limit == 0 || len(jobs) < t.Limit:
			t.result.Lacking++
			t.result.Length += entry.Length()
			do := func(ctx context.Context) error { return t.clip(ctx, entry) }
			jobs = append(jobs, runner.Job{Name: entry.ID, Do: do})
		}
	}
	return jobs
}

func (t *transcriber) clip(ctx context.Context, entry *manifest.Entry) error {
	if err := t.checkFree(entry.ID); err != nil {
		return err
	}
	wav, err := inputs.ReadAudio(ctx, t.store.Build, entry)
	if errors.Is(err, media.ErrNoFFmpeg) {
		return runner.Stop(err)
	} else if err != nil {
		return err
	}
	whole, err := pcmOf(wav)
	if err != nil {
		return err
	}
	var lines []transcript.Line
	for from, to := time.Duration(0), time.Duration(0); from < whole.length(); from = to {
		to = whole.pieceEnd(from)
		piece := whole.between(from, to)
		if _, _, heard := piece.audible(); !heard {
			continue // speech models invent words for silence
		}
		heard, err := t.client.Transcribe(ctx, t.Model, t.Language, piece.wav())
		if err != nil {
			return err
		}
		for _, line := range spoken(heard, piece) {
			line.Start, line.End, line.Text = from+line.Start, from+line.End, progress.Plain(line.Text)
			lines = append(lines, line)
		}
	}
	if err := t.checkFree(entry.ID); err != nil {
		return err
	}
	if err := t.put(entry.ID, transcript.FromLines(lines)); err != nil {
		return runner.Stop(fmt.Errorf("a transcript could not be saved: %w", err))
	}
	if len(lines) == 0 {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.result.Speechless++
	}
	return nil
}

// wordless matches what models write where nobody speaks.
var wordless = regexp.MustCompile(`(?i)^(?:[^\pL\pN]|blank_audio|[\[(] ?silence)*$`)

// spoken is the lines of a transcription that can be speech in the piece.
func spoken(heard chat.Transcription, piece pcm) []transcript.Line {
	segments := heard.Segments
	if len(segments) == 0 {
		from, to, _ := piece.audible()
		segments = []chat.Segment{{Start: from.Seconds(), End: to.Seconds(), Text: heard.Text}}
	}
	within := func(seconds float64) time.Duration {
		seconds = max(0, min(seconds, piece.length().Seconds()))
		return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond)
	}
	var lines []transcript.Line
	for _, segment := range segments {
		const margin = 200 * time.Millisecond // a model's times are rough
		start, end := within(segment.Start), within(max(segment.Start, segment.End))
		_, _, audible := piece.between(start-margin, end+margin).audible()
		doubted := segment.NoSpeech > 0.6 && segment.LogProb < -1 // Whisper's own rule, which not every server applies
		if audible && start < piece.length() && !doubted && !wordless.MatchString(segment.Text) {
			lines = append(lines, transcript.Line{Start: start, End: end, Text: segment.Text})
		}
	}
	return lines
}
