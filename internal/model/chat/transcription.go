package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"mime/multipart"
	"net/textproto"
)

// A Transcription is what a model heard.
type Transcription struct {
	Text     string
	Segments []Segment // none from a server that gives no times
}

// A Segment is a stretch of speech, with times in seconds and the model's confidence if it gives that.
type Segment struct {
	Start, End float64
	Text       string
	NoSpeech   float64 `json:"no_speech_prob"`
	LogProb    float64 `json:"avg_logprob"`
}

var namesFormat = anyOf(`verbose_json`, `response_format`)

// Transcribe sends a WAV file to the endpoint's /audio/transcriptions. language is a code such as
// "en", or empty to let the model tell. A failure of the call is an *Error.
func (c *Client) Transcribe(ctx context.Context, model, language string, wav []byte) (Transcription, error) {
	var heard Transcription
	send := func(format string) error {
		contentType, form := transcriptionForm(wav, [][2]string{
			{"model", model}, {"language", language}, {"response_format", format},
		})
		body, err := c.post(ctx, "audio/transcriptions", contentType, form)
		if err == nil {
			heard, err = decodeTranscription(body)
		}
		return err
	}
	err := c.retry(ctx, model, func() error {
		if !c.noSegments.Load() {
			err := send("verbose_json")
			failure, ok := errors.AsType[*Error](err)
			if !ok || !namesFormat.MatchString(failure.body) {
				return err
			}
			c.noSegments.Store(true)
		}
		return send("json")
	}, new(Usage))
	return heard, err
}

func transcriptionForm(wav []byte, fields [][2]string) (contentType string, body []byte) {
	var buf bytes.Buffer // which takes every write
	form := multipart.NewWriter(&buf)
	for _, field := range fields {
		if field[1] != "" {
			_ = form.WriteField(field[0], field[1])
		}
	}
	file, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", "sound.wav")}, "Content-Type": {"audio/wav"},
	})
	_, _ = file.Write(wav)
	_ = form.Close()
	return form.FormDataContentType(), buf.Bytes()
}

// decodeTranscription takes no body without a text for silence, which would be stored for good.
func decodeTranscription(body []byte) (Transcription, error) {
	var wire struct {
		Text     *string
		Segments []Segment
		Error    json.RawMessage
	}
	switch err := json.Unmarshal(body, &wire); {
	case err == nil && isSet(wire.Error):
		return Transcription{}, statusError(statusInside(body), body)
	case err != nil || wire.Text == nil && len(wire.Segments) == 0:
		return Transcription{}, &Error{Cause: Outage, message: "the response is no transcription: " + gist(body)}
	case wire.Text == nil:
		wire.Text = new("")
	}
	return Transcription{*wire.Text, wire.Segments}, nil
}
