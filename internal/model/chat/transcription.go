package chat

import (
	"context"
)

// A Transcription is the speech that a model recognized.
type Transcription struct {
	Text     string
	Segments []Segment // none from a server that gives no times
}

// A Segment is a stretch of speech, with times in seconds and the model's confidence if it gives that.
type Segment struct {
	Start, End float64
	Text       string
	NoSpeech   float64 // the probability that it is not speech
	LogProb    float64 // the mean log probability of its tokens
}

// Transcribe sends a WAV file to a speech model. language is a code such as "en", or empty to let the
// model detect it. A failure of the call is an *Error.
func (c *Client) Transcribe(ctx context.Context, model, language string, wav []byte) (Transcription, error) {
	transcriber, ok := c.currentProvider().(Transcriber)
	if !ok {
		return Transcription{}, &Error{
			Cause: UnsupportedPart, Message: c.endpoint.service.Name + "'s API has no speech recognition",
		}
	}
	send := func(ctx context.Context, call Call) ([]byte, error) { return c.post(ctx, call, nil) }
	var result Transcription
	err := c.retry(ctx, model, func() (err error) {
		result, err = transcriber.Transcribe(ctx, send, model, language, wav)
		return err
	}, new(Usage))
	return result, err
}
