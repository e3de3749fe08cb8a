// Package innertube describes the app as which benchcut asks InnerTube, YouTube's player API.
// YouTube refuses one app after another, so the description is data that a user can replace.
package innertube

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/internal/format/records"
)

//go:embed client.json
var builtIn []byte

// Variable names a file that replaces the built-in description.
const Variable = "BENCHCUT_YOUTUBE_CLIENT"

// A Client is one of YouTube's apps.
type Client struct {
	Name      string `json:"clientName"`
	Version   string `json:"clientVersion"`
	UserAgent string `json:"userAgent"`

	number int
	fields map[string]json.RawMessage // all of them: each app has some of its own
}

func (c *Client) String() string { return c.Name + " " + c.Version }

// Load reads the description at path or, if that is empty, the one that Variable names, or else
// the built-in one.
func Load(path string) (*Client, error) {
	if path = cmp.Or(path, os.Getenv(Variable)); path == "" {
		return parse(builtIn)
	}
	file, err := records.Named(path).JSON()
	if err != nil {
		return nil, fmt.Errorf("the YouTube client: %w", err)
	}
	client, err := parse(file.Data)
	if err != nil {
		return nil, fmt.Errorf("%s does not describe a YouTube client: %w", path, err)
	}
	return client, nil
}

var errForm = errors.New(`it needs the form {"number": 101, "client": ` +
	`{"clientName": "…", "clientVersion": "…", "userAgent": "…"}}`)

func parse(data []byte) (*Client, error) {
	var file struct {
		Number int
		Client json.RawMessage
	}
	if json.Unmarshal(data, &file) != nil || file.Number <= 0 {
		return nil, errForm
	}
	c := &Client{number: file.Number, fields: map[string]json.RawMessage{
		// Refusals are told apart by their English words.
		"hl": []byte(`"en"`), "timeZone": []byte(`"UTC"`), "utcOffsetMinutes": []byte("0"),
	}}
	if json.Unmarshal(file.Client, c) != nil || json.Unmarshal(file.Client, &c.fields) != nil {
		return nil, errForm
	}
	for _, value := range []string{c.Name, c.Version, c.UserAgent} {
		if value == "" || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, errForm
		}
	}
	return c, nil
}

// Header is what every request of this app carries.
func (c *Client) Header() http.Header {
	return http.Header{"User-Agent": {c.UserAgent}, "Origin": {"https://www.youtube.com"}}
}

// Rewrite returns a request to the player as this app would make it.
func (c *Client) Rewrite(original *http.Request) (*http.Request, error) {
	var body struct {
		VideoID string `json:"videoId"`
		Context struct {
			Client map[string]json.RawMessage `json:"client"`
		} `json:"context"`
		PlaybackContext json.RawMessage `json:"playbackContext,omitempty"`
		ContentCheckOK  bool            `json:"contentCheckOk"`
		RacyCheckOK     bool            `json:"racyCheckOk"`
	}
	if err := json.NewDecoder(original.Body).Decode(&body); err != nil {
		return nil, err
	}
	body.Context.Client = c.fields
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	address := *original.URL
	address.RawQuery = "prettyPrint=false"
	req, err := http.NewRequest(http.MethodPost, address.String(), bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	req.Header = original.Header.Clone()
	maps.Copy(req.Header, c.Header())
	req.Header.Set("X-Youtube-Client-Name", strconv.Itoa(c.number))
	req.Header.Set("X-Youtube-Client-Version", c.Version)
	return req, nil
}
