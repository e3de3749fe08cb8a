package pack

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/model/request"
)

// features tells the datasets library that the images are images. It infers the other columns.
const features = `{"info":{"features":{"images":[{"_type":"Image"}]}}}`

// parquetDataset writes a Hugging Face dataset: Parquet files and a card.
type parquetDataset struct {
	*packer
	shards[*table[sample]]
}

func newParquet(p *packer) format {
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
	return &parquetDataset{p, shards[*table[sample]]{dir: p.dir, ext: ".parquet", maxBytes: p.ShardBytes, begin: begin}}
}

func (d *parquetDataset) add(r *request.Request) error {
	s := d.sampleOf(r)
	size, err := s.readFiles(r)
	if err != nil {
		return err
	}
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
	return d.writeCard(d.names(), d.ext, "")
}
