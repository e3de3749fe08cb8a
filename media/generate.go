package media

import (
	"context"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

// Generate writes an MP4 file from two lavfi graphs, encoded as uploads usually are. A graph can
// open any file, so it must never come from a release.
func (f *FFmpeg) Generate(ctx context.Context, video, audio string, length time.Duration, path string) error {
	source := func(graph string) *ffmpeg.Stream {
		return ffmpeg.Input(graph, ffmpeg.KwArgs{"f": "lavfi", "t": seconds(length)})
	}
	output := ffmpeg.Output([]*ffmpeg.Stream{source(video), source(audio)}, "file:"+path, ffmpeg.KwArgs{
		"f": "mp4", "t": seconds(length), "c:v": "libx264", "preset": "superfast", "pix_fmt": "yuv420p", "g": 60,
		"c:a": "aac", "aac_coder": "fast",
	})
	return f.transcode("", output).run(ctx, nil)
}
