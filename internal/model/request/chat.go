package request

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider/openai"
)

// Chat makes the chat completion call. Each file is checked against the lock as it is read.
func (r *Request) Chat() (chat.Request, error) {
	run := r.Plan.Run
	call := chat.Request{Model: run.Model, Params: r.Plan.opts.Sampling}
	if r.System != "" {
		call.Messages = append(call.Messages, chat.System(r.System))
	}
	parts := make([]chat.Part, len(r.Parts))
	for i, part := range r.Parts {
		if part.Kind == chat.Text {
			parts[i] = chat.TextPart(part.Text)
			continue
		}
		data, err := r.Plan.Build.Read(*part.File)
		if err != nil {
			return call, err
		}
		if format := http.DetectContentType(data); part.Kind == chat.Image && !strings.HasPrefix(format, "image/") {
			return call, fmt.Errorf("%s is not an image, but %s; fix its source and build again", part.File.Path, format)
		}
		parts[i] = chat.Part{Kind: part.Kind, Data: data, Detail: run.Detail}
	}
	call.Messages = append(call.Messages, chat.User(parts...))
	return call, nil
}

// AppendBody adds to buf the request as the body of a call in a batch.
func (r *Request) AppendBody(buf []byte) ([]byte, error) {
	call, err := r.Chat()
	if err != nil {
		return nil, err
	}
	return openai.AppendBody(buf, call)
}
