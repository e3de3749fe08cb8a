package media

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"
)

// A JPEGJob asks for the frames that are on screen at some times.
type JPEGJob struct {
	Times   []time.Duration // from the source's start up to its length, in any order
	MaxSide int             // scale a frame with a longer side down to this; 0 means no limit
	// MaxHeight scales a taller frame down first, as in a Job.
	MaxHeight int
}

// JPEGs returns a JPEG file for each of the job's times, in their order. For many videos, an Extractor is faster.
func (s *Source) JPEGs(ctx context.Context, job JPEGJob) ([][]byte, error) {
	files, err := s.ff.NewExtractor().JPEGs(ctx, s, job)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// A picture is a frame at one size.
type picture struct {
	frame int
	size  image.Point
}

// A jpegOrder is all that one call wants of a source.
type jpegOrder struct {
	*Source
	span     *span       // all of the source
	pictures [][]picture // for each time of each job
}

func (s *Source) newJPEGOrder(jobs []JPEGJob) (*jpegOrder, error) {
	o := &jpegOrder{Source: s, pictures: make([][]picture, len(jobs))}
	if !slices.ContainsFunc(jobs, func(job JPEGJob) bool { return len(job.Times) > 0 }) {
		return o, nil
	}
	whole := s.newCutter(Job{Whole: true}).job
	var err error
	if o.span, err = s.locate(whole.Start, whole.End, whole.EndIsLimit, 0); err != nil {
		return nil, err
	}
	for i, job := range jobs {
		size := image.Pt(s.format.sizeWithin(job.MaxHeight, job.MaxSide))
		for _, at := range job.Times {
			if at < 0 || at > s.Length+MaxShortfall {
				return nil, fmt.Errorf("there is no frame at %.3f s: the video is %.3f s long",
					at.Seconds(), s.Length.Seconds())
			}
			o.pictures[i] = append(o.pictures[i], picture{o.span.frameAt(min(at, s.Length)), size})
		}
	}
	return o, nil
}

// arrange gives each time of each job its file.
func (o *jpegOrder) arrange(files map[picture][]byte) [][][]byte {
	all := make([][][]byte, len(o.pictures))
	for i, pictures := range o.pictures {
		for _, p := range pictures {
			all[i] = append(all[i], files[p])
		}
	}
	return all
}

// jpegFilter makes frames of a given size with JPEG's colours: BT.601 in full range. The scaler could change
// the colours too, but takes several times as long over it.
func (p frameFormat) jpegFilter(size image.Point) string {
	matrix, levels := p.colours()
	switch matrix { // as in lumaWeights
	case "bt709", "bt2020nc", "smpte240m", "fcc":
	case "bt2020c":
		matrix = "bt2020nc"
	default:
		matrix = "bt470bg"
	}
	// Side data would put the source's colour profile or rotation, which no longer hold, into the file.
	return p.filter(size.X, size.Y, levels) + fmt.Sprintf(
		",colorspace=iall=bt709:ispace=%s:irange=%s:all=bt709:space=bt470bg:range=pc:fast=1,sidedata=delete",
		matrix, levels)
}
