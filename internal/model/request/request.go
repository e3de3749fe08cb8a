package request

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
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
	System  string // the system message, if there is one
	Parts   []Part
	Records []*prediction.Record // with the gold, which is no part of the message
	Clip    *manifest.Entry      // has only an ID where a request of text alone is about a clip that was not built
	Upload  string               // see Plan.Upload
	Split   string               // empty where the benchmark has none
	Plan    *Plan

	index int // in the plan
}

// A Part is text, or a file of the build that is still unread.
type Part struct {
	Kind    chat.Kind
	Text    string
	File    *manifest.File // nil for text, and in an outline for what is yet to be taken from the clip
	Context bool           // it stands for the clip as a whole: one of its frames, or its video
	At      time.Duration  // the time of such a frame

	derived bool // it is taken from the clip, and is none of the lock's files
}

// Request makes request i, from 0 to Len. Frames and audio that the build does not hold yet are
// taken from its clip or its source, and kept. It is safe for concurrent use.
func (p *Plan) Request(ctx context.Context, i int) (*Request, error) {
	r, err := p.Outline(i)
	if err != nil {
		return nil, err
	}
	got, err := p.taker(p.showsClip(p.prompts[i].Prompt)).take(ctx, r.Clip)
	if err != nil {
		return nil, err
	}
	for i := range r.Parts {
		switch part := &r.Parts[i]; {
		case !part.derived:
		case part.Kind == chat.Audio:
			part.File = got.audio
		case part.Kind == chat.Video:
			part.File = got.video
		default:
			at, _ := slices.BinarySearch(got.Moments, part.At)
			part.File = &got.frames[at]
		}
	}
	made := p.ffmpegVersions(r)
	for _, record := range r.Records {
		record.FFmpeg = made
	}
	return r, nil
}

// Outline is Request without any decoding, for a caller that only counts or compares.
func (p *Plan) Outline(i int) (*Request, error) {
	prompt := p.prompts[i]
	if p.growing != nil && p.lacks(prompt.Prompt, p.entry(prompt.ClipID)) != "" {
		return nil, ErrNotBuiltYet
	}
	r := &Request{
		ID: p.ID(i), System: cmp.Or(p.opts.System, prompt.System), Plan: p, Clip: p.entry(prompt.ClipID),
		Upload: p.Upload(i), index: i,
	}
	if splits := p.Key.SplitsOf(prompt.Items[0]); len(splits) > 0 {
		r.Split = cmp.Or(p.opts.Split, splits[0])
	}
	// The audio goes with the frames, or else comes last.
	audioAfter := slices.IndexFunc(prompt.Parts, func(part release.Part) bool { return part.Kind == release.Context })
	if audioAfter < 0 {
		audioAfter = len(prompt.Parts) - 1
	}
	between, err := p.interleaved(prompt.Prompt, r.Clip)
	if err != nil {
		return nil, err
	}
	for i, part := range prompt.Parts {
		if err := r.fill(part, between); err != nil {
			return nil, err
		}
		if p.opts.WithAudio && i == audioAfter {
			r.Parts = append(r.Parts, Part{Kind: chat.Audio, derived: true})
		}
	}

	r.Records = p.Records(i)
	digest := r.digest(prompt.System)
	for _, record := range r.Records {
		record.Digest, record.NoTranscript = digest, p.missesTranscript(prompt.Prompt, r.Clip)
		record.Sources.Video, record.Sources.Transcript = p.sources(prompt.Prompt, r.Clip)
	}
	return r, nil
}

// Records gives the items that request i answers, as far as the release alone tells of them.
func (p *Plan) Records(i int) []*prediction.Record {
	var records []*prediction.Record
	prompt, id := p.prompts[i], p.ID(i)
	for slot, item := range prompt.Items {
		if !p.Wants(item) {
			continue
		}
		order := prompt.orders[item.ID]
		record := &prediction.Record{RequestID: id, Run: p.Run, Item: prediction.Item{
			Shown: order.letters, Rotation: prompt.rotation, Slot: slot, Slots: len(prompt.Items),
		}}
		if order.rotations < len(item.Options) {
			record.Rotations = order.rotations
		}
		p.Key.Describe(record, item)
		records = append(records, record)
	}
	return records
}

// ID is the id of request i.
func (p *Plan) ID(i int) string {
	setting := strings.Join(append([]string{p.Run.Setting}, p.Run.Variations()...), "+")
	id := fmt.Sprintf("task-%s/%s/%s", p.Run.Task.Name, setting, p.prompts[i].ID)
	if p.opts.Circular {
		id += fmt.Sprint("/rotation-", p.prompts[i].rotation)
	}
	return id
}

// Scored lists the items of request i that have a gold answer.
func (p *Plan) Scored(i int) []string {
	var ids []string
	for _, item := range p.prompts[i].Items {
		if len(item.Gold) > 0 {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// ClipID names the clip that request i is about.
func (p *Plan) ClipID(i int) string { return p.prompts[i].ClipID }

// Upload names the video that request i is about. Clips of one upload have the same.
func (p *Plan) Upload(i int) string {
	clip := p.Key.Clip(p.ClipID(i))
	return clip.Video()
}

// fill adds a part. between are the lines of subtitles that go between the frames.
func (r *Request) fill(part release.Part, between []transcript.Line) error {
	if part.Kind == release.Text {
		r.addText(part.Text)
		return nil
	}
	if part.Kind == release.InterleavedTranscript && (r.Plan.interleaves() || r.Plan.drops(part)) {
		return nil
	} else if part.Kind == release.InterleavedTranscript {
		part.After = "\n" // as each line has between frames
	}
	if r.Plan.drops(part) {
		if isTranscript(part) && part.Before == "" { // its heading is in the text around it, and stays
			r.addText(transcriptWithheld)
		}
		return nil
	}
	r.addText(part.Before)
	switch file := fileOf(part, r.Clip); {
	case part.Kind == release.Context:
		if err := r.showClip(between); err != nil {
			return err
		}
	case isImage(part):
		r.Parts = append(r.Parts, Part{Kind: chat.Image, File: file})
	case file == nil:
		r.addText(transcriptMissing)
	default:
		text, err := r.Plan.readText(part, r.Clip, *file)
		if err != nil {
			return err
		}
		r.addText(text)
	}
	r.addText(part.After)
	return nil
}

func (p *Plan) readText(part release.Part, entry *manifest.Entry, file manifest.File) (string, error) {
	if part.Kind == release.SampledTranscript || part.Kind == release.InterleavedTranscript {
		return p.sampledText(entry, file)
	}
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
	return p.redactor.Apply(text), nil
}

// addText adds text to the message, as part of the text before it if there is any.
func (r *Request) addText(text string) {
	if last := len(r.Parts) - 1; last >= 0 && r.Parts[last].Kind == chat.Text {
		r.Parts[last].Text += text
	} else if text != "" {
		r.Parts = append(r.Parts, Part{Kind: chat.Text, Text: text})
	}
}

// addLine is addText, and keeps the text from running into the text before it.
func (r *Request) addLine(text string) {
	last := len(r.Parts) - 1
	if last >= 0 && r.Parts[last].Kind == chat.Text && !strings.HasSuffix(r.Parts[last].Text, "\n") {
		text = "\n" + text
	}
	r.addText(text)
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

func isTranscript(part release.Part) bool { return part.Kind.IsTranscript() }

// fileOf finds the one file that a part stands for, or returns nil. A still is taken only at its very time.
func fileOf(part release.Part, entry *manifest.Entry) *manifest.File {
	switch t := entry.Transcript; {
	case part.Kind == release.Still:
		i := slices.IndexFunc(entry.Stills, func(s manifest.Still) bool { return s.At.Duration() == part.At })
		if i >= 0 {
			return &entry.Stills[i].File
		}
	case part.Kind == release.AssetText || part.Kind == release.AssetImage:
		i := slices.IndexFunc(entry.Assets, func(f manifest.File) bool { return path.Base(f.Path) == part.Text })
		if i >= 0 {
			return &entry.Assets[i]
		}
	case part.Kind == release.Transcript && t != nil:
		return t.Text
	case isTranscript(part) && t != nil:
		return t.VTT
	}
	return nil
}

// String shows the message to a person, with each file's name on a line in its place.
func (r *Request) String() string {
	var text strings.Builder
	if r.System != "" {
		fmt.Fprintf(&text, "[system]\n%s\n[user]\n", r.System)
	}
	for _, part := range r.Parts {
		switch {
		case part.Kind == chat.Text:
			text.WriteString(strings.TrimSuffix(part.Text, "\n") + "\n")
		case part.Kind == chat.Image && part.derived:
			fmt.Fprintf(&text, "[image: the frame at %s s of %s]\n", release.Seconds(part.At), inputs.Origin(r.Clip))
		case part.Kind == chat.Video && part.derived:
			fmt.Fprintf(&text, "[video: a small copy of %s]\n", inputs.Origin(r.Clip))
		case part.derived && r.Clip.Audio != nil:
			fmt.Fprintf(&text, "[audio: from %s]\n", r.Clip.Audio.Path)
		case part.derived:
			fmt.Fprintf(&text, "[audio: from %s]\n", inputs.Origin(r.Clip))
		default:
			fmt.Fprintf(&text, "[%s: %s]\n", part.Kind, part.File.Path)
		}
	}
	return text.String()
}
