package multivation

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// The files beside the main file of an author's own benchmark.
const (
	ownName      = "benchmark.json"
	imagesFolder = "images"
)

// An ownBenchmark is an author's benchmark in this format, whose stories come from no other dataset.
type ownBenchmark struct {
	Name string `json:"name"`

	root, folder string
}

func (r *reader) readOwn(root, folder string) {
	file := records.In(root, path.Join(folder, ownName))
	if !file.Exists() {
		return
	}
	r.own = &ownBenchmark{root: root, folder: folder}
	if err := file.Decode(r.own); err != nil {
		r.report(records.Finding(err))
		return
	}
	r.release.Files = append(r.release.Files, file.Listed())
	if r.own.Name == "" {
		r.report(release.Position{File: file.Name}.Errorf(records.RuleBadValue, "name",
			"found nothing, expected the benchmark's name"))
		return
	}
	r.release.Title, r.release.Licence = r.own.Name, release.OwnTerms
}

// OwnImages lists the images of an author's own stories, by their names in the release. It is nil
// for MultivationBench itself.
func (b *benchmark) OwnImages() (files []release.File) {
	if b.own == nil {
		return nil
	}
	for _, s := range b.stories {
		for _, name := range s.images {
			files = append(files, b.own.image(name).Listed())
		}
	}
	slices.SortFunc(files, func(a, b release.File) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(files)
}

func (o *ownBenchmark) image(name string) records.File {
	return records.In(o.root, path.Join(o.folder, imagesFolder, name))
}

// image is datasets.image that first looks among an author's own images. Like footage, those are not
// among the release's Files, so nothing copies or publishes them by default.
func (b *benchmark) image(dataset, name string) (data []byte, video string, err error) {
	if b.own == nil {
		return b.datasets.image(dataset, name)
	}
	file := b.own.image(name)
	if !file.Exists() {
		if len(b.datasets.files[name]) == 0 {
			return nil, "", missingf("the release has no %s; put the image there, or name its folder with %s",
				file.Name, option.Media)
		}
		return b.datasets.image(dataset, name)
	}
	opened, err := file.Open()
	if err != nil {
		return nil, "", err
	}
	defer opened.Close()
	data, err = io.ReadAll(opened)
	return data, "", err
}
