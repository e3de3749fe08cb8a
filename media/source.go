package media

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A Source is an indexed video. Several goroutines may cut from it at once.
type Source struct {
	Length time.Duration // when its last frame ends

	ff     *FFmpeg
	format frameFormat
	video  *stream
	audio  *stream // nil for none
	files  []*os.File
}

// A stream is the video or the audio of a file.
type stream struct {
	file  *os.File
	which string // ffmpeg's name for it within the file
	clock mp4index.Clock

	skipBytes  int64         // at the file's start, which no decoder can use
	seekOrigin time.Duration // the time from which ffmpeg counts a seek
	isAAC      bool
	exactTimes bool // after a seek, timestamps still name the very sample of audio

	// An MP4 file's own index gives a track. For other files ffprobe lists the video's packets.
	track *mp4index.Track
	listing
	blocks *blockIndex // where the listed packets have their bytes too; otherwise nil
}

// Open indexes a video.
func (f *FFmpeg) Open(ctx context.Context, in Input) (*Source, error) {
	s := &Source{ff: f}
	err := s.open(ctx, in.Video, "a video", true)
	if err == nil && in.Audio != "" {
		s.audio = nil
		err = s.open(ctx, in.Audio, "a video", false)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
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

func openRegular(path string) (*os.File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	stat, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a video: it is a folder or a device", stat.Name())
	}
	return os.Open(path)
}

// open indexes a file's audio and, if wanted, its video. kind is what a message says the file should be.
func (s *Source) open(ctx context.Context, path, kind string, wantVideo bool) error {
	file, err := openRegular(path)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)
	name := filepath.Base(path)
	err = s.index(ctx, file, wantVideo)
	switch {
	case err != nil && (ctx.Err() != nil || errors.Is(err, errCrashed)):
		return err
	case err != nil:
		return fmt.Errorf("%s is not %s that can be read (%w)", name, kind, err)
	case wantVideo && s.video == nil:
		return fmt.Errorf("%s is not a video: it has no video track", name)
	case !wantVideo && s.audio == nil:
		return fmt.Errorf("%s %w", name, ErrNoAudio)
	}
	return nil
}

func trackStream(file *os.File, t *mp4index.Track) *stream {
	return &stream{file: file, which: strconv.Itoa(t.Number), clock: t.Clock, track: t, exactTimes: true}
}

// index reads an MP4 file's own index, and has ffprobe list any other file.
func (s *Source) index(ctx context.Context, file *os.File, wantVideo bool) error {
	movie, err := readMovie(file)
	if errors.Is(err, mp4index.ErrNoIndex) {
		var blocks *blockIndex
		if wantVideo {
			if blocks, err = listBlocks(file); err != nil {
				return err
			}
		}
		return s.indexProbed(ctx, file, wantVideo, blocks)
	} else if err != nil {
		return err
	}
	if t := movie.Audio; t != nil {
		s.audio = trackStream(file, t)
	}
	t := movie.Video
	if t == nil || !wantVideo {
		return nil
	}
	s.video, s.Length = trackStream(file, t), t.Length()

	info, err := s.ff.describeTrack(ctx, file, t)
	if err != nil {
		return err
	}
	s.format, err = newFrameFormat(info)
	return err
}

// indexProbed has ffprobe tell what the blocks, which may be nil, do not.
func (s *Source) indexProbed(ctx context.Context, file *os.File, wantVideo bool, blocks *blockIndex) (err error) {
	infos, listed, plain := blocks.describePlainVP9(file)
	if !plain {
		if infos, err = s.ff.playableStreams(ctx, file); err != nil {
			return err
		}
	}
	zero := startOfPlayback(infos)
	newStream := func(info streamInfo) *stream {
		return &stream{
			file: file, which: strconv.Itoa(info.Index),
			clock: mp4index.Clock{Timescale: info.TimeBase.den, Zero: zero},
			isAAC: info.Codec == "aac", exactTimes: slices.Contains([]string{"wav", "flac", "mpegts"}, info.Container),
		}
	}
	if info, found := defaultStream(infos, "audio"); found {
		s.audio = newStream(info)
		if info.Container == "wav" || info.Container == "flac" { // the others' lengths are estimates
			s.audio.end = info.Duration * info.TimeBase.num
		}
	}
	info, found := defaultStream(infos, "video")
	if !found || !wantVideo {
		return nil
	}
	video := newStream(info)
	if video.listing = listed; !plain {
		if video.listing, err = s.ff.listPackets(ctx, file.Name(), info); err != nil {
			return err
		}
	}
	blocks.place(video)
	if info.Container == "mpegts" && video.firstKeyAt > 0 && !video.counted {
		// From the first keyframe on, the file is a whole one, and ffmpeg reports no errors in it.
		video.skipBytes = video.firstKeyAt
		infos, err = s.ff.playableStreams(ctx, file, "-skip_initial_bytes", strconv.FormatInt(video.skipBytes, 10))
		if err != nil {
			return err
		}
		info, _ = defaultStream(infos, "video")
		video.which, video.seekOrigin = strconv.Itoa(info.Index), startOfPlayback(infos)-zero
	}
	if s.format, err = newFrameFormat(info); err != nil {
		return err
	}
	s.video, s.Length = video, video.clock.At(video.end)
	return nil
}

// playableStreams describes a file's video and audio streams, without its cover art.
func (f *FFmpeg) playableStreams(ctx context.Context, file *os.File, options ...string) ([]streamInfo, error) {
	infos, err := f.streams(ctx, "file:"+file.Name(), nil, options...)
	return playable(infos), err
}

func playable(infos []streamInfo) []streamInfo {
	return slices.DeleteFunc(infos, func(i streamInfo) bool {
		return i.Type != "video" && i.Type != "audio" || i.Disposition.Cover != 0 || !i.TimeBase.known()
	})
}

// defaultStream is the stream of a kind that a player picks: the first that is flagged as the default,
// or else the first.
func defaultStream(infos []streamInfo, kind string) (chosen streamInfo, found bool) {
	for _, info := range infos {
		if info.Type == kind && (!found || info.Disposition.Default > chosen.Disposition.Default) {
			chosen, found = info, true
		}
	}
	return chosen, found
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
