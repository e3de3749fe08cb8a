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

// parquetDataset writes a Hugging Face dataset: Parquet files and a card.
type parquetDataset struct {
	shards[*table[sample]]
	plans  []*request.Plan
	digest hash.Hash
}

func newParquet(dir *folder, plans []*request.Plan, opts Options) format {
	options := []parquet.WriterOption{
		parquet.KeyValueMetadata("huggingface", features),
		// Statistics would copy whole files and prompts into the footer, which is held to the end.
		parquet.SkipPageBounds("images", "list", "element", "bytes"),
		parquet.SkipPageBounds("audio", "bytes"),
		parquet.SkipPageBounds("video", "bytes"),
		parquet.SkipPageBounds("content", "list", "element", "text"),
		parquet.SkipPageBounds("prompt"),
	}
	begin := func(w io.Writer) *table[sample] { return newTable[sample](w, options...) }
	return &parquetDataset{
		plans: plans, digest: sha256.New(),
		shards: shards[*table[sample]]{dir: dir, ext: ".parquet", maxBytes: opts.ShardBytes, begin: begin},
	}
}

func (d *parquetDataset) add(r *request.Request) error {
	s := sampleOf(r)
	size, err := s.readFiles(r)
	if err != nil {
		return err
	}
	fmt.Fprintln(d.digest, s.About, s.System, r.Records[0].Digest)
	t, err := d.next(splitName(r), size)
	if err != nil {
		return err
	}
	return t.add(size, s)
}

func (d *parquetDataset) finish() error {
	if err := d.shards.finish(); err != nil {
		return err
	}
	return requestsCard(d.plans, d.names(), d.ext, d.digest).write(d.dir)
}
