package media

import (
	"context"
	"time"
)

// A Container is what decides whether another program, such as a browser, can play a file.
type Container struct {
	Format string // these are ffmpeg's names
	Video  string
	Audio  string // empty for none
	// Zero is the file's own timestamp at time 0 of a Source.
	Zero time.Duration
}

// Container describes the video file at path, and the streams that Open would choose.
func (f *FFmpeg) Container(ctx context.Context, path string) (Container, error) {
	file, err := openRegular(path)
	if err != nil {
		return Container{}, err
	}
	defer file.Close()
	infos, err := f.playableStreams(ctx, file)
	video, _ := defaultStream(infos, "video")
	audio, _ := defaultStream(infos, "audio")
	return Container{video.Container, video.Codec, audio.Codec, startOfPlayback(infos)}, err
}
