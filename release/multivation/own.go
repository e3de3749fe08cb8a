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

// What stands beside the main file of an author's own benchmark.
const (
	ownName      = "benchmark.json"
	imagesFolder = "images"
)

// own describes an author's benchmark in this format, whose stories come from no other dataset.
type own struct {
	Name string `json:"name"`

	root, folder string
}

func (r *reader) readOwn(root, folder string) {
	file := records.In(root, path.Join(folder, ownName))
	if !file.Exists() {
		return
	}
	r.own = &own{root: root, folder: folder}
	if err := file.Decode(r.own); err != nil {
		r.unreadable(records.Finding(err))
		return
	}
	r.release.Files = append(r.release.Files, file.Listed())
	if r.own.Name == "" {
		r.unreadable(release.Position{File: file.Name}.Errorf(records.RuleBadValue, "name",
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

func (o *own) image(name string) records.File {
	return records.In(o.root, path.Join(o.folder, imagesFolder, name))
}

// image is copies.image that first looks among an author's own images. Like footage, those are not
// among the release's Files, so nothing copies or publishes them unasked.
func (b *benchmark) image(dataset, name string) (data []byte, video string, err error) {
	if b.own == nil {
		return b.copies.image(dataset, name)
	}
	file := b.own.image(name)
	if !file.Exists() {
		if len(b.copies.files[name]) == 0 {
			return nil, "",
				lackf("the release has no %s; put the image there, or name its folder with %s", file.Name, option.Media)
		}
		return b.copies.image(dataset, name)
	}
	opened, err := file.Open()
	if err != nil {
		return nil, "", err
	}
	defer opened.Close()
	data, err = io.ReadAll(opened)
	return data, "", err
}
