package scrub

import "testing"

func TestSecretsAreHidden(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Key("sk-12345678 is wrong: sk-12345678", "sk-12345678"), "[key] is wrong: [key]"},
		{Key("the glass is EMPTY", "EMPTY"), "the glass is EMPTY"},
		{URL("https://ann:secret@example.org/a.mp4?token=secret"), "https://example.org/a.mp4"},
		{URL("ann:secret@example.org/a b"), "example.org/a b"},
		{URLs("403 for https://example.org/sig/secret and /videoplayback?sig=secret, twice"), "403 for <URL> and <URL> twice"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
