package media

import "time"

// A Survey is what a source's index tells of a span.
type Survey struct {
	Length        time.Duration // less than the span's where its end is a limit
	Frames        int
	Width, Height int
	Sound         bool
	// Keyframes are the times, from the span's start, of those of its frames that need no other.
	Keyframes []time.Duration
}

// Survey describes what Cut would make of a job, and decodes nothing. The error is a *ShortError where the
// source does not cover the span.
func (s *Source) Survey(job Job) (*Survey, error) {
	c := s.newCutter(job)
	sp, err := s.locate(c.job.Start, c.job.End, c.job.EndIsLimit, 0)
	if err != nil {
		return nil, err
	}
	if err := s.checkSize(sp); err != nil {
		return nil, err
	}
	survey := &Survey{
		Length: sp.length(), Frames: len(sp.frames), Width: c.width, Height: c.height, Sound: s.audio.reaches(sp.start),
	}
	for _, frame := range sp.frames {
		if at := sp.timeOf(frame) - sp.start; sp.packets[frame].Key && at >= 0 {
			survey.Keyframes = append(survey.Keyframes, at)
		}
	}
	return survey, nil
}

// checkSize finds a file that was cut off before a span's last frame.
func (s *Source) checkSize(sp *span) error {
	stat, err := s.video.file.Stat()
	if err != nil {
		return err
	}
	for _, frame := range sp.frames {
		if p := sp.packets[frame]; p.Offset+p.Size > stat.Size() {
			return errTruncated(s.video.file)
		}
	}
	return nil
}

// reaches reports whether there is audio, and no index says that it ends before a time. s may be nil.
func (s *stream) reaches(at time.Duration) bool {
	return s != nil && (s.track == nil || s.track.Length() > at)
}
