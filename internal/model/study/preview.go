package study

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// What a preview assumes of a video that it has not seen.
const (
	assumedWidth, assumedHeight = 1280, 720
	assumedLength               = time.Minute // of a whole video
)

// previewOf gives the build that a release would make if every clip could be had. Runs are checked
// and sized on it before anything is built. It has no transcripts, and its other files are empty.
func previewOf(rel *release.Release, opts build.Options) (b *manifest.Build, remove func(), err error) {
	clips, err := opts.Select(rel)
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "benchcut-preview-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	assets, err := emptyAssets(rel, dir)
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, manifest.LockName), nil, 0o666)); err != nil {
		remove()
		return nil, nil, err
	}
	lock := &manifest.Lock{}
	for _, clip := range clips {
		entry := previewEntry(clip, opts)
		entry.Assets = assets[clip.ID]
		lock.Clips = append(lock.Clips, entry)
	}
	return &manifest.Build{Dir: dir, Lock: lock, Release: rel}, remove, nil
}

func previewEntry(clip release.Clip, opts build.Options) manifest.Entry {
	if clip.Withheld {
		return manifest.Entry{ID: clip.ID, Status: manifest.Withheld}
	}
	length := clip.End - clip.Start
	if clip.End == release.NoEnd {
		length = assumedLength
	}
	height := assumedHeight
	if opts.MaxHeight > 0 {
		height = min(height, opts.MaxHeight)
	}
	entry := manifest.Entry{ID: clip.ID, Status: manifest.OK, End: release.Seconds(length), Video: &manifest.Video{
		File:   manifest.File{SHA256: "preview of " + clip.ID},
		Length: release.Seconds(length), Width: assumedWidth * height / assumedHeight, Height: height, Sound: true,
	}}
	for _, at := range frames.Uniform(length, opts.Frames) {
		entry.Stills = append(entry.Stills, manifest.Still{At: release.Seconds(at), Context: true})
	}
	for _, at := range slices.Concat(clip.Evidence, clip.Distractors) {
		entry.Stills = append(entry.Stills, manifest.Still{At: release.Seconds(at)})
	}
	return entry
}

// emptyAssets gives each clip the assets that its prompts name, where clips are made of assets.
func emptyAssets(rel *release.Release, dir string) (map[string][]manifest.File, error) {
	if _, restores := rel.Benchmark.(release.Restorer); !restores {
		return nil, nil
	}
	byTask := map[string][]release.Item{}
	for item := range rel.Items() {
		byTask[item.Task] = append(byTask[item.Task], item)
	}
	assets, written := map[string][]manifest.File{}, map[string]bool{}
	empty := fmt.Sprintf("%x", sha256.Sum256(nil))
	for _, task := range rel.Tasks() {
		prompts, err := rel.Prompts(task.Name, task.Settings[0], byTask[task.Name])
		if err != nil {
			return nil, err
		}
		for _, prompt := range prompts {
			for _, part := range prompt.Parts {
				if part.Kind != release.AssetText && part.Kind != release.AssetImage {
					continue
				}
				file := manifest.File{Path: "assets/" + filepath.Base(part.Text), SHA256: empty}
				if !slices.Contains(assets[prompt.ClipID], file) {
					assets[prompt.ClipID] = append(assets[prompt.ClipID], file)
				}
				if part.Kind == release.AssetText {
					written[file.Path] = true
				}
			}
		}
	}
	err := os.Mkdir(filepath.Join(dir, "assets"), 0o777)
	for path := range written {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, filepath.FromSlash(path)), nil, 0o666))
	}
	return assets, err
}

// A likelyBuild is the build that a study is likely to ask about: the release as it is now, the clips
// that are built as the next build would leave them, and a preview of each other one.
type likelyBuild struct {
	*manifest.Build
	remove  func()
	assumed int      // the clips that are only a preview
	redone  []string // what would be built again
	// builtStories says that the clips are stories, whose assets are taken as they were last built.
	builtStories bool
	downloads    string // what the build would fetch from the Hub, if anything
	refusal      error  // why the build would not start
}

func (s *study) likelyBuild(ctx context.Context) (*likelyBuild, error) {
	built, err := manifest.Open(s.out)
	if err != nil && !errors.Is(err, manifest.ErrNoBuild) {
		return nil, err
	}
	b := &likelyBuild{}
	if b.Build, b.remove, err = previewOf(s.release, s.build); err != nil {
		return nil, err
	}
	forecast, refusal := build.NewForecast(ctx, s.needs(), s.release, s.build)
	if b.refusal = refusal; forecast != nil {
		b.downloads = forecast.Downloads()
	}
	if built == nil {
		b.assumed = len(b.Lock.Clips)
		return b, nil
	}
	_, b.builtStories = s.release.Benchmark.(release.Restorer)
	wantsVideo := !b.builtStories && !s.build.NoClips && s.build.Audio == nil
	clips := b.Lock.Clips[:0]
	for _, preview := range b.Lock.Clips {
		entry := built.Lock.Clip(preview.ID)
		if entry != nil && forecast != nil {
			entry = forecast.Clip(s.release.FindClip(preview.ID), *entry)
		}
		switch {
		case entry != nil:
			if wantsVideo && entry.Status == manifest.OK && entry.Video == nil {
				entry.Video = preview.Video
			}
			clips = append(clips, *entry)
		case !b.builtStories: // a preview's assets lie in another folder
			clips, b.assumed = append(clips, preview), b.assumed+1
		}
	}
	b.Dir, b.Lock.Clips = built.Dir, clips
	if forecast != nil {
		b.redone = forecast.Redone()
	}
	return b, nil
}
