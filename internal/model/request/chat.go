package request

import (
	"fmt"
	"io"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider/openai"
)

// heldBytes is how much of its images a request may hold in memory, which saves opening each twice.
const heldBytes = 8 << 20

// Chat makes the chat completion call. Each file is checked against the lock whenever it is read, which
// for audio, video and the images beyond heldBytes is while the call is sent.
func (r *Request) Chat() (chat.Request, error) {
	run := r.Plan.Run
	call := chat.Request{Model: run.Model, Params: r.Plan.opts.Sampling}
	if r.System != "" {
		call.Messages = append(call.Messages, chat.System(r.System))
	}
	parts := make([]chat.Part, len(r.Parts))
	room := int64(heldBytes)
	for i, part := range r.Parts {
		if part.Kind == chat.Text {
			parts[i] = chat.TextPart(part.Text)
			continue
		}
		var err error
		parts[i] = chat.Part{Kind: part.Kind, Detail: run.Detail}
		if part.Kind == chat.Image && part.File.Size <= room {
			room -= part.File.Size
			parts[i].Data, err = r.Plan.Build.Read(*part.File)
		} else {
			parts[i].File, err = onDisk(r.Plan.Build, *part.File)
		}
		if err != nil {
			return call, err
		}
		if format := parts[i].ContentType(); part.Kind == chat.Image && !strings.HasPrefix(format, "image/") {
			return call, fmt.Errorf("%s is not an image, but %s; fix its source and build again", part.File.Path, format)
		}
	}
	call.Messages = append(call.Messages, chat.User(parts...))
	return call, nil
}

func onDisk(build *manifest.Build, file manifest.File) (*chat.File, error) {
	return chat.NewFile(file.Size, file.SHA256, func(w io.Writer) error { return build.Copy(w, file) })
}

// Body is the request as the body of a call in a batch.
func (r *Request) Body() (*chat.Body, error) {
	call, err := r.Chat()
	if err != nil {
		return nil, err
	}
	return openai.Body(call)
}
