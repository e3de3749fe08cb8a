package openai

import (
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
	body, err := p.body(r)
	return chat.Call{Path: chatPath, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, err
}

// Body is the request's body as OpenAI itself takes it, as in a batch's input file.
func Body(r chat.Request) (*chat.Body, error) { return dialect{}.body(r) }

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

// body puts the JSON together by hand because it is nearly all base64, which encoding/json would hold in memory.
func (d dialect) body(r chat.Request) (*chat.Body, error) {
	body := new(chat.Body)
	fmt.Fprintf(body, `{"model":%s,`, quote(r.Model))
	params := d.params(r)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		fmt.Fprintf(body, `%s:%s,`, quote(name), params[name])
	}
	fmt.Fprint(body, `"messages":[`)
	for i, message := range r.Messages {
		if i > 0 {
			fmt.Fprint(body, ",")
		}
		fmt.Fprintf(body, `{"role":%s,"content":`, quote(message.Role))
		if err := d.addContent(body, message); err != nil {
			return nil, err
		}
		fmt.Fprint(body, "}")
	}
	fmt.Fprint(body, "]}")
	return body, nil
}

func (d dialect) addContent(body *chat.Body, m chat.Message) error {
	if m.Role != "user" && len(m.Parts) == 1 && m.Parts[0].Kind == chat.Text {
		fmt.Fprintf(body, "%s", quote(m.Parts[0].Text)) // some servers take no list from these roles
		return nil
	}
	fmt.Fprint(body, "[")
	for i, part := range m.Parts {
		if i > 0 {
			fmt.Fprint(body, ",")
		}
		if err := d.addPart(body, part); err != nil {
			return err
		}
	}
	fmt.Fprint(body, "]")
	return nil
}

var audioFormats = map[string]string{"audio/wave": "wav", "audio/mpeg": "mp3"}

func (d dialect) addPart(body *chat.Body, p chat.Part) error {
	if p.Kind == chat.Text {
		fmt.Fprintf(body, `{"type":"text","text":%s}`, quote(p.Text))
		return nil
	}
	var opening, closing string
	switch format := p.ContentType(); {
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
		return fmt.Errorf("a part of kind %s has data of type %s", p.Kind, format)
	}
	fmt.Fprint(body, opening)
	body.AddBase64(p)
	fmt.Fprintf(body, `"%s}}`, closing)
	return nil
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return quoted
}
