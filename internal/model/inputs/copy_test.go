package inputs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestALargeFileThatChangesWhileItIsCopiedIsAnError(t *testing.T) {
	content := strings.Repeat("a", 2*readOnceBytes)
	file := manifest.File{Path: "sound.wav", Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
	f := &folder{root: t.TempDir(), files: []manifest.File{file}}
	path := testenv.WriteFile(t, filepath.Join(f.root, file.Path), content)
	var got strings.Builder
	if err := f.copy(&got, 0, file); err != nil || got.String() != content {
		t.Errorf("got %d bytes, and %v", got.Len(), err)
	}
	err := f.copy(writerFunc(func(p []byte) (int, error) {
		testenv.WriteFile(t, path, strings.ToUpper(content))
		return len(p), nil
	}), 0, file)
	if err == nil || errors.Is(err, errLost) { // after errLost, the file would be written a second time
		t.Errorf("got %v", err)
	}
}
