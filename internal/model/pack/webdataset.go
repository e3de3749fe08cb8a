package pack

import (
	"archive/tar"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/request"
)

// webDataset writes tar shards. The files of a sample share a name up to its first dot, so that
// name is a number: an id may have dots in it.
type webDataset struct {
	*packer
	shards[*tar.Writer]
	samples int
	columns map[string]string // the feature type of each suffix
	files   int               // of media, in all samples
}

func newWebDataset(p *packer) format {
	tars := shards[*tar.Writer]{dir: p.dir, ext: ".tar", maxBytes: p.ShardBytes - tarEnd, begin: tar.NewWriter}
	return &webDataset{packer: p, shards: tars, columns: map[string]string{}}
}

// sortByMostFiles sorts requests by their number of files. Without a card, the datasets library takes
// its columns from the first samples that it reads, and silently drops any other file.
func sortByMostFiles(refs []requestRef) error {
	files := make(map[requestRef]int, len(refs))
	for _, p := range refs {
		r, err := p.plan.Outline(p.index)
		if err != nil {
			return err
		}
		for _, part := range r.Parts {
			if part.Text == "" {
				files[p]++
			}
		}
	}
	slices.SortStableFunc(refs, func(a, b requestRef) int { return files[b] - files[a] })
	return nil
}

func (d *webDataset) add(r *request.Request) error {
	s := d.sampleOf(r)
	var members []member
	images := 0
	for i, part := range r.Parts {
		if part.File == nil {
			continue
		}
		m := member{suffix: strings.ToLower(extension(*part.File)), file: part.File}
		if part.Kind == chat.Image {
			m.suffix = fmt.Sprintf("%03d.%s", images, m.suffix)
			images++
		}
		s.Content[i], d.columns[m.suffix] = contentOf(part, m.suffix), s.Content[i].Type
		members = append(members, m)
	}
	d.files += len(members)
	var description bytes.Buffer
	if err := writeLine(&description, s); err != nil {
		return err
	}
	members = append(members, member{suffix: "json", data: description.Bytes()})

	var size int64
	for _, m := range members {
		size += m.size() + tarPerMember
	}
	w, err := d.next(splitName(r), size)
	if err != nil {
		return err
	}
	key := fmt.Sprintf("%08d", d.samples)
	d.samples++
	return writeMembers(w, r.Plan.Build, key, members...)
}

// finish adds a card that names every column, where samples differ in their files.
func (d *webDataset) finish() error {
	if err := d.shards.finish(); err != nil || d.files == d.samples*len(d.columns) {
		return err
	}
	var features strings.Builder
	for _, suffix := range slices.Sorted(maps.Keys(d.columns)) {
		fmt.Fprintf(&features, "  - {name: %q, dtype: %s}\n", suffix, d.columns[suffix])
	}
	return d.writeCard(d.names(), d.ext, features.String()+sampleFeatures)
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
