package openai

import (
	"context"
	"encoding/json"
	"errors"
	"mime/multipart"
	"net/http"
	"net/textproto"

	"github.com/benchcut/benchcut/internal/model/chat"
)

var namesFormat = anyOf(`verbose_json`, `response_format`)

func (p provider) Transcribe(
	ctx context.Context, send chat.Send, model, language string, wav []byte,
) (chat.Transcription, error) {
	ask := func(format string) (chat.Transcription, error) {
		body, err := send(ctx, transcriptionCall(wav, model, language, format))
		if err != nil {
			return chat.Transcription{}, err
		}
		return p.decodeTranscription(body)
	}
	if !p.noSegments.Load() {
		result, err := ask("verbose_json")
		if failure, ok := errors.AsType[*chat.Error](err); !ok || !namesFormat.MatchString(failure.Body) {
			return result, err
		}
		p.noSegments.Store(true)
	}
	return ask("json")
}

func transcriptionCall(wav []byte, model, language, format string) chat.Call {
	body := new(chat.Body) // writes to it cannot fail
	form := multipart.NewWriter(body)
	for _, field := range [][2]string{{"model", model}, {"language", language}, {"response_format", format}} {
		if field[1] != "" {
			_ = form.WriteField(field[0], field[1])
		}
	}
	_, _ = form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", "sound.wav")}, "Content-Type": {"audio/wav"},
	})
	body.Add(chat.Part{Kind: chat.Audio, Data: wav})
	_ = form.Close()
	header := http.Header{"Content-Type": {form.FormDataContentType()}}
	return chat.Call{Path: "/audio/transcriptions", Header: header, Body: body}
}

// decodeTranscription rejects a body that has no text. Taken for silence, it would be stored permanently.
func (p provider) decodeTranscription(body []byte) (chat.Transcription, error) {
	var wire struct {
		Text     *string
		Segments []struct {
			Start, End float64
			Text       string
			NoSpeech   float64 `json:"no_speech_prob"`
			LogProb    float64 `json:"avg_logprob"`
		}
		Error json.RawMessage
	}
	switch err := json.Unmarshal(body, &wire); {
	case err == nil && isSet(wire.Error):
		return chat.Transcription{}, p.Classify(statusInside(body), body)
	case err != nil || wire.Text == nil && len(wire.Segments) == 0:
		return chat.Transcription{}, &chat.Error{
			Cause: chat.Outage, Message: "the response is not a transcription: " + summarize(body),
		}
	}
	var result chat.Transcription
	if wire.Text != nil {
		result.Text = *wire.Text
	}
	for _, segment := range wire.Segments {
		result.Segments = append(result.Segments, chat.Segment(segment))
	}
	return result, nil
}
