package eval

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// Rules of thumb for tokens. Models differ from them by a factor of two or more.
const (
	CharsPerToken  = 4
	pixelsPerToken = 28 * 28
	lowImageTokens = 85 // at low detail
	soundPerSecond = 25
	videoFrames    = 32 // as vLLM takes unless told
)

// A Size is that of some requests.
type Size struct {
	Requests     int
	Characters   int
	Images       int
	Videos       int
	Audio        time.Duration
	PromptTokens int
}

// Add counts further requests.
func (e *Size) Add(more Size) {
	e.Requests += more.Requests
	e.Characters += more.Characters
	e.Images += more.Images
	e.Videos += more.Videos
	e.Audio += more.Audio
	e.PromptTokens += more.PromptTokens
}

// An Estimate is what a run has yet to do.
type Estimate struct {
	Size          // of what is to be sent
	Again   Again // of those
	Earlier int   // requests that are answered already
	Refused int   // earlier, and not to be sent again
	// Changes says what has changed since the predictions file was written.
	Changes string
	// Outdated says that the file needs Refresh, even if there is nothing to send.
	Outdated bool
}

// sizeOf sizes one request.
func sizeOf(r *request.Request) (e Size) {
	chars := utf8.RuneCountInString(r.System)
	width, height := 640, 360 // where the build does not say
	if video := r.Clip.Footage(); video != nil {
		width, height = video.Width, video.Height
	}
	imageTokens := func(maxSide int) int {
		scale := 1.0
		if maxSide > 0 {
			scale = min(1, float64(maxSide)/float64(max(width, height, 1)))
		}
		return int(math.Ceil(float64(width*height) * scale * scale / pixelsPerToken))
	}
	for _, part := range r.Parts {
		switch run := r.Plan.Run; {
		case part.Kind == chat.Text:
			chars += utf8.RuneCountInString(part.Text)
		case part.Kind == chat.Audio:
			e.Audio += inputs.Length(r.Clip)
			e.PromptTokens += int(inputs.Length(r.Clip).Seconds() * soundPerSecond)
		case part.Kind == chat.Video:
			e.Videos++
			frames := videoFrames
			if run.FPS > 0 { // who chooses a rate means the model to see it
				frames = r.Plan.SmallVideo().Frames(r.Clip)
			}
			e.PromptTokens += frames * imageTokens(run.MaxSide)
		case run.Detail == "low":
			e.Images++
			e.PromptTokens += lowImageTokens
		case part.Context:
			e.Images++
			e.PromptTokens += imageTokens(run.MaxSide)
		default:
			e.Images++
			e.PromptTokens += imageTokens(0)
		}
	}
	e.Requests++
	e.Characters += chars
	e.PromptTokens += chars / CharsPerToken
	return e
}

// Remaining sizes what Run would send. It sends nothing, decodes nothing and writes nothing. sent,
// which may be nil, is shown each request that has no reply, and says whether it will be sent.
func Remaining(job Job, opts Options, sent func(*request.Request) bool) (Estimate, error) {
	b, err := backlogOf(job, opts)
	if err != nil {
		return Estimate{}, err
	}
	return b.estimate(job, sent)
}

func (b *backlog) estimate(job Job, sent func(*request.Request) bool) (Estimate, error) {
	e := Estimate{Earlier: b.earlier, Refused: b.refused, Changes: b.changes(), Outdated: b.stored.Outdated()}
	for _, i := range b.toAsk {
		r, err := job.Plan.Outline(i)
		if errors.Is(err, request.ErrNotBuiltYet) {
			continue
		} else if err != nil {
			return e, err
		}
		if sent != nil && !sent(r) {
			continue
		}
		size := sizeOf(r)
		e.Add(size)
		if cause := b.stored.Changed[i]; cause != "" {
			e.Again.Add(Again{size, map[resume.Cause]int{cause: 1}})
		}
	}
	return e, nil
}

func (e Size) media() string {
	text := plural.Count(e.Images, "image")
	if e.Videos > 0 {
		text += ", " + plural.Count(e.Videos, "video")
	}
	if e.Audio > 0 {
		text += fmt.Sprintf(", %.0f s of audio", e.Audio.Seconds())
	}
	return text
}
