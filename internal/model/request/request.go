package request

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// What stands in a transcript's place. An empty one would tell the model that nobody speaks.
const (
	transcriptMissing  = "(No transcript is available for this clip.)"
	transcriptWithheld = "(The transcript is not shown.)"
	transcriptEmpty    = "(The captions have no words in this clip.)"
)

// A Request is one user message, and the items that its reply answers.
type Request struct {
	// ID names the task, the setting and any variation besides the prompt, so that replies are
	// never matched with the gold of other requests.
	ID      string
	Parts   []Part
	Records []*prediction.Record // with the gold, which is no part of the message
	Clip    *manifest.Entry
	Upload  string // see Plan.Upload
	Split   string // empty where the benchmark has none
	Plan    *Plan
}

// A Part is text or, where Image is set, an image of the build, still unread.
type Part struct {
	Text    string
	Image   *manifest.File
	Context bool // one of the stills that stand for the clip as a whole
}

// Request makes request i, from 0 to Len.
func (p *Plan) Request(i int) (*Request, error) {
	prompt := p.prompts[i]
	r := &Request{Plan: p, Clip: p.Build.Lock.Clip(prompt.ClipID), Upload: p.Upload(i)}
	r.ID = fmt.Sprintf("task-%s/%s/%s", p.Run.Task.Name, strings.Join(append([]string{p.Run.Setting}, p.Run.Variations()...), "+"), prompt.ID)
	if splits := p.splitsOf(prompt.Items[0]); len(splits) > 0 {
		r.Split = cmp.Or(p.opts.Split, splits[0])
	}
	for _, part := range prompt.Parts {
		if err := r.fill(part); err != nil {
			return nil, err
		}
	}

	digest := r.digest()
	for slot, item := range prompt.Items {
		if !p.wants(item) {
			continue
		}
		r.Records = append(r.Records, &prediction.Record{
			ItemID: item.ID, RequestID: r.ID, Gold: item.Gold, Run: p.Run,
			Item: prediction.Item{
				Clip: item.ClipID, Groups: p.groupsOf(item), Options: len(item.Options), Shown: p.shown[item.ID],
				Slot: slot, Slots: len(prompt.Items), Digest: digest, NoTranscript: p.missesTranscript(prompt, r.Clip),
			},
		})
	}
	return r, nil
}

// Upload names the video that request i is about. Clips of one upload have the same.
func (p *Plan) Upload(i int) string {
	clip := p.clip(p.prompts[i].ClipID)
	return cmp.Or(clip.YouTubeID, clip.URL, clip.ID)
}

func (r *Request) fill(part release.Part) error {
	if part.Kind == release.Text {
		r.say(part.Text)
		return nil
	}
	if r.Plan.drops(part) {
		if isTranscript(part) && part.Before == "" { // its heading is in the text around it, and stays
			r.say(transcriptWithheld)
		}
		return nil
	}
	r.say(part.Before)
	files := filesOf(part, r.Clip)
	switch {
	case isImage(part):
		for _, file := range files {
			r.Parts = append(r.Parts, Part{Image: &file, Context: part.Kind == release.Context})
		}
	case len(files) == 0:
		r.say(transcriptMissing)
	default:
		text, err := r.Plan.words(part, files[0])
		if err != nil {
			return err
		}
		r.say(text)
	}
	r.say(part.After)
	return nil
}

func (p *Plan) words(part release.Part, file manifest.File) (string, error) {
	data, err := p.Build.Read(file)
	if err != nil {
		return "", err
	}
	if part.Kind == release.TimedTranscript {
		if data, err = transcript.Timed(data); err != nil {
			return "", fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	text := string(data)
	if isTranscript(part) {
		text = cmp.Or(strings.TrimSpace(text), transcriptEmpty)
	}
	return p.opts.Redact.Apply(text), nil
}

// say adds text to the message, as part of the text before it if there is any.
func (r *Request) say(text string) {
	if last := len(r.Parts) - 1; last >= 0 && r.Parts[last].Image == nil {
		r.Parts[last].Text += text
	} else if text != "" {
		r.Parts = append(r.Parts, Part{Text: text})
	}
}

func (r *Request) digest() string {
	hash := sha256.New()
	for _, part := range r.Parts {
		if part.Image != nil {
			fmt.Fprintln(hash, "image", part.Image.SHA256)
		} else {
			fmt.Fprintln(hash, "text", len(part.Text), part.Text)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (p *Plan) drops(part release.Part) bool {
	if isImage(part) {
		return p.opts.NoVideo
	}
	return p.opts.NoTranscript
}

func isImage(part release.Part) bool {
	return part.Kind == release.Still || part.Kind == release.Context || part.Kind == release.AssetImage
}

func isTranscript(part release.Part) bool {
	return part.Kind == release.Transcript || part.Kind == release.TimedTranscript
}

// filesOf finds the files that a part stands for. A still is taken only at its very time.
func filesOf(part release.Part, entry *manifest.Entry) []manifest.File {
	switch t := entry.Transcript; {
	case part.Kind == release.Context:
		return contextStills(entry)
	case part.Kind == release.Still:
		if i := slices.IndexFunc(entry.Stills, func(s manifest.Still) bool { return s.At.Duration() == part.At }); i >= 0 {
			return []manifest.File{entry.Stills[i].File}
		}
	case part.Kind == release.AssetText || part.Kind == release.AssetImage:
		if i := slices.IndexFunc(entry.Assets, func(f manifest.File) bool { return path.Base(f.Path) == part.Text }); i >= 0 {
			return entry.Assets[i : i+1]
		}
	case part.Kind == release.Transcript && t != nil && t.Text != nil:
		return []manifest.File{*t.Text}
	case part.Kind == release.TimedTranscript && t != nil && t.VTT != nil:
		return []manifest.File{*t.VTT}
	}
	return nil
}

func contextStills(entry *manifest.Entry) []manifest.File {
	var files []manifest.File
	for _, still := range entry.Stills {
		if still.Context {
			files = append(files, still.File)
		}
	}
	return files
}

// String shows the message to a person, with each image's name on a line in its place.
func (r *Request) String() string {
	var text strings.Builder
	for _, part := range r.Parts {
		if part.Image != nil {
			fmt.Fprintf(&text, "[image: %s]\n", part.Image.Path)
		} else {
			text.WriteString(strings.TrimSuffix(part.Text, "\n") + "\n")
		}
	}
	return text.String()
}
