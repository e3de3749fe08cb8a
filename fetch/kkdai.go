package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kkdai/youtube/v2"

	"github.com/benchcut/benchcut/internal/youtube/loglevel"
)

func init() { loglevel.Restore() }

const (
	homePage = "https://www.youtube.com"
	maxPage  = 16 << 20
)

// kkdaiResolver looks videos up with kkdai/youtube.
type kkdaiResolver struct {
	client *Client

	mu   sync.Mutex
	home []byte // kkdai reads a visitor id from it
}

func (*kkdaiResolver) String() string { return string(Kkdai) }

func (r *kkdaiResolver) lookUp(ctx context.Context, id string) (*listing, error) {
	c := r.client
	// Before the pace, so that without a network no video waits for its turn to fail.
	home, err := r.homePage(ctx)
	if err == nil {
		err = c.takeTurn(ctx)
	}
	if err != nil {
		return nil, err
	}
	// A client of its own each time, since kkdai's is not safe to share.
	session := &kkdaiSession{ctx: ctx, client: c, home: home}
	kkdai := &youtube.Client{HTTPClient: &http.Client{Transport: session}}
	// Given a bare id, kkdai misreads one that has "youtu" in it.
	video, err := kkdai.GetVideoContext(ctx, watchPage(id))
	if err != nil {
		noStream := refused("YouTube's answer has no stream that kkdai/youtube can use")
		return nil, cmp.Or[error](ctx.Err(), session.failure, noStream)
	}

	l := &listing{title: video.Title, length: video.Duration, slack: time.Second}
	origin := map[*format]*youtube.Format{}
	for i := range video.Formats {
		if f := fromKkdai(&video.Formats[i], session.playable); f != nil {
			f.header = c.app.Header()
			l.offered, origin[f] = append(l.offered, f), &video.Formats[i]
		}
	}
	if l.formats, err = choose(l.offered, c.limit); err != nil {
		return nil, err
	}
	l.partial = slices.ContainsFunc(video.Formats, func(k youtube.Format) bool {
		return k.URL == "" && k.Cipher == "" && k.Height > l.formats[0].height
	})
	for _, f := range l.formats {
		if origin[f].URL != "" {
			continue
		}
		if f.url, err = kkdai.GetStreamURLContext(ctx, video, origin[f]); err != nil {
			return nil, cmp.Or[error](ctx.Err(), refused("kkdai/youtube cannot decipher the stream's signature"))
		}
	}
	for _, t := range video.CaptionTracks {
		l.addTrack(t.BaseURL, t.LanguageCode, t.Kind == "asr", c.app.Header())
	}
	return l, nil
}

func (r *kkdaiResolver) homePage(ctx context.Context) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.home != nil {
		return r.home, nil
	}
	req, err := newRequest(homePage, r.client.app.Header())
	if err != nil {
		return nil, err
	}
	page, err := r.client.get(ctx, r.client.youtube, homeRequest, req, maxPage)
	if asError(pageError(err)).refusal == ofResolver {
		err = nil // the player may answer without a visitor id
	}
	if err == nil {
		r.home = append([]byte{}, page...)
	}
	return r.home, err
}

// pageError rereads the status of a page of YouTube's. It speaks of the client: a video that is
// gone comes as 200.
func pageError(err error) error {
	if e := asError(err); e.urlExpired || e.Kind == kindFailed && e.Next == checkURL() {
		return refused(strings.Replace(e.Reason, "the server", "YouTube", 1))
	}
	return err
}

// fromKkdai returns nil for a format that is not one file at one URL.
func fromKkdai(k *youtube.Format, answer *playerAnswer) *format {
	f := &format{
		itag: strconv.Itoa(k.ItagNo), width: k.Width, height: k.Height, fps: k.FPS, channels: k.AudioChannels,
		bitrate: cmp.Or(k.AverageBitrate, k.Bitrate), hdr: strings.Contains(k.QualityLabel, "HDR"), track: onlyTrack,
		url: k.URL, size: k.ContentLength,
	}
	if cipher, err := url.ParseQuery(k.Cipher); f.url == "" && err == nil {
		f.url = cipher.Get("url")
	}
	details := answer.details(k)
	inSegments := details.TargetDurationSec > 0 || details.Type == "FORMAT_STREAM_TYPE_OTF"
	if f.url == "" || inSegments || len(details.DRMFamilies) > 0 {
		return nil
	}
	f.altered = details.IsDRC || details.IsVB || strings.Contains(k.QualityLabel, "Premium")
	if ms, err := strconv.ParseUint(k.ApproxDurationMs, 10, 32); err == nil {
		f.length = time.Duration(ms) * time.Millisecond
	}

	kind, parameters, _ := mime.ParseMediaType(k.MimeType) // an unreadable type has no tracks
	codecs := strings.Split(parameters["codecs"], ",")
	switch {
	case strings.HasPrefix(kind, "audio/"):
		f.audioCodec = codecFamily(codecs[0])
	case strings.HasPrefix(kind, "video/"):
		if f.videoCodec = codecFamily(codecs[0]); len(codecs) > 1 || k.AudioChannels > 0 {
			f.audioCodec = codecFamily(strings.Join(codecs[1:], ""))
		}
	}
	if track := k.AudioTrack; track != nil {
		switch name := strings.ToLower(track.DisplayName); {
		case strings.Contains(name, "descriptive") || details.AudioTrack.IsAutoDubbed:
			f.track = dubbed
		case strings.Contains(name, "original"):
			f.track = original
		case track.AudioIsDefault:
			f.track = shownByDefault
		default:
			f.track = unmarked
		}
	}
	f.mark(f.param("xtags"))
	return f
}

// A kkdaiSession carries the requests of one look-up. It retries them and keeps the raw answers,
// which say more than kkdai's errors.
type kkdaiSession struct {
	ctx    context.Context // kkdai makes some requests without its own
	client *Client
	home   []byte

	playable *playerAnswer
	failure  error
}

// unneededPage stands for the watch page, which kkdai asks for after a good answer only to learn
// the date of publication. Fetching it would double the requests that count against the limit.
const unneededPage = `var ytInitialPlayerResponse = ` +
	`{"playabilityStatus":{"status":"OK"},"streamingData":{"formats":[{}]}};`

func (s *kkdaiSession) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	var body []byte
	var err error
	switch path := req.URL.Path; {
	case path == "" || path == "/":
		body = s.home
	case path == "/watch" && s.playable != nil:
		body = []byte(unneededPage)
	case s.failure != nil:
		// kkdai would go on to its embedded player or to the watch page's streams, and YouTube
		// refuses both.
		err = s.failure
	case strings.HasSuffix(path, "/player"):
		body, err = s.askPlayer(req)
		s.failure = err
	default:
		body, err = s.client.get(s.ctx, s.client.youtube, lookUpRequest, req, maxPage)
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: req}, nil
}

func (s *kkdaiSession) askPlayer(req *http.Request) (body []byte, err error) {
	if req, err = s.client.app.Rewrite(req); err != nil {
		return nil, refused("kkdai/youtube makes a request that benchcut does not know")
	}
	body, s.playable, err = s.client.askAbout(s.ctx, req)
	return body, err
}
