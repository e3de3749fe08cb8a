package player

import (
	"path"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A Clip is what a page shows of a clip's files. Paths count from the build's folder.
type Clip struct {
	Length       release.Seconds `json:"length"`
	Video        *Video          `json:"video,omitempty"`
	Audio        string          `json:"audio,omitempty"` // the path, where there is only audio
	Stills       []Still         `json:"stills,omitempty"`
	Lines        []Line          `json:"lines,omitempty"`
	NoTranscript string          `json:"no_transcript,omitempty"` // why there are no Lines
	Assets       []Asset         `json:"assets,omitempty"`

	// Unreadable lists the files that were needed here, and are missing or damaged.
	Unreadable []string `json:"-"`
}

// A Still is a frame that the build extracted.
type Still struct {
	Path    string          `json:"path"`
	At      release.Seconds `json:"at"`
	Role    string          `json:"role"` // of its mark on the timeline
	Context bool            `json:"context,omitempty"`
}

// A Line is one line of the transcript.
type Line struct {
	Start release.Seconds `json:"start"`
	End   release.Seconds `json:"end"`
	Text  string          `json:"text"`
}

// An Asset is a restored image, which has a Path, or a restored text.
type Asset struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

// Load reads a clip's transcript, texts and frame times from the build.
func Load(build *manifest.Build, entry *manifest.Entry) *Clip {
	c := &Clip{Length: release.Seconds(entry.Length())}
	switch {
	case entry.Video != nil:
		var err error
		if c.Video, err = loadVideo(build.Dir, entry); err != nil {
			c.Unreadable = append(c.Unreadable, entry.Video.Path)
		}
	case entry.Audio != nil:
		c.Audio = entry.Audio.Path
	}
	for _, s := range entry.Stills {
		c.Stills = append(c.Stills, Still{s.Path, s.At, roleOf(s), s.Context})
	}
	c.addTranscript(build, entry.Transcript)
	for _, file := range entry.Assets {
		if name := path.Base(file.Path); path.Ext(name) == ".txt" {
			c.Assets = append(c.Assets, Asset{Name: name, Text: string(c.read(build, file))})
		} else {
			c.Assets = append(c.Assets, Asset{Name: name, Path: file.Path})
		}
	}
	return c
}

// LoadVideo is a clip with nothing but its video, which the entry must have.
func LoadVideo(build *manifest.Build, entry *manifest.Entry) *Clip {
	video, _ := loadVideo(build.Dir, entry) // the page says that it cannot play the file
	return &Clip{Length: release.Seconds(entry.Length()), Video: video}
}

func roleOf(still manifest.Still) string {
	switch {
	case still.Evidence:
		return "evidence"
	case still.Distractor:
		return "distractor"
	}
	return "context"
}

func (c *Clip) read(build *manifest.Build, file manifest.File) []byte {
	content, err := build.Read(file)
	if err != nil {
		c.Unreadable = append(c.Unreadable, file.Path)
	}
	return content
}

func (c *Clip) addTranscript(build *manifest.Build, recorded *manifest.Transcript) {
	if recorded == nil || recorded.VTT == nil {
		c.NoTranscript = "No transcript."
		return
	}
	vtt := c.read(build, *recorded.VTT)
	if vtt == nil {
		c.NoTranscript = recorded.VTT.Path + " is missing or damaged."
		return
	}
	words, err := transcript.Parse(vtt)
	if err != nil { // the build wrote it, so it can only lack words
		c.NoTranscript = "The clip has no speech."
		return
	}
	for _, l := range words.Lines() {
		c.Lines = append(c.Lines, Line{release.Seconds(l.Start), release.Seconds(l.End), l.Text})
	}
}
