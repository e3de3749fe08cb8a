package demo

import (
	"context"
	_ "embed"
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

var (
	//go:embed captions/kitchen.vtt
	kitchenCaptions []byte
	//go:embed captions/workshop.vtt
	workshopCaptions []byte
)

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
	createFrom := func(name string, content []byte) error {
		return create(name, func(temp string) error { return os.WriteFile(temp, content, 0o666) })
	}
	err := fs.WalkDir(data.Demo(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(data.Demo(), name)
		if err != nil {
			return err
		}
		return createFrom(releaseDir+"/"+name, content)
	})
	if err != nil {
		return err
	}

	const width, height, rate, length = 480, 270, "30", 37 * time.Second
	for _, upload := range []struct {
		id, filter string
		captions   []byte
	}{{"demoKitchen", "null", kitchenCaptions}, {"-demoShop01", "negate", workshopCaptions}} {
		picture := numbered.Over(fmt.Sprintf("testsrc2=s=%dx%d:r=%s,%s", width, height, rate, upload.filter), width,
			height, rate)
		name := uploadsDir + "/" + upload.id
		if err := create(name+".mp4", func(temp string) error {
			return ffmpeg.Generate(ctx, picture, numbered.Sound, length, temp)
		}); err != nil {
			return err
		}
		if err := createFrom(name+".en.vtt", upload.captions); err != nil {
			return err
		}
	}
	return nil
}
