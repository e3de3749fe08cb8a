package pack

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// rowGroupBytes bounds what a writer, and later a reader, holds in memory.
const rowGroupBytes = 16 << 20

// A table writes one Parquet file. The name of the rows' Go type is stored in the file's schema, so
// renaming that type changes the bytes of a pack.
type table[Row any] struct {
	*parquet.GenericWriter[Row]
	buffered int64
}

func newTable[Row any](w io.Writer, options ...parquet.WriterOption) *table[Row] {
	common := []parquet.WriterOption{
		parquet.CreatedBy("benchcut", "", ""),
		parquet.Compression(&parquet.Snappy),
		parquet.DataPageStatistics(false),
		// JPEG gains nothing from the default's delta coding, and older readers lack it.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
	}
	return &table[Row]{GenericWriter: parquet.NewGenericWriter[Row](w, append(common, options...)...)}
}

// add writes rows that hold size bytes of media, and ends the row group if that fills it.
func (t *table[Row]) add(size int64, rows ...Row) error {
	if _, err := t.Write(rows); err != nil {
		return err
	}
	if t.buffered += size; t.buffered < rowGroupBytes {
		return nil
	}
	t.buffered = 0
	return t.Flush()
}
