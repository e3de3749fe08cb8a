package build

import (
	"path"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// captions are a source's words, or why it has none.
type captions struct {
	words   *transcript.Transcript
	missing string
	retry   bool   // they may be had another time
	stamp   string // of local files
}

func localCaptions(file candidate, clip *release.Clip) captions {
	paths := file.captions(clip)
	if len(paths) == 0 {
		if file.kind == manifest.FromCut {
			return captions{missing: "the cut has no captions; they are read from " + cutsCaptionsDir + "/<youtube_id>.vtt"}
		}
		return captions{missing: "no captions lie beside the video; they are read from <its name>.en.vtt, .srt, .srv3 or .json3"}
	}
	words, err := transcript.Read(paths...)
	if err != nil {
		return captions{missing: err.Error(), stamp: stamp(paths...)}
	}
	return captions{words: words, stamp: stamp(paths...)}
}

// stageTranscript puts in r what is said from start, in the source, to the clip's end.
func (b *builder) stageTranscript(stage *stage, r *record, clip *release.Clip, from captions, start time.Duration) (err error) {
	r.Captions, r.RetryCaptions = from.stamp, from.retry
	entry := &manifest.Transcript{Missing: from.missing}
	r.Built.Transcript = entry
	if from.words == nil {
		return nil
	}
	said := from.words.Cut(start, start+r.Length)
	entry.Track = said.Track()
	name := transcriptsDir + "/" + clip.ID
	if entry.Text, err = stage.writeBytes(name+".txt", said.Text()); err != nil {
		return err
	}
	if entry.VTT, err = stage.writeBytes(name+".vtt", said.VTT()); err != nil {
		return err
	}
	if alias := b.aliasName(clip); alias != "" {
		entry.Alias, err = stage.writeBytes(alias, said.Text())
	}
	return err
}

// aliasName is the second name of a clip's transcript, or empty if it has none to itself.
func (b *builder) aliasName(clip *release.Clip) string {
	if b.aliases[aliasKey(clip.TranscriptFile)] != 1 || strings.EqualFold(clip.TranscriptFile, clip.ID+".txt") {
		return ""
	}
	return transcriptsDir + "/" + clip.TranscriptFile
}

func aliasKey(name string) string { return strings.ToLower(path.Clean(name)) } // some disks ignore case

// countAliases counts the clips that claim each second name, as that or as their first.
func countAliases(clips []release.Clip) map[string]int {
	claims := map[string]int{}
	for i := range clips {
		if clip := &clips[i]; clip.TranscriptFile != "" && !strings.EqualFold(clip.TranscriptFile, clip.ID+".txt") {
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
