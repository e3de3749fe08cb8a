package build

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// withHub has the stores follow the run's network options, and report to its Progress.
func (b *builder) withHub(ctx context.Context) context.Context {
	var mu sync.Mutex
	return hub.With(ctx, b.Network, func(line string) {
		if b.meter != nil {
			b.meter.Printf("%s", line)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintln(b.Progress, progress.Plain(line))
	})
}

// pin notes the commit of each dataset on the Hub that the run names, and gives the folders of media that commit.
func (b *builder) pin(ctx context.Context) error {
	earlier := manifest.Revisions(b.Out)
	b.revisions = map[string]string{}
	if from := b.release.Hub; from != nil {
		b.revisions[from.Dataset] = from.Commit
	}
	b.Media = slices.Clone(b.Media)
	locations := []*string{&b.Excerpts}
	for i := range b.Media {
		locations = append(locations, &b.Media[i])
	}
	for _, location := range locations {
		if !hub.IsAddress(*location) {
			continue
		}
		if b.restorer != nil {
			return option.Errorf("%s: the sources of %s must be on this disk; download %s, and name its folder",
				option.Media, b.release.Title, *location)
		}
		named, err := hub.Parse(*location)
		if err != nil {
			return err
		}
		if b.revisions[named.Dataset()] == "" {
			pinned, err := hub.Pin(ctx, named, earlier)
			if err != nil {
				return err
			}
			b.revisions[named.Dataset()] = pinned.Revision
		}
		*location = named.At(b.revisions[named.Dataset()]).String()
	}
	return nil
}

// header is the lock's. It keeps the commit of a dataset that this run does not name, since clips may be from there.
// Call it with the folder claimed, when no other shard can be pinning.
func (b *builder) header() (manifest.Header, error) {
	header := state.HeaderOf(b.release)
	header.Revisions = maps.Clone(b.revisions)
	named := map[string]bool{}
	for dataset := range b.revisions {
		named[withoutRevision(dataset)] = true
	}
	for dataset, commit := range manifest.Revisions(b.Out) {
		if now := b.revisions[dataset]; now != "" && now != commit {
			return header, fmt.Errorf("%s has pinned %s at the commit %s, and it was opened at %s; open it for that build, "+
				"as running the command again does, or name %s@%s to move on", b.Out, dataset, commit, now, withoutRevision(dataset), now)
		} else if !named[withoutRevision(dataset)] {
			header.Revisions[dataset] = commit
		}
	}
	return header, nil
}

func withoutRevision(dataset string) string {
	name, _, _ := strings.Cut(dataset, "@")
	return name
}

// announceDownloads says how much the jobs will fetch from the Hub.
func (b *builder) announceDownloads(ctx context.Context, jobs []schedule.Job) {
	if len(b.revisions) == 0 || hub.IsOffline(ctx) {
		return
	}
	clips := make([]*release.Clip, len(jobs))
	for i, job := range jobs {
		clips[i] = &b.release.Clips[job.Clip]
	}
	if files, bytes := b.finder.PlanDownloads(clips); files > 0 {
		fmt.Fprintf(b.Progress, "Downloading %s, %s, from the Hub.\n", plural.Count(files, "media file"), cache.FormatSize(bytes))
		hub.Expect(ctx, bytes)
	}
}

// Downloads says how much Run would fetch from the Hub. It is empty if that is nothing.
func (f *Forecast) Downloads() string {
	b := f.builder
	if len(b.revisions) == 0 || b.Network == nil || b.restorer != nil {
		return ""
	}
	var clips []*release.Clip
	for _, i := range b.selected {
		t := &task{}
		t.Clip = &b.release.Clips[i]
		t.MatchTarget, t.Files, t.Old = b.finder.MatchTarget(t.Clip), b.finder.Candidates(t.Clip), state.RecordIn(b.Out, t.Clip.ID)
		if t.Old.Built != nil {
			b.findStale(t)
		}
		if t.Old.Built == nil || len(t.changes) > 0 || source.Superseded(t.Files, t.Old) {
			clips = append(clips, t.Clip)
		}
	}
	files, bytes := b.finder.PlanDownloads(clips)
	if files == 0 {
		return ""
	}
	return fmt.Sprintf("The build would download %s, %s, from the Hub.", plural.Count(files, "media file"), cache.FormatSize(bytes))
}
