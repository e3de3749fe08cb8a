package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

type captionTrack struct {
	url       string
	header    http.Header
	language  string
	automatic bool
}

// addTrack keeps the English tracks, uploaded ones first. A machine's translation is not what was said.
func (l *listing) addTrack(address, language string, automatic bool, header http.Header) {
	u, err := url.Parse(address)
	if err != nil || language != "en" && !strings.HasPrefix(language, "en-") || u.Query().Has("tlang") {
		return
	}
	if strings.HasSuffix(u.Path, "/timedtext") {
		query := u.Query()
		query.Set("fmt", "json3") // it has each word once, with its time
		query.Del("xosf")
		u.RawQuery = query.Encode()
		language = cmp.Or(query.Get("lang"), language) // yt-dlp adds a track's name to its own code
	}
	home, _ := url.Parse(homePage)
	track := captionTrack{home.ResolveReference(u).String(), header, printable(language), automatic}
	if slices.ContainsFunc(l.tracks, func(t captionTrack) bool { return t.url == track.url }) {
		return
	}
	l.tracks = append(l.tracks, track)
	name := func(t captionTrack) string { return (&format{url: t.url}).param("name") }
	slices.SortStableFunc(l.tracks, func(a, b captionTrack) int {
		byName := cmp.Or(strings.Compare(a.language, b.language), strings.Compare(name(a), name(b)))
		return cmp.Or(rankLast(a.automatic)-rankLast(b.automatic), byName)
	})
}

const (
	needsToken    = "YouTube gives the captions only for a PO token, which yt-dlp gets from a plugin"
	emptyCaptions = "YouTube sent an empty reply for the captions, which is how it refuses them without a PO token"
)

// Captions hold the transcript of a whole upload. Without one, NoTranscript says why, and
// TranscriptMayCome whether another run may get it.
type Captions struct {
	Transcript        *transcript.Transcript
	NoTranscript      string
	TranscriptMayCome bool
}

// captions asks once for an upload's captions. They are kept on disk, not in memory, for its other
// clips; the next run asks again, since their owner can edit them.
func (c *Client) captions(ctx context.Context, u *upload, entry *cache.Entry, l *listing) Captions {
	const key = "captions"
	if known := u.captions; known != nil {
		if known.Transcript == nil {
			return *known
		}
		if t, err := transcript.Read(entry.Path(key + known.Transcript.Track())); err == nil {
			t.Name, t.Automatic = known.Transcript.Name, known.Transcript.Automatic
			return Captions{Transcript: t}
		}
	}
	result, data := c.fetchCaptions(ctx, u, l)
	if ctx.Err() != nil {
		return result
	}
	u.captions = new(result)
	if t := result.Transcript; t != nil {
		u.captions.Transcript = &transcript.Transcript{Name: t.Name, Automatic: t.Automatic}
		// If this fails, the next clip downloads them again.
		_ = entry.Make(key+t.Track(), func(temp string) error { return os.WriteFile(temp, data, 0o666) })
	}
	return result
}

// fetchCaptions returns the first track that has words. A transient failure ends the search, so
// that chance never decides which track a build holds.
func (c *Client) fetchCaptions(ctx context.Context, u *upload, l *listing) (Captions, []byte) {
	if u.ref.URL != "" {
		return Captions{NoTranscript: "a video's URL comes without captions"}, nil
	}
	if l.needsToken {
		return Captions{NoTranscript: needsToken, TranscriptMayCome: true}, nil
	}
	if len(l.tracks) == 0 && l.throttled {
		const why = "YouTube was limiting requests, and listed no captions"
		return Captions{NoTranscript: why, TranscriptMayCome: true}, nil
	}
	if len(l.tracks) == 0 {
		return Captions{NoTranscript: "YouTube lists no English captions for it"}, nil
	}
	var result Captions
	for _, track := range l.tracks {
		req, err := newRequest(track.url, track.header)
		var data []byte
		if err == nil {
			data, err = c.get(ctx, u.site, captionRequest, req, transcript.MaxSize)
		}
		if err != nil {
			e := asError(err)
			result = Captions{NoTranscript: "the captions could not be downloaded: " + e.Reason, TranscriptMayCome: true}
			if e.Kind == kindGone {
				continue
			}
			break
		}
		if len(data) == 0 {
			return Captions{NoTranscript: emptyCaptions, TranscriptMayCome: true}, nil
		}
		t, err := transcript.Parse(data)
		if err == nil {
			t.Name, t.Automatic = track.language, track.automatic
			return Captions{Transcript: t}, data
		}
		result = Captions{NoTranscript: err.Error()}
	}
	return result, nil
}
