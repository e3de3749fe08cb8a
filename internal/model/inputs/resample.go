package inputs

import (
	"context"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

var temp = sync.OnceValue(func() *media.Resampler { ff, _ := media.Find(); return ff.NewResampler() })

func (c *Cache) Resample(ctx context.Context, entry *manifest.Entry, job media.ResampleJob) (*media.ResampleResult, error) {
	ff, clip, err := open(c.build, entry.Video.File)
	if err != nil {
		return nil, err
	}
	source, err := ff.Open(ctx, media.Input{Video: clip})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	timestamps, _ := source.FrameTimes()
	zero, _ := entry.Zero(timestamps)
	job.From, job.Start, job.End = source, -zero+1000, Length(entry)-zero+1000
	return temp().Resample(ctx, job)
}
