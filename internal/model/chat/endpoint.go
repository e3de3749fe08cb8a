package chat

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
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
	service *Service
}

// Environment is where an endpoint is looked for.
type Environment struct {
	BaseURL string // as the user gave it, if at all
	KeyName string // a variable that the user named for the key
	// Benchmark is a release's kind, if there is one. <KIND>_BASE_URL and <KIND>_API_KEY are read
	// after BENCHCUT_BASE_URL and BENCHCUT_API_KEY, and before the provider's own. Such a key goes to any host.
	Benchmark string
	// NoSharedKey leaves out those keys, for a second endpoint beside the one that they were set for.
	NoSharedKey bool
	Get         func(name string) string // nil for os.Getenv
}

// Endpoint chooses the address and the key. The key in s.KeyVariable goes only to the maker's host,
// or to the s.URLVariable that was set along with it.
func (s *Service) Endpoint(env Environment) (Endpoint, error) {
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
	address, err := url.Parse(strings.TrimSpace(cmp.Or(base, env.Get(s.URLVariable), s.URL)))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Endpoint{}, URLOption.Errorf(
			"the base URL is not an http or https address; it should look like http://localhost:8000/v1")
	}
	if address.Query().Has("api-version") || strings.HasPrefix(address.Path, "/openai/deployments/") &&
		strings.HasSuffix(address.Hostname(), ".azure.com") {
		return Endpoint{}, URLOption.Errorf("for Azure, use the base URL %s://%s/openai/v1, which needs no api-version, "+
			"and give the deployment's name as the model", address.Scheme, address.Host)
	}
	if address.User != nil || address.RawQuery != "" {
		return Endpoint{}, URLOption.Errorf(
			"the base URL has a password or a query, which would show in messages; put the key in %s", keyNames[0])
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), s.ChatPath)
	advisedKey := keyNames[0]
	if env.NoSharedKey {
		keyNames = nil
	}
	if paired || address.Scheme == "https" && s.hosts(address) {
		keyNames = append(keyNames, s.KeyVariable)
	}
	if env.KeyName != "" {
		if keyNames = []string{env.KeyName}; env.Get(env.KeyName) == "" {
			return Endpoint{}, option.Errorf("the variable that %s names is not set; give its name, not the key",
				KeyOption)
		}
	}
	for _, name := range keyNames {
		if key := strings.TrimSpace(env.Get(name)); key != "" {
			return Endpoint{address, key, name, s}, nil
		}
	}
	return Endpoint{URL: address, keyFrom: cmp.Or(env.KeyName, advisedKey), service: s}, nil
}

// Check refuses to start where every request is bound to fail.
func (e Endpoint) Check() error {
	if e.key == "" && e.service.hosts(e.URL) {
		return option.Errorf("there is no key for %s: set %s, or name another endpoint with %s",
			e.service.Name, e.service.KeyVariable, URLOption)
	}
	return nil
}
