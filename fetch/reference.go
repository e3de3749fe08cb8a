package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
)

// A Reference names a video. Exactly one of YouTubeID and URL is set.
type Reference struct {
	YouTubeID string
	URL       string        // of a video file
	Start     time.Duration // the t= of a YouTube link; Fetch does not use it
}

// String names the video for a message. It leaves out a URL's password and query, which may be secret.
func (r Reference) String() string {
	if r.URL == "" {
		return r.YouTubeID
	}
	return scrub.URL(r.URL)
}

var linkTime = regexp.MustCompile(`^(?:\d{1,4}h)?(?:\d{1,5}m)?(?:\d{1,7}(?:\.\d+)?s?)?$`)

// ParseReference reads a YouTube id, a link to a YouTube video in any of its forms, or the http or
// https URL of a video file.
func ParseReference(text string) (Reference, error) {
	text = strings.TrimSpace(text)
	if youtubeid.Valid(text) {
		return Reference{YouTubeID: text}, nil
	}
	shown := scrub.URL(text)
	id, onYouTube := youtubeid.FromURL(text)
	if onYouTube && !youtubeid.Valid(id) {
		return Reference{}, fmt.Errorf("the link with %.80q names no single video; "+
			"one that does has an id of 11 characters, as in https://youtu.be/ID", shown)
	}
	if onYouTube && !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return Reference{}, fmt.Errorf("%.80q is not a YouTube id (11 letters, digits, - or _) "+
			"or an http or https URL", shown)
	case onYouTube:
		return timedLink(id, u)
	}
	return Reference{URL: text}, nil
}

// timedLink reads the time at which a link to YouTube starts, if it has one.
func timedLink(id string, u *url.URL) (Reference, error) {
	query := u.Query()
	if _, tail, found := strings.Cut(u.Path, "&"); found { // youtu.be/ID&t=90, which YouTube accepts
		query, _ = url.ParseQuery(tail)
	}
	ref := Reference{YouTubeID: id}
	fragment, _ := url.ParseQuery(u.Fragment) // what it could read is enough
	for _, at := range []string{query.Get("t"), query.Get("start"), fragment.Get("t")} {
		if at == "" {
			continue
		}
		if !linkTime.MatchString(at) {
			return Reference{}, fmt.Errorf("the link to %s has the time %.20q; write it as 90, 90s or 1m30s", id, at)
		}
		if !strings.ContainsAny(at[len(at)-1:], "hms") {
			at += "s"
		}
		ref.Start, _ = time.ParseDuration(at) // linkTime is a subset of its syntax
		break
	}
	return ref, nil
}

// checked is r with a link to YouTube turned into its id. References come from strangers' files.
func (r Reference) checked() (Reference, error) {
	ref, err := ParseReference(cmp.Or(r.YouTubeID, r.URL))
	if err != nil {
		return ref, &Error{Kind: kindFailed, Reason: err.Error(), Next: "correct the reference"}
	}
	ref.Start = 0
	return ref, nil
}
