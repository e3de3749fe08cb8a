package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

const fileMissing = "missing"

// checkFiles reads every file of a clip against the build's own lock.
func checkFiles(out string, entry *manifest.Entry) Clip {
	clip := Clip{ID: entry.ID, Verdict: Missing}
	var reasons []string
	for _, file := range entry.Files() {
		problem, detail := checkFile(filepath.Join(out, filepath.FromSlash(file.Path)), file)
		if problem == "" {
			continue
		}
		if problem != fileMissing {
			clip.Verdict = Damaged
		}
		clip.Files = append(clip.Files, BadFile{file.Path, problem})
		reasons = append(reasons, file.Path+" is "+problem+detail)
	}
	if len(reasons) == 0 {
		return Clip{ID: entry.ID, Verdict: Identical, Shift: new(release.Seconds)}
	}
	const named = 3
	if more := len(reasons) - named; more > 0 {
		reasons = append(reasons[:named], "and "+plural.Count(more, "more file"))
	}
	clip.Reason = strings.Join(reasons, "; ")
	return clip
}

func checkFile(path string, want manifest.File) (problem, detail string) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fileMissing, ""
	case err != nil:
		return unreadable(err)
	case !info.Mode().IsRegular():
		return "altered", " (no longer a plain file)"
	case info.Size() < want.Size:
		return "truncated", fmt.Sprintf(" (%d of %d bytes)", info.Size(), want.Size)
	}
	f, err := os.Open(path)
	if err != nil {
		return unreadable(err)
	}
	defer f.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return unreadable(err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != want.SHA256 {
		return "altered", ""
	}
	return "", ""
}

func unreadable(err error) (problem, detail string) {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return "unreadable", fmt.Sprintf(" (%v)", err)
}
