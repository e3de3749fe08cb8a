package pack

import (
	"archive/tar"
	"bytes"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/model/request"
)

// webDataset writes tar shards. The files of a sample share a name up to its first dot, so that
// name is a number: an id may have dots in it.
type webDataset struct {
	shards[*tar.Writer]
	samples int
}

func newWebDataset(dir *folder, _ []*request.Plan, opts Options) format {
	const tarEnd = 1024
	return &webDataset{shards: shards[*tar.Writer]{dir: dir, ext: ".tar", maxBytes: opts.ShardBytes - tarEnd, begin: tar.NewWriter}}
}

func (d *webDataset) add(r *request.Request) error {
	s, _, err := load(r)
	if err != nil {
		return err
	}
	type member struct {
		suffix string
		data   []byte
	}
	var members []member
	for i := range s.Content {
		if part := &s.Content[i]; part.Type == "image" {
			next := s.Images[len(members)]
			part.Image = fmt.Sprintf("%03d%s", len(members), strings.ToLower(path.Ext(next.Path)))
			members = append(members, member{part.Image, next.Bytes})
		}
	}
	var description bytes.Buffer
	if err := writeLine(&description, s); err != nil {
		return err
	}
	members = append(members, member{"json", description.Bytes()})

	var size int64
	for _, m := range members {
		size += int64(len(m.data)) + 1024 // its header, and padding
	}
	w, err := d.next(splitName(r), size)
	if err != nil {
		return err
	}
	for _, m := range members {
		header := tar.Header{Name: fmt.Sprintf("%08d.%s", d.samples, m.suffix), Size: int64(len(m.data)), Mode: 0o644, ModTime: time.Unix(0, 0)}
		if err := w.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := w.Write(m.data); err != nil {
			return err
		}
	}
	d.samples++
	return nil
}
