package archive

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Package store tests this one on the archives that real programs write.

type inMemory struct{ *bytes.Reader }

func (m inMemory) Sizes() []int64 { return []int64{m.Size()} }

func (m inMemory) Stream(_ context.Context, offset, length int64) (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(m, offset, length)), nil
}

// Whatever an archive holds, its names are safe, and a file is given whole or not at all.
func FuzzRead(f *testing.F) {
	dir := f.TempDir()
	testenv.Tool(f, "zip")
	testenv.WriteFile(f, filepath.Join(dir, "a", "b"), strings.Repeat("some text ", 9))
	for _, script := range []string{"zip -qr - a", "zip -qr -fz v a; cat v.zip", "tar -b1 --format pax -c a", "tar cz a"} {
		f.Add(testenv.Run(f, "sh", "-ec", `cd "$1"; `+script, "sh", dir))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		src := inMemory{bytes.NewReader(data)}
		format, err := Detect(src, "v.zip")
		if err != nil {
			return
		}
		x, err := Read(t.Context(), src, format)
		if err != nil {
			return
		}
		for _, m := range x.Members {
			var content bytes.Buffer
			if err := x.Extract(t.Context(), src, []*Member{&m}, func(*Member) io.Writer { return &content }); err == nil && int64(content.Len()) != m.Size {
				t.Errorf("%s has %d bytes of %d", m.Name, content.Len(), m.Size)
			}
			if !filepath.IsLocal(m.Name) {
				t.Errorf("the name %q was let through", m.Name)
			}
		}
	})
}

func TestNamesOfOrdinaryFilesAreNotAnArchives(t *testing.T) {
	for _, name := range strings.Fields("a.zip.part a.zip.md5 a.tar.asc a.tar.partial a.zip.bak rows.jsonl.gz part1 a.zip.txt") {
		if Named(name) {
			t.Errorf("%s is taken for an archive", name)
		}
	}
}
