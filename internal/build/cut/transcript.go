package cut

import (
	"path"
	"strings"

	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// stageTranscript puts a clip's transcript in its record. Where the source has no captions, a
// transcript that is there stays, unless it was made of local ones that have gone or are now unreadable.
func (c *Cutter) stageTranscript(w *Work) (err error) {
	next, captions := w.Next, w.From.Captions()
	if captions.Track != nil {
		if next.Built.Transcript != nil && (next.Captions == "" || next.Captions == source.TrackStamp) {
			return nil // the source is the same, and redoing another part must not change the transcript unannounced
		}
		captions = captions.Track()
	}
	if captions.Transcript == nil && len(next.Built.Transcript.Files()) > 0 {
		if next.Built.Transcript.Model != "" {
			next.Captions = captions.Stamp // so that unreadable ones are not tried again
			return nil
		}
		if next.Captions == "" && captions.Stamp == "" {
			return nil
		}
	}
	next.Captions, next.RetryCaptions = captions.Stamp, captions.Retry
	if captions.Transcript == nil {
		next.Built.Transcript = &manifest.Transcript{Missing: captions.Missing}
		return nil
	}
	words := captions.Transcript.Cut(captions.Start, captions.Start+next.Length)
	next.Built.Transcript, err = c.Aliases.StageTranscript(w.Stage, w.Clip, words)
	return err
}

// Aliases counts the clips that claim each second name of a transcript.
type Aliases map[string]int

// CountAliases counts the clips that claim each second name, as that or as their first.
func CountAliases(clips []release.Clip) Aliases {
	claims := Aliases{}
	for i := range clips {
		if clip := &clips[i]; claimsAlias(clip) {
			claims[aliasKey(clip.TranscriptFile)]++
		}
	}
	for i := 0; i < len(clips) && len(claims) > 0; i++ {
		for _, ext := range []string{".txt", ".vtt"} {
			if own := aliasKey(clips[i].ID + ext); claims[own] > 0 {
				claims[own]++
			}
		}
	}
	return claims
}

func claimsAlias(clip *release.Clip) bool {
	return clip.TranscriptFile != "" && !strings.EqualFold(clip.TranscriptFile, clip.ID+".txt")
}

func aliasKey(name string) string { return strings.ToLower(path.Clean(name)) } // some disks ignore case

// Shared reports whether other clips claim a clip's second name too.
func (a Aliases) Shared(clip *release.Clip) bool { return a[aliasKey(clip.TranscriptFile)] > 1 }

// Name is the second name of a clip's transcript, or empty if it has none to itself.
func (a Aliases) Name(clip *release.Clip) string {
	if !claimsAlias(clip) || a.Shared(clip) {
		return ""
	}
	return state.TranscriptsDir + "/" + clip.TranscriptFile
}

// StageTranscript stages the files of a clip's words, whose times count from its start.
func (a Aliases) StageTranscript(
	stage *state.Stage, clip *release.Clip, words *transcript.Transcript,
) (entry *manifest.Transcript, err error) {
	entry = &manifest.Transcript{Track: words.Track()}
	name := state.TranscriptsDir + "/" + clip.ID
	if entry.Text, err = stage.WriteBytes(name+".txt", words.Text()); err != nil {
		return nil, err
	}
	if entry.VTT, err = stage.WriteBytes(name+".vtt", words.VTT()); err != nil {
		return nil, err
	}
	if alias := a.Name(clip); alias != "" {
		entry.Alias, err = stage.WriteBytes(alias, words.Text())
	}
	return entry, err
}
