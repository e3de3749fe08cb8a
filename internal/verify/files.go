package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// What can be wrong with a file.
const (
	fileMissing    = "missing"
	fileAltered    = "altered"
	fileUnreadable = "unreadable"
)

// checkOwn checks a clip against the build's own lock, and decodes it if it is a splice. That copies most
// frames unseen, so damage in its source can have come along.
func (v *verifier) checkOwn(ctx context.Context, entry *manifest.Entry) (Clip, error) {
	clip := checkFiles(v.out, entry)
	if entry.InPlace != nil {
		if v.checkSource(ctx, entry, &clip); ctx.Err() != nil {
			return Clip{}, ctx.Err()
		}
	}
	if !clip.passes() || v.ffmpeg == nil || entry.Video == nil || entry.Video.Method != string(media.Splice) {
		return clip, nil
	}
	path := filepath.Join(v.out, filepath.FromSlash(entry.Video.Path))
	source, err := v.ffmpeg.Open(ctx, media.Input{Video: path})
	if err == nil {
		defer source.Close()
		err = source.Check(ctx)
	}
	if err == nil || ctx.Err() != nil {
		return clip, ctx.Err()
	}
	const format = "%s is as it was built, but does not decode (%s); replace its source, and build again"
	reason := fmt.Sprintf(format, entry.Video.Path, miss.Portable(err.Error(), []string{v.out}))
	return Clip{Verdict: Damaged, Reason: reason, Source: clip.Source}, nil
}

// checkFiles reads every file of a clip.
func checkFiles(out string, entry *manifest.Entry) Clip {
	clip := Clip{Verdict: Missing}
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
		return Clip{Verdict: Identical, Shift: new(release.Seconds)}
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
		return fileAltered, " (no longer a plain file)"
	case info.Size() < want.Size:
		return "truncated", fmt.Sprintf(" (%d of %d bytes)", info.Size(), want.Size)
	}
	found, err := state.HashFile(path)
	if err != nil {
		return unreadable(err)
	}
	if found.SHA256 != want.SHA256 {
		return fileAltered, ""
	}
	return "", ""
}

func unreadable(err error) (problem, detail string) {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fileUnreadable, fmt.Sprintf(" (%v)", err)
}
