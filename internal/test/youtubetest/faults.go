package youtubetest

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"time"
)

// Kind is what a request asks for.
type Kind string

// The kinds.
const (
	ForHome     Kind = "home"
	ForPlayer   Kind = "player"
	ForWatch    Kind = "watch"
	ForStream   Kind = "stream"
	ForCaptions Kind = "captions"
	ForFile     Kind = "file"
	ForOther    Kind = "other"
)

// The clients that the stand-in tells apart.
const (
	Kkdai = "kkdai"
	YtDLP = "yt-dlp"
)

// RefusedApp is kkdai's own client. YouTube describes videos to it, and then answers 403 to all but
// the first minute of their streams.
const RefusedApp = "ANDROID_VR"

// A Request is one that the stand-in got.
type Request struct {
	Kind   Kind
	ID     string // of the video, or the name of the file
	Client string // who asks the player, or who was given the URL
	App    string // the name that the player was given, such as VISIONOS; of a stream, that of its URL
	Itag   int
	Header http.Header
	At     time.Time
	Nth    int // among those of its kind, from 0

	Offset, Size int64 // the range asked for; a Size of 0 means none
	Sent         int64 // bytes of the body
}

// A Fault is a way to misbehave. The zero value is none.
type Fault struct {
	Status     int // answer with this status and nothing else
	RetryAfter string
	Answer     *Video // describe this in place of the video

	Cut   bool // hang up half-way through the body
	Stall bool // fall silent there
	Empty bool // answer 200 with no body

	IgnoreQuery, IgnoreHeader bool // the two ways to ask for a range
	Chunked                   bool // do not state the body's length
}

// Misbehave has decide called for each later request, one at a time. It must not call the server.
// nil ends it.
func (s *Server) Misbehave(decide func(Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.misbehave = decide
}

// Randomly gives a share of all requests one of faults. The seed and a request's place among those
// for the same thing decide, so the order in which workers arrive does not.
func Randomly(seed uint64, share float64, faults ...Fault) func(Request) Fault {
	dice := map[string]*rand.Rand{}
	return func(r Request) Fault {
		key := fmt.Sprintln(r.Kind, r.ID, r.Itag)
		if dice[key] == nil {
			name := fnv.New64a()
			name.Write([]byte(string(r.Kind) + r.ID))
			dice[key] = rand.New(rand.NewPCG(seed, name.Sum64()+uint64(r.Itag)))
		}
		if dice[key].Float64() >= share {
			return Fault{}
		}
		return faults[dice[key].IntN(len(faults))]
	}
}

// Requests lists those of one kind so far.
func (s *Server) Requests(kind Kind) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var requests []Request
	for _, r := range s.requests {
		if r.Kind == kind {
			requests = append(requests, *r)
		}
	}
	return requests
}

// Sent is how many bytes of streams and files have been sent so far.
func (s *Server) Sent() (bytes int64) {
	for _, r := range append(s.Requests(ForStream), s.Requests(ForFile)...) {
		bytes += r.Sent
	}
	return bytes
}
