package pack

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"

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
	plans  []*request.Plan
	digest hash.Hash
}

type table struct {
	*parquet.GenericWriter[sample]
	buffered int64
}

// parquetOptions are those of every Parquet file of a pack.
func parquetOptions() []parquet.WriterOption {
	return []parquet.WriterOption{
		parquet.CreatedBy("benchcut", "", ""),
		parquet.Compression(&parquet.Snappy),
		parquet.DataPageStatistics(false),
		// JPEG gains nothing from the default's delta coding, and older readers lack it.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}
}

func newParquet(dir *folder, plans []*request.Plan, opts Options) format {
	options := append(parquetOptions(),
		parquet.KeyValueMetadata("huggingface", features),
		// Statistics would copy whole files and prompts into the footer, which is held to the end.
		parquet.SkipPageBounds("images", "list", "element", "bytes"),
		parquet.SkipPageBounds("audio", "bytes"),
		parquet.SkipPageBounds("video", "bytes"),
		parquet.SkipPageBounds("content", "list", "element", "text"),
		parquet.SkipPageBounds("prompt"),
	)
	begin := func(w io.Writer) *table {
		return &table{GenericWriter: parquet.NewGenericWriter[sample](w, options...)}
	}
	return &dataset{
		plans: plans, digest: sha256.New(),
		shards: shards[*table]{dir: dir, ext: ".parquet", maxBytes: opts.ShardBytes, begin: begin},
	}
}

func (d *dataset) add(r *request.Request) error {
	s, size, err := load(r)
	if err != nil {
		return err
	}
	fmt.Fprintln(d.digest, s.About, s.System, r.Records[0].Digest)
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
	return requestsCard(d.plans, d.names(), d.ext, d.digest).write(d.dir)
}
