package trims

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func file(t *testing.T, content string) records.File {
	return records.Named(testenv.WriteFile(t, filepath.Join(t.TempDir(), Name), content))
}

func TestFirstFileDecidesAndNullIsNoTrim(t *testing.T) {
	got, err := ReadAll([]records.File{file(t, "\ufeff{\r\n\"a\": 59.980000000000004, \"b\": 0, \"c\": null}"), file(t, `{"a": 1, "d": 2}`)})
	if want := (Table{"a": 59980 * time.Millisecond, "b": 0, "d": 2 * time.Second}); err != nil || !maps.Equal(got, want) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestBadTrimsNameTheLine(t *testing.T) {
	for content, says := range map[string]string{
		`[1]`: "one JSON object", "{\n\"a\": -1}": Name + ":2", "{\"a\": 1,\n\n\"b\": \"soon\"}": Name + ":3", `{"a": 1, "a": 2}`: `"a"`, `{"a": 1`: Name,
	} {
		if _, err := Read(file(t, content)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", content, err, says)
		}
	}
}
