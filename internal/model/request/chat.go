package request

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
)

// AppendBody adds to buf the request as the body of a chat completion call. Each image is checked
// against the lock as it is read.
//
// The body is put together by hand because it is nearly all base64, which encoding/json would
// copy and scan for escapes, once here and again for each value that it is nested in.
func (r *Request) AppendBody(buf []byte) ([]byte, error) {
	run := r.Plan.Run
	size := 1 << 10
	for _, part := range r.Parts {
		if size += 2*len(part.Text) + 100; part.Image != nil {
			size += base64.StdEncoding.EncodedLen(manifest.Room(*part.Image))
		}
	}
	buf = slices.Grow(buf, size)
	buf = fmt.Appendf(buf, `{"model":%s,`, quote(run.Model))
	for _, name := range slices.Sorted(maps.Keys(run.Sampling)) {
		buf = fmt.Appendf(buf, `%s:%s,`, quote(name), run.Sampling[name])
	}
	buf = append(buf, `"messages":[{"role":"user","content":[`...)
	for i, part := range r.Parts {
		if i > 0 {
			buf = append(buf, ',')
		}
		if part.Image == nil {
			buf = fmt.Appendf(buf, `{"type":"text","text":%s}`, quote(part.Text))
			continue
		}
		image, err := r.Plan.Build.Read(*part.Image)
		if err != nil {
			return nil, err
		}
		kind := http.DetectContentType(image)
		if !strings.HasPrefix(kind, "image/") {
			return nil, fmt.Errorf("%s is no image, but %s; mend its source and build again", part.Image.Path, kind)
		}
		buf = fmt.Appendf(buf, `{"type":"image_url","image_url":{"url":"data:%s;base64,`, kind)
		buf = append(base64.StdEncoding.AppendEncode(buf, image), `"}}`...)
	}
	return append(buf, `]}]}`...), nil
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return quoted
}

// SetSampling adds a member to each request's body. A value that is not JSON is a string.
func (o *Options) SetSampling(name, value string) error {
	if slices.Contains([]string{"", "model", "messages", "stream"}, name) || o.Sampling[name] != nil {
		return Choicef("the request's member %q cannot be set, or is set twice", name)
	}
	if o.Sampling == nil {
		o.Sampling = map[string]json.RawMessage{}
	}
	compact, err := json.Marshal(json.RawMessage(value))
	if err != nil {
		if strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") {
			return Choicef("the value of %s is not valid JSON: %s", name, value)
		}
		compact = quote(value)
	}
	o.Sampling[name] = compact
	return nil
}
