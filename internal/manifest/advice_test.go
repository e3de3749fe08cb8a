package manifest

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestStoredAdviceIsShownAsTheFrontEndSpellsIt(t *testing.T) {
	option.SetSpelling(func(name option.Name) string { return "/" + string(name) + "/" })
	t.Cleanup(func() { option.SetSpelling(option.Key) })
	const excerpts = string(option.Excerpts)
	var (
		stored = "give `" + excerpts + "` DIR, `cookies` or `cookies-from-browser`; `id` is jq's"
		legacy = "give --siq2 DIR, --cookies or --cookies-from-browser; `id` is jq's"
		shown  = "give /" + excerpts + "/ DIR, /cookies/ or /cookies-from-browser/; `id` is jq's"
	)
	for _, text := range []string{stored, legacy, shown} {
		if got := Respell(text); got != shown {
			t.Errorf("%q is shown as %q, want %q", text, got, shown)
		}
		if got := Neutral(text); got != stored {
			t.Errorf("%q is stored as %q, want %q", text, got, stored)
		}
	}
}

func TestSameLockIgnoresOnlyTheSpellingOfOptions(t *testing.T) {
	const header = `{"format":1}` + "\n"
	dir := t.TempDir()
	old := testenv.WriteFile(t, filepath.Join(dir, "old"), header+`{"next_step":"use --media"}`+"\n")
	for text, want := range map[string]bool{
		header + "{\"next_step\":\"use `media`\"}\n":     true,
		header + "{\"next_step\":\"use `match`\"}\n":     false,
		header + "{\"next_step\":\"use `media`\"}\n{}\n": false,
		header: false,
	} {
		now := testenv.WriteFile(t, filepath.Join(dir, "new"), text)
		if SameLock(old, now) != want || SameLock(now, old) != want {
			t.Errorf("%q: want the same: %v", text, want)
		}
	}
	if absent := filepath.Join(dir, "absent"); SameLock(absent, old) {
		t.Error("an absent lock is the same as one that is there")
	}
}
