package review

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/web/player"
	"github.com/benchcut/benchcut/release"
)

// The warnings that the page adds to those of the lock.
const (
	ruleBadFile      = "bad-file"
	ruleBadSource    = "bad-source"
	ruleNoTranscript = "no-transcript"
)

// A clip is what the page reads when a clip is opened or searched.
type clip struct {
	*player.Clip
	Facts    []string           `json:"facts,omitempty"`
	Names    []string           `json:"names,omitempty"` // of its source, for the search
	Labels   []note             `json:"labels,omitempty"`
	Items    []item             `json:"items,omitempty"`
	Warnings []manifest.Warning `json:"warnings,omitempty"`
	NoVideo  string             `json:"no_video,omitempty"` // why its source is not played

	entry     *manifest.Entry
	task      release.Task // the first that asks about it
	hasSource bool         // it is read in place, and is as the lock says
}

// loadClips gives what the page shows of each clip in the lock.
func loadClips(build *manifest.Build) (clips []*clip) {
	items, tasks := map[string][]item{}, map[string]release.Task{}
	for _, task := range build.Release.Tasks() {
		tasks[task.Name] = task
	}
	for it := range build.Release.Items() {
		if build.Lock.Clip(it.ClipID) != nil {
			items[it.ClipID] = append(items[it.ClipID], newItem(tasks[it.Task], it))
		}
	}
	usual := gold.UsualTasks(build.Release)
	for i, entry := range build.Lock.Clips {
		stated := cmp.Or(build.Release.FindClip(entry.ID), &release.Clip{})
		c := newClip(build, &build.Lock.Clips[i], stated, items[entry.ID])
		for _, task := range slices.Backward(usual) {
			if slices.ContainsFunc(c.Items, func(it item) bool { return it.Task == task.Name }) {
				c.task = task
			}
		}
		clips = append(clips, c)
	}
	return clips
}

func newClip(build *manifest.Build, entry *manifest.Entry, stated *release.Clip, items []item) *clip {
	c := &clip{
		Clip:   player.Load(build, entry),
		Facts:  facts(entry, stated),
		Names:  sourceNames(entry, stated),
		Labels: labels(stated),
		Items:  items,
		entry:  entry,
	}
	for _, warning := range entry.Warnings {
		warning.Message = manifest.Respell(warning.Message)
		c.Warnings = append(c.Warnings, warning)
	}
	if t := entry.Transcript; t != nil && t.VTT == nil {
		c.warn(ruleNoTranscript, cmp.Or(t.Missing, "the build has no transcript"))
	}
	bad := slices.Concat(missingOrResized(build.Dir, entry.Files()), c.Unreadable)
	if slices.Sort(bad); len(bad) > 0 {
		c.warn(ruleBadFile, "missing, or changed since the build: "+strings.Join(slices.Compact(bad), ", ")+
			". Run 'benchcut verify', then build again.")
	}
	return c
}

func (c *clip) warn(rule, message string) {
	c.Warnings = append(c.Warnings, manifest.Warning{Rule: rule, Message: message})
}

// missingOrResized checks only the files' sizes. Reading them all is verify's job.
func missingOrResized(dir string, files []manifest.File) (paths []string) {
	for _, file := range files {
		info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(file.Path)))
		if err != nil || info.Size() != file.Size {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func sourceNames(entry *manifest.Entry, stated *release.Clip) []string {
	names := []string{stated.YouTubeID, stated.LocalFile}
	if entry.Source != nil {
		names = append(names, entry.Source.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// labels is what a dataset says of a clip, apart from any question.
func labels(stated *release.Clip) []note {
	var notes []note
	texts := stated.LabelTexts()
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		notes = append(notes, note{name, strings.Join(texts[name], ", ")})
	}
	for _, caption := range stated.Captions {
		notes = append(notes, note{"caption", caption})
	}
	return notes
}

// facts are short phrases on where a clip comes from and how it was made.
func facts(entry *manifest.Entry, stated *release.Clip) []string {
	var all []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	add(stated.Source != "", "source %s", stated.Source)
	add(len(stated.Splits) > 0, "split %s", strings.Join(stated.Splits, ", "))
	add(stated.YouTubeID != "", "YouTube %s", stated.YouTubeID)
	add(stated.IsWhole(), "the whole video")
	hasEnd := entry.End > 0 && entry.End.Duration() < release.NoEnd
	add(hasEnd, "%s to %s s", entry.Start, entry.End)
	add(!hasEnd && entry.Start > 0, "from %s s to the end", entry.Start)
	if s := entry.Source; s != nil {
		add(s.Kind != "", "from %s", cmp.Or(s.Name, strings.TrimSpace(s.Kind+" "+s.Stream)))
		add(s.OffsetFrom != "", "offset %s s (%s)", s.Offset, s.OffsetFrom)
	}
	add(entry.InPlace != nil, "read in place")
	if v := entry.Footage(); v != nil {
		add(true, "%d×%d, %d frames", v.Width, v.Height, v.Frames)
		add(!v.Sound, "no audio")
	}
	add(entry.Audio != nil && entry.InPlace == nil, "audio only")
	if t := entry.Transcript; t != nil {
		add(t.Model != "", "transcribed by %s", t.Model)
		add(t.Track != "", "captions: %s", t.Track)
	}
	return all
}
