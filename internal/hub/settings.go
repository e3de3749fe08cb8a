package hub

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// settings are those of huggingface_hub, from the same variables.
type settings struct {
	endpoint  string
	cache     string
	tokenFile string
	offline   bool
}

func readSettings() settings {
	home := pathIn("HF_HOME", filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
	return settings{
		endpoint:  strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		cache:     pathIn("HF_HUB_CACHE", pathIn("HUGGINGFACE_HUB_CACHE", filepath.Join(home, "hub"))),
		tokenFile: pathIn("HF_TOKEN_PATH", filepath.Join(home, "token")),
		offline:   isOn(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
	}
}

// pathIn expands "~" and variables, as huggingface_hub does.
func pathIn(variable, otherwise string) string {
	path := os.Expand(cmp.Or(os.Getenv(variable), otherwise), func(name string) string {
		return cmp.Or(os.Getenv(name), "$"+name)
	})
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

// token is empty where the user has none.
func (s settings) token() string {
	if isOn(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		return ""
	}
	clean := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if token := clean(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token
	}
	stored, _ := os.ReadFile(s.tokenFile) // without it, a refusal says how to give a token
	return clean(string(stored))
}
