package review

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// The warnings that the page adds to those of the lock.
const (
	ruleBadFile      = "bad-file"
	ruleNoTranscript = "no-transcript"
)

// A clip is what the page reads when a clip is opened or searched.
type clip struct {
	Facts        []string           `json:"facts,omitempty"`
	Length       release.Seconds    `json:"length"`
	Video        *video             `json:"video,omitempty"`
	Stills       []still            `json:"stills,omitempty"`
	Lines        []line             `json:"lines,omitempty"`
	NoTranscript string             `json:"no_transcript,omitempty"` // why there are no Lines
	Assets       []asset            `json:"assets,omitempty"`
	Items        []item             `json:"items,omitempty"`
	Warnings     []manifest.Warning `json:"warnings,omitempty"`
}

type video struct {
	Path string `json:"path"`
}

type still struct {
	Path    string          `json:"path"`
	At      release.Seconds `json:"at"`
	Role    string          `json:"role"` // of its mark on the timeline
	Context bool            `json:"context,omitempty"`
}

type line struct {
	Start release.Seconds `json:"start"`
	End   release.Seconds `json:"end"`
	Text  string          `json:"text"`
}

// An asset is a restored picture, which has a Path, or a restored text.
type asset struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

func newClip(build *manifest.Build, entry *manifest.Entry, stated release.Clip, items []item) *clip {
	c := &clip{Facts: facts(entry, stated), Length: entry.End - entry.Start, Items: items, Warnings: entry.Warnings}
	if entry.Video != nil {
		c.Video, c.Length = &video{entry.Video.Path}, entry.Video.Length
	} else if entry.Fingerprint.Check() == nil {
		c.Length = release.Seconds(entry.Fingerprint.Length()) // the span's end may be only a limit
	}
	for _, s := range entry.Stills {
		role := "context"
		if s.Evidence {
			role = "evidence"
		} else if s.Distractor {
			role = "distractor"
		}
		c.Stills = append(c.Stills, still{s.Path, s.At, role, s.Context})
	}

	bad := resized(build.Dir, entry.Files())
	read := func(file manifest.File) []byte {
		content, err := build.Read(file)
		if err != nil && !slices.Contains(bad, file.Path) {
			bad = append(bad, file.Path)
		}
		return content
	}
	c.addTranscript(entry.Transcript, read)
	for _, file := range entry.Assets {
		if name := path.Base(file.Path); path.Ext(name) == ".txt" {
			c.Assets = append(c.Assets, asset{Name: name, Text: string(read(file))})
		} else {
			c.Assets = append(c.Assets, asset{Name: name, Path: file.Path})
		}
	}
	if len(bad) > 0 {
		c.warn(ruleBadFile, "missing, or changed since the build: "+strings.Join(bad, ", ")+". Run 'benchcut verify', then the build again.")
	}
	return c
}

func (c *clip) warn(rule, message string) {
	c.Warnings = append(c.Warnings, manifest.Warning{Rule: rule, Message: message})
}

// resized names the files that are gone or have another size. Reading them all is verify's job.
func resized(dir string, files []manifest.File) (paths []string) {
	for _, file := range files {
		if info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(file.Path))); err != nil || info.Size() != file.Size {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (c *clip) addTranscript(recorded *manifest.Transcript, read func(manifest.File) []byte) {
	if recorded == nil {
		return
	}
	if recorded.VTT == nil {
		c.NoTranscript = "No transcript."
		c.warn(ruleNoTranscript, cmp.Or(recorded.Missing, "the build has no transcript"))
		return
	}
	vtt := read(*recorded.VTT)
	if vtt == nil {
		c.NoTranscript = recorded.VTT.Path + " is missing or damaged."
		return
	}
	words, err := transcript.Parse(vtt)
	if err != nil { // the build wrote it, so it can only lack words
		c.NoTranscript = "Nothing is said."
		return
	}
	for _, l := range words.Lines() {
		c.Lines = append(c.Lines, line{release.Seconds(l.Start), release.Seconds(l.End), l.Text})
	}
}

// facts are short phrases on where a clip comes from and how it was made.
func facts(entry *manifest.Entry, stated release.Clip) []string {
	var all []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	add(stated.Source != "", "source %s", stated.Source)
	add(len(stated.Splits) > 0, "split %s", strings.Join(stated.Splits, ", "))
	add(stated.YouTubeID != "", "YouTube %s", stated.YouTubeID)
	add(entry.End > 0 && entry.End.Duration() < release.NoEnd, "%s to %s s", entry.Start, entry.End)
	if s := entry.Source; s != nil {
		add(s.Kind != "", "from %s", cmp.Or(s.Name, strings.TrimSpace(s.Kind+" "+s.Stream)))
		add(s.OffsetFrom != "", "offset %s s (%s)", s.Offset, s.OffsetFrom)
	}
	if v := entry.Video; v != nil {
		add(true, "%d×%d, %d frames", v.Width, v.Height, v.Frames)
		add(!v.Sound, "no sound")
	}
	if t := entry.Transcript; t != nil {
		add(t.Track != "", "captions: %s", t.Track)
	}
	return all
}
