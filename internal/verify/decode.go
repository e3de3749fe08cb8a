package verify

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

// checkFrames decodes a clip whose bytes are as built. A splice copies most frames unseen, so
// damage in its source can have come along. It returns nil where there is none.
func (v *verifier) checkFrames(ctx context.Context, entry *manifest.Entry) (*Clip, error) {
	if v.ffmpeg == nil || entry.Video == nil || entry.Video.Method != string(media.Splice) {
		return nil, nil
	}
	path := filepath.Join(v.out, filepath.FromSlash(entry.Video.Path))
	source, err := v.ffmpeg.Open(ctx, media.Input{Picture: path})
	if err == nil {
		defer source.Close()
		err = source.Check(ctx)
	}
	if err == nil || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	const format = "%s is as it was built, but does not decode (%s); replace its source, and build again"
	reason := fmt.Sprintf(format, entry.Video.Path, miss.Portable(err.Error(), []string{v.out}))
	return &Clip{ID: entry.ID, Verdict: Damaged, Reason: reason}, nil
}
