package chat

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
)

const (
	openAIHost = "api.openai.com"
	openAIURL  = "https://" + openAIHost + "/v1"
	openAIKey  = "OPENAI_API_KEY"
)

// The options that choose an endpoint.
const (
	URLOption option.Name = "base-url"
	KeyOption option.Name = "api-key-env"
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
	// Benchmark is a release's kind, if there is one. <KIND>_BASE_URL and <KIND>_API_KEY are read
	// after BENCHCUT_BASE_URL and BENCHCUT_API_KEY, and before OpenAI's own. Such a key goes to any host.
	Benchmark string
	Get       func(name string) string // nil for os.Getenv
}

// Endpoint chooses the address and the key. OPENAI_API_KEY goes only to OpenAI, or to the
// OPENAI_BASE_URL that was set along with it.
func (env Environment) Endpoint() (Endpoint, error) {
	if env.Get == nil {
		env.Get = os.Getenv
	}
	prefixes := []string{"BENCHCUT"}
	if env.Benchmark != "" {
		prefixes = append(prefixes, strings.ToUpper(env.Benchmark))
	}
	base := env.BaseURL
	var keyNames []string
	for _, prefix := range prefixes {
		base = cmp.Or(base, env.Get(prefix+"_BASE_URL"))
		keyNames = append(keyNames, prefix+"_API_KEY")
	}
	paired := base == ""
	address, err := url.Parse(strings.TrimSpace(cmp.Or(base, env.Get("OPENAI_BASE_URL"), openAIURL)))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Endpoint{}, option.Errorf(
			"the base URL is no http or https address; it looks like http://localhost:8000/v1")
	}
	if address.User != nil || address.RawQuery != "" {
		return Endpoint{}, option.Errorf(
			"the base URL has a password or a query, which would show in messages; put the key in %s", keyNames[0])
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/chat/completions")
	if paired || address.Scheme == "https" && address.Hostname() == openAIHost {
		keyNames = append(keyNames, openAIKey)
	}
	if env.KeyName != "" {
		if keyNames = []string{env.KeyName}; env.Get(env.KeyName) == "" {
			return Endpoint{}, option.Errorf("the variable that %s names is not set; give its name, not the key",
				KeyOption)
		}
	}
	for _, name := range keyNames {
		if key := strings.TrimSpace(env.Get(name)); key != "" {
			return Endpoint{address, key, name}, nil
		}
	}
	return Endpoint{URL: address, keyFrom: keyNames[0]}, nil
}

// Check refuses to start where every request is bound to fail.
func (e Endpoint) Check() error {
	if e.key == "" && e.URL.Hostname() == openAIHost {
		return option.Errorf("there is no key for OpenAI: set %s, or name another endpoint with %s",
			openAIKey, URLOption)
	}
	return nil
}
