package openai

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
)

const oldTokenLimit = "max_tokens" // the only name that some servers read

func (p provider) Encode(r chat.Request) (chat.Call, error) {
	body, err := p.appendBody(nil, r)
	return chat.Call{Path: chatPath, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, err
}

// AppendBody adds to buf the request's body as OpenAI itself takes it, as in a batch's input file.
func AppendBody(buf []byte, r chat.Request) ([]byte, error) { return dialect{}.appendBody(buf, r) }

// params are the members of the body besides the model and the messages.
func (d dialect) params(r chat.Request) chat.Params {
	params := chat.Params{}
	if r.Schema != nil && !d.noSchema {
		params["response_format"] = fmt.Appendf(nil,
			`{"type":"json_schema","json_schema":{"name":"reply","schema":%s}}`, r.Schema)
	}
	if d.stream {
		params["stream"], params["stream_options"] = []byte("true"), []byte(`{"include_usage":true}`)
	}
	maps.Copy(params, r.Params)
	if limit := params[chat.TokenLimit]; limit != nil && params[oldTokenLimit] == nil && d.limit != newName {
		params[oldTokenLimit] = limit
		if d.limit == oldName {
			delete(params, chat.TokenLimit)
		}
	}
	return params
}

// appendBody puts the body together by hand because it is nearly all base64, which encoding/json
// would copy and scan for escapes once for each value that it is nested in.
func (d dialect) appendBody(buf []byte, r chat.Request) (_ []byte, err error) {
	buf = fmt.Appendf(buf, `{"model":%s,`, quote(r.Model))
	params := d.params(r)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		buf = fmt.Appendf(buf, `%s:%s,`, quote(name), params[name])
	}
	size := 0
	for part := range r.Parts() {
		size += 2*len(part.Text) + base64.StdEncoding.EncodedLen(len(part.Data)) + 150
	}
	buf = append(slices.Grow(buf, size), `"messages":[`...)
	for i, message := range r.Messages {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = fmt.Appendf(buf, `{"role":%s,"content":`, quote(message.Role))
		if buf, err = d.appendContent(buf, message); err != nil {
			return nil, err
		}
		buf = append(buf, '}')
	}
	return append(buf, `]}`...), nil
}

func (d dialect) appendContent(buf []byte, m chat.Message) (_ []byte, err error) {
	if m.Role != "user" && len(m.Parts) == 1 && m.Parts[0].Kind == chat.Text {
		return append(buf, quote(m.Parts[0].Text)...), nil // some servers take no list from these roles
	}
	buf = append(buf, '[')
	for i, part := range m.Parts {
		if i > 0 {
			buf = append(buf, ',')
		}
		if buf, err = d.appendPart(buf, part); err != nil {
			return nil, err
		}
	}
	return append(buf, ']'), nil
}

var audioFormats = map[string]string{"audio/wave": "wav", "audio/mpeg": "mp3"}

func (d dialect) appendPart(buf []byte, p chat.Part) ([]byte, error) {
	if p.Kind == chat.Text {
		return fmt.Appendf(buf, `{"type":"text","text":%s}`, quote(p.Text)), nil
	}
	var opening, closing string
	switch format := http.DetectContentType(p.Data); {
	case p.Kind == chat.Image && strings.HasPrefix(format, "image/"):
		opening = `{"type":"image_url","image_url":{"url":"data:` + format + ";base64,"
		if p.Detail != "" {
			closing = `,"detail":` + string(quote(p.Detail))
		}
	case p.Kind == chat.Audio && audioFormats[format] != "" && d.audioURL:
		opening = `{"type":"audio_url","audio_url":{"url":"data:audio/` + audioFormats[format] + ";base64,"
	case p.Kind == chat.Audio && audioFormats[format] != "":
		opening, closing = `{"type":"input_audio","input_audio":{"data":"`, `,"format":"`+audioFormats[format]+`"`
	case p.Kind == chat.Video && d.inputVideo:
		opening = `{"type":"input_video","input_video":{"data":"`
	case p.Kind == chat.Video:
		opening = `{"type":"video_url","video_url":{"url":"data:video/mp4;base64,`
	default:
		return nil, fmt.Errorf("a part of kind %s has data of type %s", p.Kind, format)
	}
	buf = base64.StdEncoding.AppendEncode(append(buf, opening...), p.Data)
	return append(buf, `"`+closing+`}}`...), nil
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return quoted
}
