// Package scrub keeps secrets out of messages and files.
package scrub

import (
	"net/url"
	"regexp"
	"strings"
)

// Key hides an API key in text, as where a server repeats it. A key as short as EMPTY is no
// secret, and may be a word of a reply.
func Key(text, key string) string {
	if len(key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, key, "[key]")
}

// URL leaves out an address's query and password. The address need not be valid.
func URL(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
	}
	shown, _, _ := strings.Cut(address, "?")
	return shown[strings.LastIndex(shown, "@")+1:]
}

var anyURL = regexp.MustCompile(`(?:https?://|/[\w/.-]*\?)\S+`)

// URLs hides every address in another program's message, since even its path may be signed.
func URLs(text string) string { return anyURL.ReplaceAllString(text, "<URL>") }
