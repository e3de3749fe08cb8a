package cut

import (
	"context"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// describeInPlace records what is needed to take a clip's frames and sound from its source. It decodes nothing.
func (c *Cutter) describeInPlace(ctx context.Context, w *Work) error {
	survey, err := w.From.Video.Survey(c.videoJobOf(w))
	if err != nil {
		return err
	}
	// Taking turns, the first videos are ready sooner.
	var file manifest.File
	err = c.Cores.Decode(ctx, 1, w.From.Length, func(context.Context, int) (err error) {
		file, err = w.From.Hash()
		return err
	})
	if err != nil {
		return err
	}
	s := c.spanOf(w)
	footage := &manifest.Footage{
		Size: file.Size, SHA256: file.SHA256, Context: c.ContextInPlace(w.Old.Built),
		Frames: survey.Frames, Length: release.Seconds(survey.Length),
		Width: survey.Width, Height: survey.Height, Sound: survey.Sound && !c.NoSound, Muted: c.NoSound,
	}
	footage.SetKeyframes(survey.Keyframes)
	w.Next.Length, w.Next.Built.Clamped, w.Next.Built.InPlace = s.length, s.clamped, footage
	return nil
}
