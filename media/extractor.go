package media

import "context"

// An Extractor takes frames of many videos as JPEG. It is safe for concurrent use, and does best when it is
// given many videos at once.
type Extractor struct{ ff *FFmpeg }

// NewExtractor makes an extractor. It needs no closing.
func (f *FFmpeg) NewExtractor() *Extractor { return &Extractor{ff: f} }

// JPEGs does several jobs on one source. It returns a JPEG file for each time of each job, in their order.
func (e *Extractor) JPEGs(ctx context.Context, source *Source, jobs ...JPEGJob) ([][][]byte, error) {
	all := make([][][]byte, len(jobs))
	for i, job := range jobs {
		var err error
		if all[i], err = source.JPEGs(ctx, job); err != nil {
			return nil, err
		}
	}
	return all, nil
}
