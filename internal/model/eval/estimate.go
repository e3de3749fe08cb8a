package eval

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// Rules of thumb for tokens. Models differ from them by a factor of two or more.
const (
	charsPerToken  = 4
	pixelsPerToken = 28 * 28
	lowImageTokens = 85 // at low detail
	soundPerSecond = 25
	videoFrames    = 32 // as vLLM takes unless told
)

// An Estimate is the size of what is yet to be sent.
type Estimate struct {
	Requests     int
	Earlier      int // requests that are answered already, and in no other count
	Characters   int
	Images       int
	Videos       int
	Sound        time.Duration
	PromptTokens int
}

func (e *Estimate) add(r *request.Request) {
	chars := utf8.RuneCountInString(r.System)
	width, height := 640, 360 // where the build does not say
	if video := r.Clip.Video; video != nil {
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
		case part.Kind == chat.Sound:
			e.Sound += inputs.Length(r.Clip)
			e.PromptTokens += int(inputs.Length(r.Clip).Seconds() * soundPerSecond)
		case part.Kind == chat.Video:
			e.Videos++
			e.PromptTokens += videoFrames * imageTokens(0)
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
	e.PromptTokens += chars / charsPerToken
}

// Estimated sizes what Run would send. It sends nothing, decodes nothing and writes nothing.
func Estimated(job Job, opts Options) (Estimate, error) {
	b, err := backlogOf(job, opts)
	if err != nil {
		return Estimate{}, err
	}
	return b.estimate(job.Plan, nil)
}

// estimate also shows each request to visit, unless that is nil.
func (b *backlog) estimate(plan *request.Plan, visit func(*request.Request)) (Estimate, error) {
	e := Estimate{Earlier: b.earlier}
	for _, i := range b.toAsk {
		r, err := plan.Outline(i)
		if err != nil {
			return e, err
		}
		if e.add(r); visit != nil {
			visit(r)
		}
	}
	return e, nil
}

// DryRun shows the first request that Run would send, and counts the rest.
func DryRun(ctx context.Context, w io.Writer, job Job, opts Options) error {
	b, err := backlogOf(job, opts)
	if err != nil {
		return err
	}
	var frameBytes int64
	if len(b.toAsk) > 0 {
		if frameBytes, err = showRequest(ctx, w, job.Plan, b.toAsk[0]); err != nil {
			return err
		}
	}
	var size int64
	var about string
	all, err := b.estimate(job.Plan, func(r *request.Request) {
		for _, part := range r.Parts {
			switch {
			case part.File != nil:
				size += part.File.Size
			case part.Kind == chat.Sound:
				size += inputs.SoundSize(r.Clip)
			case part.Kind == chat.Image:
				size, about = size+frameBytes, "about "
			}
		}
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s would be sent, with %d characters of text and %s (%s%.1f MB), "+
		"roughly %d prompt tokens; %d answered earlier. Nothing was sent.\n",
		plural.Count(all.Requests, "request"), all.Characters, all.media(), about, float64(size)/1e6, all.PromptTokens,
		all.Earlier)
	return err
}

// showRequest returns the mean size of the request's frames, which stands for that of the others.
func showRequest(ctx context.Context, w io.Writer, plan *request.Plan, i int) (frameBytes int64, err error) {
	r, err := plan.Request(ctx, i)
	if err != nil {
		return 0, err
	}
	body, err := r.AppendBody(nil)
	if err != nil {
		return 0, err
	}
	fmt.Fprintf(w, "POST %s/chat/completions\n%s\nrequest %s\n\n", plan.Run.Endpoint, plan.Run, progress.Plain(r.ID))
	for line := range strings.Lines(r.String()) {
		fmt.Fprintln(w, progress.Plain(strings.TrimSuffix(line, "\n")))
	}
	frames := 0
	for _, part := range r.Parts {
		if part.Context && part.Kind == chat.Image {
			frames, frameBytes = frames+1, frameBytes+part.File.Size
		}
	}
	var e Estimate
	e.add(r)
	fmt.Fprintf(w, "\nThis request has %d bytes, with %s", len(body), e.media())
	if frames > 0 {
		fmt.Fprintf(w, "; the clip is shown as %s", plural.Count(frames, "frame"))
	} else if e.Videos > 0 {
		fmt.Fprintf(w, "; the server chooses among the video's %s", plural.Count(r.Clip.Video.Frames, "frame"))
	}
	_, err = fmt.Fprintln(w, ".")
	return frameBytes / int64(max(1, frames)), err
}

func (e Estimate) media() string {
	text := plural.Count(e.Images, "image")
	if e.Videos > 0 {
		text += ", " + plural.Count(e.Videos, "video")
	}
	if e.Sound > 0 {
		text += fmt.Sprintf(", %.0f s of sound", e.Sound.Seconds())
	}
	return text
}
