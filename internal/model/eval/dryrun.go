package eval

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// DryRun shows the first request that Task would send, and counts the rest.
func DryRun(ctx context.Context, w io.Writer, build *manifest.Build, opts Options) error {
	job, err := planTask(build, opts)
	if err != nil {
		return err
	}
	if err := cmp.Or(job.Plan.Check(), job.Plan.CheckSources(ctx)); err != nil {
		return err
	}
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
	all, err := b.estimate(job, func(r *request.Request) bool {
		for _, part := range r.Parts {
			switch {
			case part.File != nil:
				size += part.File.Size
			case part.Kind == chat.Audio:
				size += inputs.AudioSize(r.Clip)
			case part.Kind == chat.Image:
				size, about = size+frameBytes, "about "
			case part.Kind == chat.Video:
				size, about = size+frameBytes*int64(r.Plan.SmallVideo().Frames(r.Clip)), "about "
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	if all.Changes != "" {
		fmt.Fprintf(w, "Since %s was written: %s.\n", job.Output, all.Changes)
	}
	if all.Again.Requests > AskAgainLimit && !opts.AskAgain {
		fmt.Fprintf(w, "%d requests would be asked again, which needs %s.\n", all.Again.Requests, AskAgain)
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
	body, err := r.Body()
	if err == nil {
		err = body.Copy(io.Discard) // checks its files
	}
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
		} else if part.Kind == chat.Video {
			frames, frameBytes = plan.SmallVideo().Frames(r.Clip), part.File.Size
		}
	}
	e := sizeOf(r)
	fmt.Fprintf(w, "\nThis request has %d bytes, with %s", body.Size(), e.media())
	if e.Videos > 0 {
		fmt.Fprintf(w, "; the server chooses among the video's %s", plural.Count(frames, "frame"))
	} else if frames > 0 {
		fmt.Fprintf(w, "; the clip is shown as %s", plural.Count(frames, "frame"))
	}
	_, err = fmt.Fprintln(w, ".")
	return frameBytes / int64(max(1, frames)), err
}
