package chat_test

import (
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"

	"strings"
	"testing"
)

// Choosing an endpoint connects to nothing.
func TestEndpointAndKey(t *testing.T) {
	const local, openAIURL = "http://127.0.0.1:8000/v1", "https://api.openai.com/v1"
	const azure = "https://lab.openai.azure.com/openai"
	const useV1 = "for Azure, use the base URL " + azure + "/v1, which needs no api-version, and give the deployment's name as the model"
	for _, c := range []struct{ flag, variables, want string }{
		{"", "OPENAI_API_KEY=o", openAIURL + " with o"},
		{openAIURL + "/", "OPENAI_API_KEY=o", openAIURL + " with o"},
		{"", "OPENAI_API_KEY=o PIVOTS_API_KEY=p BENCHCUT_API_KEY=b", openAIURL + " with b"},
		{"", "OPENAI_API_KEY=o OPENAI_BASE_URL=" + local, local + " with o"},
		{"", "OPENAI_API_KEY=o PIVOTS_BASE_URL=" + local, local + " with "},
		{"", "PIVOTS_API_KEY=p PIVOTS_BASE_URL=" + local, local + " with p"},
		{local + "/chat/completions", "OPENAI_API_KEY=o OPENAI_BASE_URL=" + openAIURL, local + " with "},
		{"https://api.openai.com.example/v1", "OPENAI_API_KEY=o", "https://api.openai.com.example/v1 with "},
		{"", "", "there is no key for OpenAI: set OPENAI_API_KEY, or name another endpoint with `base-url`"},
		{"localhost:8000", "", "the base URL is not an http or https address; it should look like http://localhost:8000/v1"},
		{azure + "/deployments/d/chat/completions?api-version=2024-10-21&api-key=secret", "", useV1},
		{azure + "/deployments/d", "", useV1},
		{azure + "/v1/", "BENCHCUT_API_KEY=b", azure + "/v1 with b"},
		{local + "?key=secret", "", "the base URL has a password or a query, which would show in messages; put the key in BENCHCUT_API_KEY"},
	} {
		values := map[string]string{}
		for pair := range strings.FieldsSeq(c.variables) {
			name, value, _ := strings.Cut(pair, "=")
			values[name] = value
		}
		env := chat.Environment{BaseURL: c.flag, Benchmark: "pivots", Get: func(name string) string { return values[name] }}
		e, err := provider.Endpoint(env)
		if err == nil {
			err = e.Check()
		}
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = e.URL.String() + " with " + e.Key()
		}
		if got != c.want {
			t.Errorf("%q, %q: got %q, want %q", c.flag, c.variables, got, c.want)
		}
	}
}
