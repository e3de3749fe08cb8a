package request

import (
	"crypto/sha256"
	"fmt"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/release"
)

// digest is stored, so what it hashes must not change. What is taken from a clip counts by its
// source, since another ffmpeg may give the same frame in other bytes.
// system is the benchmark's own message; the user's is part of the run's identity instead.
func (r *Request) digest(system string) string {
	hash := sha256.New()
	if system != "" {
		fmt.Fprintln(hash, "system", len(system), system)
	}
	for _, part := range r.Parts {
		switch {
		case part.Kind == chat.Text:
			fmt.Fprintln(hash, "text", len(part.Text), part.Text)
		case part.Kind == chat.Audio:
			fmt.Fprintln(hash, "sound", r.Clip.SoundID())
		case part.derived && part.Kind == chat.Video:
			fmt.Fprintln(hash, "small video", r.Plan.SmallVideo().ID(r.Clip))
		case part.derived:
			fmt.Fprintln(hash, "frame", r.Clip.FootageID(), int64(part.At), r.Plan.opts.MaxSide)
		case part.Kind == chat.Video:
			fmt.Fprintln(hash, "video", part.File.SHA256)
		default:
			fmt.Fprintln(hash, "image", part.File.SHA256)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// sources gives digests of the clip's video and audio, and of its transcript, where a prompt shows them.
func (p *Plan) sources(prompt release.Prompt, entry *manifest.Entry) (video, words string) {
	short := func(hash string) string { return hash[:min(12, len(hash))] }
	if p.opts.WithAudio || !p.opts.NoVideo && shows(prompt, release.Context, release.Still) {
		if entry.Footage() != nil {
			video = short(entry.FootageID())
		} else if files := entry.Files(); len(files) > 0 {
			video = short(files[0].SHA256)
		}
	}
	if !p.opts.NoTranscript && showsWords(prompt) {
		if words = "none"; entry.Transcript != nil && entry.Transcript.Text != nil {
			words = short(entry.Transcript.Text.SHA256)
		}
	}
	return video, words
}

// ffmpegVersions lists the versions of ffmpeg that made a request's files, where they are recorded.
func (p *Plan) ffmpegVersions(r *Request) []string {
	var files []manifest.File
	for _, part := range r.Parts {
		if part.File != nil {
			files = append(files, *part.File)
		}
	}
	return p.cache.FFmpegVersions(r.Clip, files)
}
