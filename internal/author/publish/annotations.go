package publish

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// writeAnnotations stages what the release's format knows of its files, and reads that back as a
// user will. All else that is published comes from this copy, and never from the author's.
func (p *publication) writeAnnotations(rel *release.Release) error {
	files, err := p.publicFiles(rel)
	if err != nil {
		return err
	}
	for _, file := range files {
		if isFootage(file.Name) && !p.WithFootage {
			return option.Errorf("the release includes images, video or captions, such as %s; "+
				"give %s if you have the right to publish them", file.Name, optionFootage)
		}
		if err := p.write(file.Name, func(w io.Writer) error { return p.copyKnown(w, rel, file) }); err != nil {
			return err
		}
	}
	if p.release, err = benchmarks.Open(p.dir, release.Options{Kind: rel.Kind}); err != nil {
		return fmt.Errorf("the published copy of the release cannot be read: %w", err)
	}
	if err := checkValid(p.release); err != nil {
		return fmt.Errorf("%w (in the copy to publish, which has only the fields of the release's format)", err)
	}
	if left := len(rel.Clips) - len(p.release.Clips); left > 0 {
		p.note("Left out %s that no question is about, and that could give a withheld span away.", plural.Count(left, "clip"))
	}
	if err := p.checkSameItems(rel); err != nil {
		return err
	}
	return p.checkSameRequests(rel)
}

func (p *publication) publicFiles(rel *release.Release) (files []release.File, err error) {
	if files, err = p.withoutGold(rel); err != nil {
		return nil, err
	}
	if rewriter, ok := rel.Benchmark.(release.Rewriter); ok {
		unread := rewriter.UnreadFields()
		for _, file := range slices.Sorted(maps.Keys(unread)) {
			p.noteLeftOut(file, unread[file])
		}
	}
	if keeper, ok := rel.Benchmark.(release.FigureKeeper); ok {
		for _, name := range keeper.BorrowedFigures(rel.Title) {
			p.note("Left out %s, whose figures describe another benchmark than %s.", name, rel.Title)
			files = slices.DeleteFunc(slices.Clone(files), func(file release.File) bool { return file.Name == name })
		}
	}
	if owner, ok := rel.Benchmark.(release.ImageOwner); ok {
		files = slices.Concat(files, owner.OwnImages())
	}
	return files, nil
}

func (p *publication) copyKnown(w io.Writer, rel *release.Release, file release.File) error {
	if file.Path == "" || isMedia(file.Name) {
		from, err := file.Open()
		if err != nil {
			return err
		}
		defer from.Close()
		_, err = io.Copy(w, from)
		return err
	}
	var fields []string
	if lister, ok := rel.Benchmark.(release.FieldLister); ok {
		fields = lister.Fields(file.Name)
	}
	leftOut, err := project(w, file, fields)
	p.noteLeftOut(file.Name, leftOut)
	return err
}

func (p *publication) noteLeftOut(file string, fields []string) {
	if len(fields) > 0 {
		p.note("Left out of %s, since nothing reads them: %s.", file, listOf(fields))
	}
}

// listOf shortens a list of a release's names for a message.
func listOf(names []string) string { return release.Printable(plural.List(names, 30)) }

func isMedia(name string) bool {
	return hasExtension(name, ".jpg .jpeg .png .webp .mp4 .mkv .webm .mov .wav .flac .mp3")
}

func isFootage(name string) bool { return isMedia(name) || hasExtension(name, ".vtt .srt") }

// checkReadsBack makes sure that the files around the annotations have not changed what they say.
func (p *publication) checkReadsBack() error {
	opts := release.Options{}
	if p.needsKind {
		opts.Kind = p.release.Kind
	}
	again, err := benchmarks.Open(p.dir, opts)
	if err != nil {
		return fmt.Errorf("the published folder cannot be read as a release: %w", err)
	}
	return p.checkSameItems(again)
}
