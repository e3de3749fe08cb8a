package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/media"
)

const (
	releaseDir = "release"
	uploadsDir = "uploads"
)

//go:embed captions/*.vtt
var captions embed.FS

// prepare writes the release, and the whole uploads that its clips are cut from. Files that are
// there stay, so that a user can edit them and see what a second run does.
func prepare(ctx context.Context, ffmpeg *media.FFmpeg, dir string) error {
	create := func(name string, write func(temp string) error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return atomicfile.Make(path, write)
	}
	copyFrom := func(files fs.FS, from, name string) error {
		content, err := fs.ReadFile(files, from)
		if err != nil {
			return err
		}
		return create(name, func(temp string) error { return os.WriteFile(temp, content, 0o666) })
	}
	err := fs.WalkDir(data.Demo(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return copyFrom(data.Demo(), name, releaseDir+"/"+name)
	})
	if err != nil {
		return err
	}

	const width, height, rate, length = 480, 270, "30", 37 * time.Second
	for _, upload := range []struct{ id, filter, captions string }{
		{"demoKitchen", "null", "captions/kitchen.vtt"}, {"-demoShop01", "negate", "captions/workshop.vtt"},
	} {
		scene := fmt.Sprintf("testsrc2=s=%dx%d:r=%s,%s", width, height, rate, upload.filter)
		name := uploadsDir + "/" + upload.id
		if err := create(name+".mp4", func(temp string) error {
			return ffmpeg.Generate(ctx, numbered.Over(scene, width, height, rate), numbered.Sound, length, temp)
		}); err != nil {
			return err
		}
		if err := copyFrom(captions, upload.captions, name+".en.vtt"); err != nil {
			return err
		}
	}
	return nil
}
