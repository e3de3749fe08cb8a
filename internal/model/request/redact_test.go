package request

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestRedactionTakesWholeWords(t *testing.T) {
	r, err := NewRedactor("")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"a person, a moment, a drum, Sonja, momé": "a person, a moment, a drum, Sonja, momé",
		"MOM! Mom, mom's son":                     "[PERSON]! [PERSON], [PERSON]'s [PERSON]",
		"Dr. Lee and my mother-in-law":            "[TITLE] Lee and my [PERSON]",
		"I miss you, Miss Ito":                    "I miss you, [TITLE] Ito",
		"Yes ma’am. No, your\nhonor.":             "Yes [TITLE]. No, [TITLE]\n.",
		"her fiancé":                              "her [PERSON]",
	} {
		if got := r.Apply(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestListOfTerms(t *testing.T) {
	read := func(list string) (*Redactor, error) {
		return NewRedactor(testenv.WriteFile(t, filepath.Join(t.TempDir(), "terms.txt"), list))
	}
	digests := map[string]bool{}
	for _, list := range []string{"tía\n[RANK]\nfirst mate\n", "\ufeff# mine\r\n tía \r\n\r\n[RANK]\r\nfirst  mate"} {
		r, err := read(list)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Apply("Tía, my mom is first mate"); got != "[PERSON], my mom is [RANK]" {
			t.Errorf("%q gives %q", list, got)
		}
		digests[r.digest()] = true
	}
	if len(digests) != 1 {
		t.Error("one list, saved in two ways, makes two runs")
	}
	for list, want := range map[string]string{"aunt\nmom, dad": "terms.txt:2", "# none\n[PERSON]": "lists no term"} {
		if _, err := read(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}
