package parquetfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

// An Object is one row, in the types that JSON is parsed into, with numbers as json.Number.
type Object struct {
	Value map[string]any
	Size  int // about the bytes that it would take as text
}

// Objects yields the rows with all their nesting. An error comes last.
func (f *File) Objects() iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		next, total := f.objectReader(), 0
		for range f.Rows {
			object, err := next()
			if total += object.Size; total > 2*maxRead {
				err = fmt.Errorf("it holds more than the limit of %d MB", 2*maxRead>>20)
			}
			if !yield(object, err) || err != nil {
				return
			}
		}
	}
}

// Select reads only the named columns, and yields rows whose values are texts or lists of texts.
// The rows share one map.
func (f *File) Select(names []string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		columns := slices.DeleteFunc(slices.Clone(f.Columns), func(c Column) bool {
			return !slices.Contains(names, c.Name)
		})
		texts := make([][][]string, len(columns))
		for i, column := range columns {
			var err error
			if texts[i], err = f.Read(column, 0, f.Rows); err != nil {
				yield(Object{}, err)
				return
			}
		}
		object := Object{Value: map[string]any{}}
		for row := range f.Rows {
			object.Size = 0
			for i, column := range columns {
				object.set(column, texts[i][row])
				texts[i][row] = nil
			}
			if !yield(object, nil) {
				return
			}
		}
	}
}

func (o *Object) set(column Column, texts []string) {
	for _, text := range texts {
		o.Size += len(text) + stringHeader
	}
	if !column.IsList {
		o.Value[column.Name] = texts[0]
		return
	}
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	o.Value[column.Name] = list
}

func (f *File) objectReader() func() (Object, error) {
	var reader *parquet.Reader //nolint:staticcheck // the generic reader needs the rows' type beforehand
	return func() (object Object, err error) {
		defer recoverDamage(&err)
		if reader == nil {
			if err := f.checkChunks(); err != nil {
				return object, err
			}
			reader = parquet.NewReader(f.footer)
		}
		object.Value = map[string]any{}
		if err := reader.Read(&object.Value); errors.Is(err, io.EOF) {
			return object, errors.New("the file is damaged: it has fewer rows than it says")
		} else if err != nil {
			return object, err
		}
		plain(object.Value, &object.Size)
		return object, nil
	}
}

func (f *File) checkChunks() error {
	for _, group := range f.footer.Metadata().RowGroups {
		for _, column := range group.Columns {
			if size := column.MetaData.TotalUncompressedSize; size > maxChunk {
				return fmt.Errorf("a column has a part of %d bytes, and the limit is %d", size, int64(maxChunk))
			}
		}
	}
	return nil
}

// plain turns the library's types into JSON's, in place where it can.
func plain(value any, size *int) any {
	*size += stringHeader
	switch v := value.(type) {
	case nil, bool:
		return v
	case string:
		*size += len(v)
		return strings.ToValidUTF8(v, "\uFFFD")
	case []byte:
		return plain(string(v), size)
	case float32:
		return decimal(float64(v), 32)
	case float64:
		return decimal(v, 64)
	case int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64:
		return json.Number(fmt.Sprint(v))
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano)
	case []any:
		for i := range v {
			v[i] = plain(v[i], size)
		}
		return v
	case map[string]any:
		for key := range v {
			v[key] = plain(v[key], size)
		}
		return v
	}
	return fmt.Sprint(value)
}

// decimal gives null for NaN, which is how pandas marks a missing number.
func decimal(number float64, bits int) any {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	return json.Number(strconv.FormatFloat(number, 'f', -1, bits))
}
