package eval

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/benchcut/benchcut/internal/model/request"
)

const (
	openAIHost = "api.openai.com"
	openAIURL  = "https://" + openAIHost + "/v1"
	openAIKey  = "OPENAI_API_KEY"
)

// An Endpoint is where requests go, and with which key.
type Endpoint struct {
	URL     *url.URL
	key     string
	keyFrom string // the variable that the key came from
}

// Environment is where an endpoint is looked for.
type Environment struct {
	BaseURL string // as the user gave it, if at all
	KeyName string // a variable that the user named for the key
	// Prefixes are those of <prefix>_BASE_URL and <prefix>_API_KEY, which are read before
	// OpenAI's own. Such a key goes to any host.
	Prefixes []string
	Get      func(name string) string
}

// Endpoint chooses the address and the key. OPENAI_API_KEY goes only to OpenAI, or to the
// OPENAI_BASE_URL that was set along with it.
func (env Environment) Endpoint() (Endpoint, error) {
	base := env.BaseURL
	var keyNames []string
	for _, prefix := range env.Prefixes {
		base = cmp.Or(base, env.Get(prefix+"_BASE_URL"))
		keyNames = append(keyNames, prefix+"_API_KEY")
	}
	paired := base == ""
	address, err := url.Parse(strings.TrimSpace(cmp.Or(base, env.Get("OPENAI_BASE_URL"), openAIURL)))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Endpoint{}, request.Choicef("the base URL is no http or https address; it looks like http://localhost:8000/v1")
	}
	if address.User != nil || address.RawQuery != "" {
		return Endpoint{}, request.Choicef("the base URL has a password or a query, which would show in messages; put the key in %s", keyNames[0])
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/chat/completions")
	if paired || address.Scheme == "https" && address.Hostname() == openAIHost {
		keyNames = append(keyNames, openAIKey)
	}
	if env.KeyName != "" {
		if keyNames = []string{env.KeyName}; env.Get(env.KeyName) == "" {
			return Endpoint{}, request.Choicef("the variable that --api-key-env names is not set; give its name, not the key")
		}
	}
	for _, name := range keyNames {
		if key := strings.TrimSpace(env.Get(name)); key != "" {
			return Endpoint{address, key, name}, nil
		}
	}
	return Endpoint{URL: address, keyFrom: keyNames[0]}, nil
}

// check refuses to start where every request is bound to fail.
func (e Endpoint) check() error {
	if e.key == "" && e.URL.Hostname() == openAIHost {
		return request.Choicef("there is no key for OpenAI: set %s, or name another endpoint with --base-url", openAIKey)
	}
	return nil
}
