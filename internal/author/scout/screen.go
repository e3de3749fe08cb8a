package scout

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// DefaultRules are for clips of people who interact. Text in the video would give answers away.
//
//go:embed rules.txt
var DefaultRules string

const (
	maxRules     = 64 << 10
	screenFrames = 6
	frameSide    = 768
	screenTries  = 3 // for a reply that cannot be read
)

// Screening says which model judges the spans, and by what.
type Screening struct {
	Client      *chat.Client
	Model       string
	Params      chat.Params
	Rules       string // in plain words
	Concurrency int
}

// ReadRules reads an author's own rules.
func ReadRules(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, textunicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxRules+1))
	rules := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxRules:
		return "", fmt.Errorf("%s is larger than the limit of %d KiB for rules", path, maxRules>>10)
	case rules == "" || !utf8.ValidString(rules):
		return "", fmt.Errorf("%s has no rules; write one on each line, in plain words, and save it as UTF-8", path)
	}
	return rules, nil
}

// A verdict is a model's judgement of one span, and a line of the journal.
type verdict struct {
	Key    string `json:"key"` // a digest of the footage, the question and the model
	Clip   string `json:"video_id"`
	Model  string `json:"model"`
	Keep   bool   `json:"keep"`
	Reason string `json:"reason"`
}

// The reason comes first, so that the model looks before it decides.
const (
	verdictSchema = `{"type":"object","properties":{"reason":{"type":"string"},"keep":{"type":"boolean"}},` +
		`"required":["reason","keep"],"additionalProperties":false}`
	verdictForm = `Reply with one JSON object and nothing else: ` +
		`{"reason": "what you see, and any rule that it breaks", "keep": true or false}`
)

// A screener asks about the spans that its journal has no verdict on.
type screener struct {
	*scout
	journal *runner.Journal
	known   map[string]verdict
}

// screenAll judges each video's best spans, and then the next best in place of those rejected.
func (s *scout) screenAll(ctx context.Context) (err error) {
	path := beside(s.Out, ".screening.jsonl")
	sc := &screener{scout: s, known: map[string]verdict{}}
	if sc.journal, err = runner.OpenJournal(path, nil); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, sc.journal.Close()) }()
	earlier, err := runner.Read[verdict](path)
	if err != nil {
		return err
	}
	for _, v := range earlier {
		sc.known[v.Key] = v
	}
	for {
		if more, err := sc.round(ctx); !more || err != nil {
			return err
		}
	}
}

// round reports whether it had any span to look at.
func (s *screener) round(ctx context.Context) (more bool, err error) {
	var jobs []runner.Job
	for _, v := range s.videos {
		footage := &sharedVideo{}
		defer footage.close()
		for _, span := range v.nextBest(s.PerVideo) {
			more = true
			if known, found := s.known[s.key(span)]; found {
				span.apply(known)
				continue
			}
			span.state = unscreened
			footage.users++
			jobs = append(jobs, runner.Job{Name: span.ID, Do: func(ctx context.Context) error {
				err := s.screen(ctx, span, footage)
				if err != nil {
					span.Verdict = "it could not be screened: " + err.Error()
				}
				return err
			}})
		}
	}
	if len(jobs) > 0 {
		meter := progress.New(s.Log, "spans", len(jobs))
		defer meter.Close()
		s.meter.Store(meter)
		_, err = runner.Run(ctx, jobs, runner.Options{Concurrency: s.Screening.Concurrency, Progress: meter})
	}
	return more, err
}

func (span *Span) apply(v verdict) {
	span.state, span.Verdict = rejected, v.Model+": "+v.Reason
	if v.Keep {
		span.state = listed
	}
}

func (s *screener) key(span *Span) string {
	params, _ := json.Marshal(s.Screening.Params) // they are JSON already
	text := fmt.Sprintln(span.video.Stamp, span.Start, span.End, s.Screening.Model, string(params), s.question(span))
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text)))
}

func (s *screener) question(span *Span) string {
	length := (span.End - span.Start).Seconds()
	question := fmt.Sprintf("These frames are evenly spaced through a video clip of %.0f seconds.\n\n", length)
	if span.Words != "" {
		question += "What is said in it:\n" + span.Words + "\n\n"
	}
	return question + "The clip is kept for a benchmark only if it meets all of these rules:\n" +
		strings.TrimSpace(s.Screening.Rules) + "\n\n" + verdictForm
}

func (s *screener) screen(ctx context.Context, span *Span, footage *sharedVideo) error {
	parts, err := s.frames(ctx, span, footage)
	if err != nil {
		return err
	}
	request := chat.Request{
		Model: s.Screening.Model, Params: s.Screening.Params, Schema: json.RawMessage(verdictSchema),
		Messages: []chat.Message{chat.User(append(parts, chat.TextPart(s.question(span)))...)},
	}
	for try := 1; ; try++ {
		answer, err := s.Screening.Client.Ask(ctx, request)
		if err != nil {
			return err
		}
		v, err := readVerdict(answer)
		if err == nil {
			v.Key, v.Clip, v.Model = s.key(span), span.ID, s.Screening.Model
			if err := s.journal.Add(v); err != nil {
				return runner.Stop(err)
			}
			span.apply(v)
			return nil
		}
		if try == screenTries {
			return err
		}
		request.Messages = append(request.Messages,
			chat.Assistant(answer.Text), chat.User(chat.TextPart("That cannot be used: "+err.Error()+". "+verdictForm)))
	}
}

// readVerdict takes the one JSON object in a reply, after any reasoning.
func readVerdict(answer chat.Reply) (verdict, error) {
	text := answer.Text
	if _, after, found := strings.Cut(text, "</think>"); found {
		text = after
	}
	var said struct {
		Keep   *bool
		Reason string
	}
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	switch {
	case answer.CutOff:
		return verdict{}, errors.New("the reply was cut off at the token limit")
	case start < 0 || end < start || json.Unmarshal([]byte(text[start:end+1]), &said) != nil || said.Keep == nil:
		return verdict{}, errors.New(`the reply is not one JSON object with "keep" as true or false`)
	case strings.TrimSpace(said.Reason) == "":
		return verdict{}, errors.New(`the reply gives no "reason"`)
	}
	reason := strings.Join(strings.Fields(said.Reason), " ")
	return verdict{Keep: *said.Keep, Reason: fmt.Sprintf("%.2000s", reason)}, nil
}

// A sharedVideo is open from when the first of its spans needs frames until the last has them.
type sharedVideo struct {
	mu      sync.Mutex
	users   int
	source  *media.Source // nil unless it is open
	release func()        // of its files
	err     error         // from opening it
}

func (s *scout) open(ctx context.Context, v *video) (source *media.Source, release func(), err error) {
	in, err := s.input(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	if source, err = s.ff.Open(ctx, in.Input); err != nil {
		in.release()
		return nil, nil, err
	}
	return source, in.release, nil
}

func (s *scout) frames(ctx context.Context, span *Span, v *sharedVideo) ([]chat.Part, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.source == nil && v.err == nil {
		v.source, v.release, v.err = s.open(ctx, span.video)
	}
	if v.err != nil {
		return nil, v.err
	}
	if v.users--; v.users == 0 {
		defer v.close()
	}
	times := frames.Uniform(span.End-span.Start, screenFrames)
	for i := range times {
		times[i] += span.Start
	}
	images, err := v.source.JPEGs(ctx, media.JPEGJob{Times: times, MaxSide: frameSide})
	var parts []chat.Part
	for _, image := range images {
		parts = append(parts, chat.ImagePart(image))
	}
	return parts, err
}

func (v *sharedVideo) close() {
	if v.source != nil {
		_ = v.source.Close() // it was only read
		v.release()
		v.source = nil
	}
}
