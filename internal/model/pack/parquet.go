package pack

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/model/request"
)

// features tells the datasets library that the images are images. It infers the other columns.
const features = `{"info":{"features":{"images":[{"_type":"Image"}]}}}`

// rowGroupBytes bounds what a writer, and later a reader, holds in memory.
const rowGroupBytes = 16 << 20

// dataset writes a Hugging Face dataset: Parquet files and a card.
type dataset struct {
	shards[*table]
	plans []*request.Plan
	// digest of the rows goes into the card. The datasets library caches a folder by its base name
	// and its card, and would otherwise give an earlier pack's rows.
	digest hash.Hash
}

type table struct {
	*parquet.GenericWriter[sample]
	buffered int64
}

func newParquet(dir *folder, plans []*request.Plan, opts Options) format {
	return &dataset{plans: plans, digest: sha256.New(), shards: shards[*table]{
		dir: dir, ext: ".parquet", maxBytes: opts.ShardBytes,
		begin: func(w io.Writer) *table {
			return &table{GenericWriter: parquet.NewGenericWriter[sample](w,
				parquet.KeyValueMetadata("huggingface", features),
				parquet.CreatedBy("benchcut", "", ""),
				parquet.Compression(&parquet.Snappy),
				// Statistics would copy whole images and prompts into the footer, which is held to the end.
				parquet.SkipPageBounds("images", "list", "element", "bytes"),
				parquet.SkipPageBounds("content", "list", "element", "text"),
				parquet.SkipPageBounds("prompt"),
				parquet.DataPageStatistics(false),
				// JPEG gains nothing from the default's delta coding, and older readers lack it.
				parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
			)}
		},
	}}
}

func (d *dataset) add(r *request.Request) error {
	s, size, err := load(r)
	if err != nil {
		return err
	}
	fmt.Fprintln(d.digest, s.About, r.Records[0].Digest)
	t, err := d.next(splitName(r), size)
	if err != nil {
		return err
	}
	if _, err := t.Write([]sample{s}); err != nil {
		return err
	}
	if t.buffered += size; t.buffered < rowGroupBytes {
		return nil
	}
	t.buffered = 0
	return t.Flush()
}

func (d *dataset) finish() error {
	if err := d.shards.finish(); err != nil {
		return err
	}
	return d.dir.write("README.md", []byte(d.card()))
}

func (d *dataset) card() string {
	rel := d.plans[0].Build.Release
	var card strings.Builder
	fmt.Fprintf(&card, "---\npretty_name: %q\nlicense: other\ntask_categories:\n- visual-question-answering\n", rel.Title)
	fmt.Fprintf(&card, "configs:\n- config_name: default\n  description: rows %.8x\n  data_files:\n", d.digest.Sum(nil))
	for _, split := range d.names() {
		fmt.Fprintf(&card, "  - split: %q\n    path: %q\n", split, split+"-*-of-*.parquet")
	}
	fmt.Fprintf(&card, "---\n\n# %s\n\nRequests rebuilt by benchcut from the benchmark's annotations, one in each row.\n\n", rel.Title)
	for _, plan := range d.plans {
		fmt.Fprintf(&card, "    %s\n", strings.Join(strings.Fields(plan.Summary()), " "))
	}
	fmt.Fprintf(&card, cardText, rel.Licence)
	return card.String()
}

const cardText = `
| Column | Holds |
|---|---|
| id | The request's id, which gold.jsonl calls custom_id |
| task, setting, clip_id, item_ids | What it asks about |
| prompt | The text of the message |
| images | Its images, in order |
| content | Text and images as they alternate; each part of type image is the next of images |
| answer | The right reply, with ? for a value that has no gold. Never show it to the model |

## Licence

%s

## Limits of use

- The images and transcripts come from videos that stay under their owners' terms. Do not
  redistribute them, and so do not make this dataset public.
- The annotations have their own licence, named above.
- The benchmark measures models. It is not for scoring real people without their knowledge.
`
