package benchmarks

import (
	"testing"

	"github.com/benchcut/benchcut/release"
)

func TestARegisteredAdapterIsAskedFirstAndTakesNoKnownKind(t *testing.T) {
	t.Cleanup(func() { registered.adapters = nil })
	dir := t.TempDir()
	mine := release.Adapter{
		Kind: "mine", Detect: func(path string) bool { return path == dir },
		Read: func(string, release.Options) (*release.Release, error) { return &release.Release{Kind: "mine"}, nil },
	}
	if err := Register(mine); err != nil {
		t.Fatal(err)
	}
	if rel, err := Open(dir, release.Options{}); err != nil || rel.Kind != "mine" {
		t.Errorf("got %v, %v", rel, err)
	}
	for _, kind := range []string{"mine", "pivots", ""} {
		if mine.Kind = kind; Register(mine) == nil {
			t.Errorf("the kind %q was taken", kind)
		}
	}
}
