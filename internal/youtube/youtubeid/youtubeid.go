// Package youtubeid knows what a YouTube id looks like, alone and in a URL. It is apart from
// fetch because reading and validating a release need no network.
package youtubeid

import (
	"net/url"
	"slices"
	"strings"
)

// Length is that of every id.
const Length = 11

// Valid reports whether id has the shape of one.
func Valid(id string) bool {
	return len(id) == Length && !strings.ContainsFunc(id, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// beforeID are the parts of a path that an id follows.
var beforeID = []string{"embed", "shorts", "live", "v", "e", "watch"}

// FromURL reports whether text is a URL on YouTube, with or without its scheme, and gives what
// stands where its id should. That may be empty, as in a channel's URL, or malformed.
func FromURL(text string) (id string, onYouTube bool) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", false
	}
	first, rest, _ := strings.Cut(strings.Trim(u.Path, "/"), "/")
	host := "." + strings.ToLower(u.Hostname())
	switch {
	case strings.HasSuffix(host, ".youtu.be"):
		id, _, _ = strings.Cut(first, "&")
		return id, true
	case !strings.HasSuffix(host, ".youtube.com") && !strings.HasSuffix(host, ".youtube-nocookie.com"):
		return "", false
	case slices.Contains(beforeID, first) && rest != "" && rest != "videoseries":
		return rest, true
	}
	return u.Query().Get("v"), true
}
