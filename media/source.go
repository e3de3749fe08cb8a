package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A Source is an indexed video. Several goroutines may cut from it at once.
type Source struct {
	Length        time.Duration // when its last frame ends
	Width, Height int           // as a player shows it
	HasSound      bool

	ff      *FFmpeg
	picture picture
	video   *stream
	sound   *stream // nil for none
	files   []*os.File
}

// A stream is the picture or the sound of a file.
type stream struct {
	file  *os.File
	which string // ffmpeg's name for it within the file
	clock mp4index.Clock

	// An MP4 file's own index gives a track. For other files ffprobe lists the picture's packets.
	track *mp4index.Track
	listing
}

// Open indexes a video.
func (f *FFmpeg) Open(ctx context.Context, in Input) (*Source, error) {
	s := &Source{ff: f}
	err := s.open(ctx, in.Picture, true)
	if err == nil && in.Sound != "" {
		s.sound = nil
		err = s.open(ctx, in.Sound, false)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.Width, s.Height = s.picture.size(0)
	s.HasSound = s.sound != nil
	return s, nil
}

// Close releases the source's files.
func (s *Source) Close() error {
	var err error
	for _, file := range s.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// open takes a file's sound and, if wanted, its picture.
func (s *Source) open(ctx context.Context, path string, wantPicture bool) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !stat.Mode().IsRegular() {
		return fmt.Errorf("%s is not a video: it is a folder or a device", stat.Name())
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)

	movie, err := readMovie(file)
	if err == nil {
		err = s.takeMovie(ctx, file, movie, wantPicture)
	} else if errors.Is(err, mp4index.ErrNoIndex) {
		err = s.takeProbed(ctx, file, wantPicture)
	}
	switch {
	case err != nil && (ctx.Err() != nil || errors.Is(err, errCrashed)):
		return err
	case err != nil:
		return fmt.Errorf("%s is not a video that can be read (%w)", stat.Name(), err)
	case s.video == nil:
		return fmt.Errorf("%s is not a video: it has no picture", stat.Name())
	case !wantPicture && s.sound == nil:
		return fmt.Errorf("%s has no sound", stat.Name())
	}
	return nil
}

func (s *Source) takeMovie(ctx context.Context, file *os.File, movie *mp4index.Movie, wantPicture bool) error {
	if t := movie.Sound; t != nil {
		s.sound = &stream{file: file, which: "a:0", clock: t.Clock, track: t}
	}
	t := movie.Video
	if t == nil || !wantPicture {
		return nil
	}
	s.video, s.Length = &stream{file: file, which: "v:0", clock: t.Clock, track: t}, t.Length()

	// ffprobe gets the first frame alone: it would parse a long index again, and a fetched file
	// has only the span's bytes.
	first, err := t.First()
	if err != nil {
		return err
	}
	var excerpt bytes.Buffer
	single, _ := excerptTrack(t, file, []mp4index.Sample{first})
	if err := writeMovie(&excerpt, single); err != nil {
		return err
	}
	infos, err := s.ff.streams(ctx, "pipe:0", excerpt.Bytes())
	if err != nil {
		return err
	}
	if len(infos) == 0 {
		return errors.New("ffprobe finds no picture in it")
	}
	s.picture, err = newPicture(infos[0])
	return err
}

func (s *Source) takeProbed(ctx context.Context, file *os.File, wantPicture bool) error {
	infos, err := s.ff.streams(ctx, "file:"+file.Name(), nil)
	if err != nil {
		return err
	}
	infos = slices.DeleteFunc(infos, func(i streamInfo) bool {
		return i.Type != "video" && i.Type != "audio" || i.Disposition.Cover != 0 || !i.TimeBase.known()
	})
	zero := startOfPlayback(infos)
	first := func(kind string) (streamInfo, *stream) {
		for _, i := range infos {
			if i.Type == kind {
				return i, &stream{file: file, which: fmt.Sprint(i.Index), clock: mp4index.Clock{Timescale: i.TimeBase.den, Zero: zero}}
			}
		}
		return streamInfo{}, nil
	}
	_, s.sound = first("audio")
	info, video := first("video")
	if video == nil || !wantPicture {
		return nil
	}
	if s.picture, err = newPicture(info); err != nil {
		return err
	}
	if video.listing, err = s.ff.listPackets(ctx, file.Name(), info); err != nil {
		return err
	}
	s.video, s.Length = video, video.clock.At(video.end)
	return nil
}

// startOfPlayback is the container's start time, exactly: ffprobe rounds its own figure.
func startOfPlayback(infos []streamInfo) time.Duration {
	zero := time.Duration(math.MaxInt64)
	for _, i := range infos {
		if i.Start != nil {
			zero = min(zero, mp4index.Clock{Timescale: i.TimeBase.den}.At(*i.Start*i.TimeBase.num))
		}
	}
	if zero == math.MaxInt64 {
		return 0
	}
	return max(zero, 0)
}

// window is the stream's packets, in decoding order, from the keyframe before start to past end.
func (s *stream) window(start, end time.Duration) ([]mp4index.Sample, error) {
	if s.track != nil {
		return s.track.Samples(start, end)
	}
	return s.clock.Window(slices.Values(s.packets), start, end), nil
}
