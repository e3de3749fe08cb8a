package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/imageseq"
)

// Frames shows each folder of numbered images in another store as a video file, under the folder's name.
type Frames struct {
	Store
	Rate float64 // frames a second
}

// rateMark comes between a folder's location and its rate. No video file's name ends so.
const rateMark = "#fps="

// Location has the rate, so that Find gives the same video.
func (f Frames) Location(name string) string {
	return f.Store.Location(name) + rateMark + strconv.FormatFloat(f.Rate, 'f', -1, 64)
}

// cutRate splits what Frames.Location gave.
func cutRate(location string) (folder string, rate float64, isFrames bool) {
	i := strings.LastIndex(location, rateMark)
	if i < 0 {
		return "", 0, false
	}
	rate, err := strconv.ParseFloat(location[i+len(rateMark):], 64)
	return location[:i], rate, err == nil && imageseq.MinRate <= rate && rate <= imageseq.MaxRate
}

// images lists a folder's frames, by name.
func (f Frames) images(dir string) (names []string, err error) {
	entries, err := f.List(dir)
	for _, entry := range entries {
		if !entry.IsDir && imageseq.IsFrame(entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names, err
}

// movie describes the video of some images, and gives its stamp.
func (f Frames) movie(dir string, names []string) (m imageseq.Movie, stamp string, err error) {
	m.Rate = f.Rate
	stamps := sha256.New()
	for _, name := range names {
		info, err := f.Store.Stat(path.Join(dir, name))
		if err != nil {
			return m, "", err
		}
		fmt.Fprintf(stamps, "%q %q\n", name, info.Stamp)
		m.Frames = append(m.Frames, imageseq.Frame{Name: name, Size: info.Size})
	}
	return m, fmt.Sprintf("%s/%d at %v/%x/", path.Base(dir), len(names), f.Rate, stamps.Sum(nil)[:16]), nil
}

// Stat makes the stamp from the rate and every image's stamp. It reads no image.
func (f Frames) Stat(dir string) (Info, error) {
	names, err := f.images(dir)
	if err != nil {
		return Info{}, err
	}
	if len(names) == 0 {
		return Info{}, &fs.PathError{Op: "stat", Path: f.Store.Location(dir), Err: fs.ErrNotExist}
	}
	m, stamp, err := f.movie(dir, names)
	if err != nil {
		return Info{}, err
	}
	return Info{Size: m.Size(), Stamp: stamp}, nil
}

// Check checks each image.
func (f Frames) Check(dir string) error {
	names, err := f.images(dir)
	for i := 0; err == nil && i < len(names); i++ {
		err = f.Store.Check(path.Join(dir, names[i]))
	}
	return err
}

// DownloadSize is that of all the images.
func (f Frames) DownloadSize(dir string) (size int64) {
	if remote, costs := f.Store.(Announcer); costs {
		names, _ := f.images(dir) // Open reports the error
		for _, name := range names {
			size += remote.DownloadSize(path.Join(dir, name))
		}
	}
	return size
}

// Open writes the video into the cache. The error is an *imageseq.Error where the images are not one video.
func (f Frames) Open(ctx context.Context, dir string) (*File, error) {
	names, err := f.images(dir)
	if err == nil {
		names, err = imageseq.Order(names)
	}
	if err != nil {
		return nil, err
	}
	m, stamp, err := f.movie(dir, names)
	if err != nil {
		return nil, err
	}
	return scratchFile(stamp+f.Location(dir), path.Base(dir), func(out *os.File) error {
		if a, isPacked := f.Store.(*Archive); isPacked {
			return writePacked(ctx, out, m, a, dir)
		}
		return m.Write(out, func(frame imageseq.Frame) ([]byte, error) {
			return f.read(ctx, path.Join(dir, frame.Name), frame.Size)
		})
	})
}

// writePacked unpacks all the images in one pass. They come in the archive's order, so each is put at its place in
// the video, and checked there.
func writePacked(ctx context.Context, out *os.File, m imageseq.Movie, a *Archive, dir string) error {
	offsets, end := map[string]int64{}, m.Size()
	for _, frame := range slices.Backward(m.Frames) {
		end -= frame.Size
		offsets[path.Join(dir, frame.Name)] = end
	}
	place := func(name string) io.Writer { return io.NewOffsetWriter(out, offsets[name]) }
	if err := a.extract(ctx, slices.Collect(maps.Keys(offsets)), place); err != nil {
		return &UnpackError{a.name, dir, err}
	}
	return m.Write(out, func(frame imageseq.Frame) ([]byte, error) {
		data := make([]byte, frame.Size)
		_, err := out.ReadAt(data, offsets[path.Join(dir, frame.Name)])
		return data, err
	})
}

// read gives up to one byte more than size, which shows that an image has grown.
func (f Frames) read(ctx context.Context, name string, size int64) ([]byte, error) {
	if err := ctx.Err(); err != nil || size == 0 { // a named pipe has no size, and opening it would hang
		return nil, err
	}
	image, err := f.Store.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer image.Release()
	file, err := os.Open(image.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size+1)
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:n], err
}
