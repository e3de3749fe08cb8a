package multivation

import (
	"io"
	"path"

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

// image is copies.image that first looks among an author's own images. Like footage, those are not
// among the release's Files, so nothing copies or publishes them unasked.
func (b *benchmark) image(dataset, name string) (data []byte, video string, err error) {
	if b.own == nil {
		return b.copies.image(dataset, name)
	}
	file := records.In(b.own.root, path.Join(b.own.folder, imagesFolder, name))
	if !file.Exists() {
		if len(b.copies.files[name]) == 0 {
			return nil, "", lackf("the release has no %s; put the image there, or name its folder with %s", file.Name, option.Media)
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
