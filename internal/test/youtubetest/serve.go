package youtubetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

const home = "<html><script>\nytcfg.set({\"INNERTUBE_CONTEXT\":{\"client\":{\"visitorData\":\"visitor\"}}});\n</script></html>"

type reply struct {
	status int
	body   []byte
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request := identify(r)
	s.mu.Lock()
	for _, earlier := range s.requests {
		if earlier.Kind == request.Kind {
			request.Nth++
		}
	}
	request.At = time.Now()
	var fault Fault
	if s.misbehave != nil {
		fault = s.misbehave(*request)
	}
	answer := s.answer(w.Header(), r, request, fault)
	switch {
	case fault.Status != 0:
		clear(w.Header())
		answer = reply{status: fault.Status}
	case fault.Empty:
		answer = reply{status: http.StatusOK}
	}
	sent := answer.body
	if fault.Cut || fault.Stall {
		sent = sent[:len(sent)/2]
	}
	request.Sent = int64(len(sent))
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	if fault.RetryAfter != "" {
		w.Header().Set("Retry-After", fault.RetryAfter)
	}
	if !fault.Chunked {
		w.Header().Set("Content-Length", strconv.Itoa(len(answer.body)))
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(sent) // the client may have hung up
	_ = http.NewResponseController(w).Flush()
	if fault.Stall {
		<-r.Context().Done()
	}
	if fault.Cut || fault.Stall {
		panic(http.ErrAbortHandler)
	}
}

func identify(r *http.Request) *Request {
	query := r.URL.Query()
	request := &Request{Kind: ForOther, ID: query.Get("id"), Client: query.Get("c"), Header: r.Header.Clone()}
	request.App = query.Get("app")
	request.Itag, _ = strconv.Atoi(query.Get("itag"))
	body, _ := io.ReadAll(r.Body) // a server notices a hang-up only after this
	// kkdai is known by the consent cookie that it always sends.
	asker := YtDLP
	if strings.Contains(r.Header.Get("Cookie"), "CONSENT=YES+cb.2021") {
		asker = Kkdai
	}
	switch {
	case r.Host == fileHost || r.Host == "raw.githubusercontent.com":
		request.Kind, request.ID = ForFile, path.Base(r.URL.Path)
	case r.URL.Path == "/":
		request.Kind = ForHome
	case r.URL.Path == "/youtubei/v1/player":
		var asked struct {
			VideoID string
			Context struct{ Client struct{ ClientName string } }
		}
		_ = json.Unmarshal(body, &asked) // no id is an unknown video
		request.Kind, request.ID, request.Client = ForPlayer, asked.VideoID, asker
		request.App = asked.Context.Client.ClientName
	case r.URL.Path == "/watch":
		request.Kind, request.ID, request.Client = ForWatch, query.Get("v"), asker
	case r.URL.Path == "/videoplayback":
		request.Kind = ForStream
	case r.URL.Path == "/api/timedtext":
		request.Kind = ForCaptions
	}
	var last int64
	bounds := cmp.Or(query.Get("range"), strings.TrimPrefix(r.Header.Get("Range"), "bytes="))
	if n, _ := fmt.Sscanf(bounds, "%d-%d", &request.Offset, &last); n == 2 {
		request.Size = last + 1 - request.Offset
	}
	return request
}

func (s *Server) answer(header http.Header, r *http.Request, request *Request, fault Fault) reply {
	query := r.URL.Query()
	video, known := s.videos[request.ID]
	if fault.Answer != nil {
		video = *fault.Answer
	} else if !known {
		video = Unknown
	}
	index, _ := strconv.Atoi(query.Get("stream"))
	switch request.Kind {
	case ForOther:
		if r.URL.Path == "/youtubei/v1/next" { // yt-dlp needs it, for what is shown around the player
			return reply{http.StatusOK, []byte(`{"contents":{"twoColumnWatchNextResults":{}}}`)}
		}
		if strings.HasPrefix(r.URL.Path, "/embed/") { // and this, to try a video with an age limit
			return reply{http.StatusOK, []byte(home)}
		}
	case ForHome:
		return reply{http.StatusOK, []byte(home)}
	case ForPlayer:
		return reply{http.StatusOK, playerResponse(request, video, s.epoch)}
	case ForWatch:
		return reply{http.StatusOK, fmt.Appendf(nil, "<html><script>var ytInitialPlayerResponse = %s;</script>\n"+
			"<script>var ytInitialData = {\"contents\":{}};</script></html>", playerResponse(request, video, s.epoch))}
	case ForCaptions:
		if index < len(video.Captions) && video.Captions[index].NeedsToken {
			return reply{status: http.StatusOK}
		}
		if index < len(video.Captions) {
			return reply{http.StatusOK, []byte(video.Captions[index].Body)}
		}
	case ForFile:
		if data, ok := s.files[request.ID]; ok {
			header.Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE(data)))
			fault.IgnoreQuery = true
			return part(header, r, request, data, fault)
		}
	case ForStream:
		if query.Get("sig") != Secret || query.Get("epoch") != strconv.Itoa(s.epoch) || index >= len(video.Streams) {
			return reply{status: http.StatusForbidden}
		}
		data := video.Streams[index].Data
		reached := float64(request.Offset+cmp.Or(request.Size, int64(len(data)))) / float64(len(data))
		if request.App == RefusedApp && min(reached, 1)*video.Length.Seconds() > 60 {
			return reply{status: http.StatusForbidden}
		}
		return part(header, r, request, data, fault)
	}
	return reply{status: http.StatusNotFound}
}

// part answers a range in the query with 200, as YouTube does, and one in the header with 206.
func part(header http.Header, r *http.Request, request *Request, data []byte, fault Fault) reply {
	size := int64(len(data))
	byQuery := r.URL.Query().Has("range") && !fault.IgnoreQuery
	if !byQuery && (r.Header.Get("Range") == "" || fault.IgnoreHeader) {
		return reply{http.StatusOK, data}
	}
	if request.Offset >= size {
		return reply{status: http.StatusRequestedRangeNotSatisfiable}
	}
	end := min(request.Offset+cmp.Or(request.Size, size), size)
	if byQuery {
		return reply{http.StatusOK, data[request.Offset:end]}
	}
	header.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", request.Offset, end-1, size))
	return reply{http.StatusPartialContent, data[request.Offset:end]}
}
