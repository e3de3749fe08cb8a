package layout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

type outcome struct {
	built bool
	lacks string // why one of its files cannot be made
	err   error
}

// update makes each of a clip's files that is missing or was made from something else, and
// removes those that the build no longer backs.
func (w *writer) update(ctx context.Context, clip release.Clip) outcome {
	if !filepath.IsLocal(clip.ID) || strings.ContainsAny(clip.ID, `/\`) || clip.ID == "." {
		return outcome{} // the build has refused it, and said why
	}
	entry := w.build.Lock.Clip(clip.ID)
	o := outcome{built: entry.Status == manifest.OK}
	for _, d := range w.plan.Derive(clip) {
		from, lacks := sourceOf(d, entry)
		if o.built && lacks != "" {
			o.lacks = lacks
		}
		if o.err = w.derive(ctx, d, from, entry); o.err != nil {
			break
		}
	}
	return o
}

func sourceOf(d release.Derived, entry *manifest.Entry) (from *manifest.File, lacks string) {
	switch {
	case entry.Status != manifest.OK || entry.Video == nil:
		return nil, "it was built without its video"
	case d.Kind == release.DerivedAudio && !entry.Video.Sound:
		return nil, "it has no audio"
	case d.Kind != release.DerivedCaptions:
		return &entry.Video.File, ""
	case entry.Transcript == nil || entry.Transcript.VTT == nil:
		return nil, "it has no transcript"
	}
	return entry.Transcript.VTT, ""
}

func (w *writer) derive(ctx context.Context, d release.Derived, from *manifest.File, entry *manifest.Entry) error {
	to := w.path(d.Name)
	// A stamp is written last, and says what the file was made from and how large it came out.
	stamp := filepath.Join(w.work, fmt.Sprintf("%.16x", sha256.Sum256([]byte(d.Name))))
	describe := func() string { return fmt.Sprintln(from.SHA256, d.Rate, sizeOf(to)) }
	old, _ := os.ReadFile(stamp) // without one, a file is not known to be ours
	if from != nil && string(old) == describe() {
		return nil
	}
	if size := sizeOf(to); size > 0 && !strings.HasSuffix(string(old), fmt.Sprintln("", size)) {
		if err := w.outputs.Keep(to); err != nil {
			return err
		}
	}
	if err := errors.Join(os.RemoveAll(stamp), os.RemoveAll(to)); err != nil || from == nil {
		return err
	}
	if err := w.build.Copy(io.Discard, *from); err != nil { // nothing is derived from a damaged file
		return err
	}
	source := filepath.Join(w.build.Dir, filepath.FromSlash(from.Path))
	var err error
	switch d.Kind {
	case release.DerivedAudio:
		err = atomicfile.Make(to, func(temp string) error {
			return w.ffmpeg.ExportAudio(ctx, source, temp, strings.TrimPrefix(path.Ext(d.Name), "."), d.Rate)
		})
	case release.DerivedFrames:
		err = w.writeFrames(ctx, d, source, entry.Video.Length.Duration(), stamp+".partial")
	default:
		// A link saves a second copy of every video.
		link := func() error { return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Link(source, to)) }
		if d.Kind != release.DerivedVideo || link() != nil {
			err = atomicfile.Write(to, func(out io.Writer) error { return w.build.Copy(out, *from) })
		}
	}
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(stamp, []byte(describe()))
}

// sizeOf is the size of a file, or of the files in a folder, and -1 if there is neither.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	if !info.IsDir() {
		return info.Size()
	}
	var size int64
	entries, _ := os.ReadDir(path) // an unreadable folder is made again
	for _, entry := range entries {
		size += sizeOf(filepath.Join(path, entry.Name()))
	}
	return size
}

// frameTimes are rounded up: a nanosecond before 1/3 s, the frame before it is still on screen.
func frameTimes(length time.Duration, rate int) (times []time.Duration) {
	perSecond := time.Duration(rate)
	for n := time.Duration(0); ; n++ {
		at := (n*time.Second + perSecond - 1) / perSecond
		if at >= length {
			return times
		}
		times = append(times, at)
	}
}

// writeFrames fills the folder temp, and then gives it its name.
func (w *writer) writeFrames(
	ctx context.Context, d release.Derived, video string, length time.Duration, temp string,
) error {
	to := w.path(d.Name)
	err := errors.Join(os.RemoveAll(temp), os.MkdirAll(temp, 0o777), os.MkdirAll(filepath.Dir(to), 0o777))
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	source, err := w.ffmpeg.Open(ctx, media.Input{Video: video})
	if err != nil {
		return err
	}
	defer source.Close()
	times := frameTimes(length, d.Rate)
	_, err = source.Cut(ctx, media.Job{
		End: length, Stills: times, Threads: 1,
		OnStill: func(still media.Still) error {
			name := d.Frame(slices.Index(times, still.At) + 1)
			return atomicfile.Write(filepath.Join(temp, name), func(out io.Writer) error {
				return frames.Format{}.Encode(out, still.Image)
			})
		},
	})
	if err != nil {
		return err
	}
	return os.Rename(temp, to)
}
