package fetch

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/kkdai/youtube/v2"
)

// A playerAnswer is what kkdai drops from YouTube's player response.
type playerAnswer struct {
	PlayabilityStatus struct {
		Status, Reason string
		Messages       []string
		ErrorScreen    struct {
			PlayerErrorMessageRenderer struct{ Reason, Subreason richText }
			PlayerCaptchaViewModel     *struct{}
			PlayerInterstitialRenderer struct {
				Content struct {
					InterstitialViewModel struct{ Title, Description struct{ Content string } }
				}
			}
		}
	}
	StreamingData struct{ Formats, AdaptiveFormats []formatDetails }
	VideoDetails  struct{ IsLive bool }
}

type formatDetails struct {
	URL, SignatureCipher string
	Type                 string
	IsDRC, IsVB          bool
	TargetDurationSec    float64
	DRMFamilies          []string
	AudioTrack           struct{ IsAutoDubbed bool }
}

type richText struct {
	SimpleText string
	Runs       []struct{ Text string }
}

func (t richText) String() string {
	text := t.SimpleText
	for _, run := range t.Runs {
		text += run.Text
	}
	return text
}

var answerInPage = regexp.MustCompile(`var ytInitialPlayerResponse\s*=\s*`)

// readPlayerAnswer reads the player's JSON, or a watch page that holds it.
func readPlayerAnswer(body []byte) *playerAnswer {
	if at := answerInPage.FindIndex(body); at != nil && !json.Valid(body) {
		body = body[at[1]:]
	}
	var answer playerAnswer
	// A field that has changed its type leaves the rest readable; with none, there is no status.
	_ = json.NewDecoder(bytes.NewReader(body)).Decode(&answer)
	return &answer
}

// askAbout sends a request for the player's answer or the watch page, and waits out throttling.
// The error is nil only for a video that can be downloaded.
func (c *Client) askAbout(ctx context.Context, req *http.Request) (body []byte, answer *playerAnswer, err error) {
	err = c.retry(ctx, c.youtube, lookUpRequest, func() (err error) {
		if body, err = c.read(ctx, req, maxPage); err != nil {
			return pageError(err)
		}
		if len(body) == 0 {
			return unreliable()
		}
		answer = readPlayerAnswer(body)
		return answer.verdict()
	})
	if err != nil {
		return nil, nil, err
	}
	return body, answer, nil
}

// confirmGone asks the watch page about a video that a resolver was told is gone. YouTube says the
// same to a client that it does not like.
func (c *Client) confirmGone(ctx context.Context, id string, claim *Error) error {
	req, err := newRequest(watchPage(id)+"&hl=en", c.app.Header())
	if err != nil {
		return err
	}
	req.Header.Set("Cookie", "SOCS=CAI") // or a visitor from the EU gets the page that asks for consent
	_, _, err = c.askAbout(ctx, req)
	page, but := asError(err), "but the video's page plays it"
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case page.Kind == kindGone:
		page.Reason = strings.Replace(page.Reason, youTubeSays, "YouTube's page says: ", 1)
		return page
	case page.quoted || page.Kind == kindThrottled:
		return page
	case err != nil:
		but = "but the video's page does not confirm it"
	}
	return &Error{Kind: kindBlocked, Reason: claim.Reason + ", " + but, Next: otherNetwork(), refusal: ofThisVideo}
}

// verdict is nil for a video that can be downloaded.
func (a *playerAnswer) verdict() error {
	p := a.PlayabilityStatus
	switch {
	case p.Status == "":
		return refused("YouTube's answer is not one that benchcut can read")
	case p.Status == "OK" && a.VideoDetails.IsLive:
		return stillLive()
	case p.Status == "OK":
		return nil
	}
	screen := p.ErrorScreen.PlayerErrorMessageRenderer
	notice := p.ErrorScreen.PlayerInterstitialRenderer.Content.InterstitialViewModel
	texts := []string{p.Reason, screen.Reason.String(), screen.Subreason.String()}
	texts = append(texts, notice.Title.Content, notice.Description.Content)
	texts = append(texts, p.Messages...)
	if p.ErrorScreen.PlayerCaptchaViewModel != nil {
		texts = append(texts, "A captcha is required")
	}
	var sentences []string
	for _, text := range texts {
		if text = strings.TrimRight(text, ". "); text != "" && !slices.Contains(sentences, text) {
			sentences = append(sentences, text)
		}
	}
	return unplayable(p.Status, strings.Join(sentences, ". "))
}

func stillLive() *Error {
	return &Error{Kind: kindBlocked, Reason: "it is a live stream that has not ended", Next: "run again once it has"}
}

func (a *playerAnswer) details(f *youtube.Format) formatDetails {
	if a == nil {
		return formatDetails{}
	}
	for _, d := range slices.Concat(a.StreamingData.Formats, a.StreamingData.AdaptiveFormats) {
		if d.URL == f.URL && d.SignatureCipher == f.Cipher {
			return d
		}
	}
	return formatDetails{}
}
