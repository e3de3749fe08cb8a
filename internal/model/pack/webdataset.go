package pack

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/model/request"
)

// What a tar file takes besides its members' content.
const (
	tarEnd       = 1024
	tarPerMember = 1024 // a header, and padding
)

// webDataset writes tar shards. The files of a sample share a name up to its first dot, so that
// name is a number: an id may have dots in it.
type webDataset struct {
	shards[*tar.Writer]
	plans   []*request.Plan
	samples int
	// columns has the feature of each suffix, and uses how many members all samples have.
	columns map[string]string
	uses    int
	digest  hash.Hash
}

func newWebDataset(dir *folder, plans []*request.Plan, opts Options) format {
	return &webDataset{
		shards: shards[*tar.Writer]{dir: dir, ext: ".tar", maxBytes: opts.ShardBytes - tarEnd, begin: tar.NewWriter},
		plans:  plans, columns: map[string]string{}, digest: sha256.New(),
	}
}

// widestFirst sorts requests by their number of files. Without a card, the datasets library takes
// its columns from the first samples that it reads, and silently drops any other file.
func widestFirst(places []place) error {
	widths := make(map[place]int, len(places))
	for _, p := range places {
		r, err := p.plan.Outline(p.index)
		if err != nil {
			return err
		}
		for _, part := range r.Parts {
			if part.Text == "" {
				widths[p]++
			}
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return widths[b] - widths[a] })
	return nil
}

type member struct {
	suffix string
	data   []byte
}

func (d *webDataset) add(r *request.Request) error {
	s, _, err := load(r)
	if err != nil {
		return err
	}
	var members []member
	images := 0
	for i, part := range r.Parts {
		if part.File == nil {
			continue
		}
		m := member{suffix: strings.ToLower(strings.TrimPrefix(path.Ext(part.File.Path), "."))}
		switch s.Content[i].Type {
		case "audio":
			m.data = s.Audio.Bytes
		case "video":
			m.data = s.Video.Bytes
		default:
			m.suffix, m.data = fmt.Sprintf("%03d.%s", images, m.suffix), s.Images[images].Bytes
			images++
		}
		s.Content[i], d.columns[m.suffix] = contentOf(part, m.suffix), s.Content[i].Type
		members = append(members, m)
	}
	d.uses += len(members)
	fmt.Fprintln(d.digest, s.About, s.System, r.Records[0].Digest)
	var description bytes.Buffer
	if err := writeLine(&description, s); err != nil {
		return err
	}
	members = append(members, member{"json", description.Bytes()})

	var size int64
	for _, m := range members {
		size += int64(len(m.data)) + tarPerMember
	}
	w, err := d.next(splitName(r), size)
	if err != nil {
		return err
	}
	for _, m := range members {
		if err := writeMember(w, fmt.Sprintf("%08d.%s", d.samples, m.suffix), m.data); err != nil {
			return err
		}
	}
	d.samples++
	return nil
}

func tarHeader(name string, size int64) *tar.Header {
	return &tar.Header{Name: name, Size: size, Mode: 0o644, ModTime: time.Unix(0, 0)}
}

func writeMember(w *tar.Writer, name string, data []byte) error {
	if err := w.WriteHeader(tarHeader(name, int64(len(data)))); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}

// finish adds a card that names every column, where samples differ in their files.
func (d *webDataset) finish() error {
	if err := d.shards.finish(); err != nil || d.uses == d.samples*len(d.columns) {
		return err
	}
	var features strings.Builder
	for _, suffix := range slices.Sorted(maps.Keys(d.columns)) {
		fmt.Fprintf(&features, "  - {name: %q, dtype: %s}\n", suffix, d.columns[suffix])
	}
	c := requestsCard(d.plans, d.names(), d.ext, d.digest)
	c.Features = features.String() + sampleFeatures
	return c.write(d.dir)
}

// sampleFeatures are the columns of every sample, in a card's terms.
const sampleFeatures = `  - name: json
    struct:
    - {name: id, dtype: string}
    - {name: task, dtype: string}
    - {name: setting, dtype: string}
    - {name: clip_id, dtype: string}
    - {name: item_ids, sequence: string}
    - {name: answer, dtype: string}
    - {name: labels, dtype: string}
    - {name: captions, sequence: string}
    - {name: system, dtype: string}
    - {name: detail, dtype: string}
    - {name: prompt, dtype: string}
    - name: content
      list:
      - {name: type, dtype: string}
      - {name: text, dtype: string}
      - {name: image, dtype: string}
      - {name: audio, dtype: string}
      - {name: video, dtype: string}
  - {name: __key__, dtype: string}
  - {name: __url__, dtype: string}
`
