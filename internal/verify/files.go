package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/build/state"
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
	clip.Reason = plural.List(reasons, 3)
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
	found, err := state.HashFile(path)
	if err != nil {
		return unreadable(err)
	}
	if found.SHA256 != want.SHA256 {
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
