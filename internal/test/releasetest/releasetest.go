// Package releasetest writes small releases for tests: invented records in each benchmark's real
// layout.
package releasetest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// An Object is a JSON object of a fixture.
type Object = map[string]any

// Write writes files, by slash-separated name, into a new folder.
func Write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		testenv.WriteFile(t, filepath.Join(dir, name), content)
	}
	return dir
}

// JSON gives a value as indented JSON.
func JSON(t testing.TB, value any) string {
	t.Helper()
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Lines gives objects as JSON Lines.
func Lines(t testing.TB, objects ...Object) string {
	t.Helper()
	var text strings.Builder
	for _, object := range objects {
		if err := json.NewEncoder(&text).Encode(object); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// Open reads a release that the adapter must also recognise.
func Open(t testing.TB, adapter release.Adapter, path string, opts release.Options) *release.Release {
	t.Helper()
	if opts.Mapping == "" && !adapter.Detect(path) {
		t.Fatalf("%s is not recognised as %s", path, adapter.Kind)
	}
	rel, err := adapter.Read(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	return rel
}

// WantFindings fails the test unless the adapter's findings are exactly these, in any order. Each
// is the start of "severity rule file:line: field: message".
func WantFindings(t testing.TB, rel *release.Release, wanted ...string) {
	t.Helper()
	var found []string
	for _, f := range slices.Concat(rel.Findings, rel.Check()) {
		found = append(found, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, f))
	}
	for _, want := range wanted {
		if i := slices.IndexFunc(found, func(f string) bool { return strings.HasPrefix(f, want) }); i >= 0 {
			found = slices.Delete(found, i, i+1)
		} else {
			t.Errorf("no finding starts with %s", want)
		}
	}
	for _, f := range found {
		t.Errorf("unexpected finding: %s", f)
	}
}
