package parquetfile

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

type picture struct {
	Bytes []byte `parquet:"bytes"`
	Path  string `parquet:"path"`
}

type row struct {
	ID      int64     `parquet:"id"`
	Seconds float64   `parquet:"seconds"`
	Note    *string   `parquet:"note,optional"`
	Words   []string  `parquet:"words,list"`
	Bare    []int32   `parquet:"bare"`
	Images  []picture `parquet:"images,list"`
}

func sample(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sample.parquet")
	rows := []row{
		{ID: 9007199254740993, Seconds: 123.456789012, Note: new("hello"), Words: []string{"a", "", "c"}, Bare: []int32{1, 2}},
		{ID: 2},
		{ID: 3, Words: []string{"d"}, Images: []picture{{Bytes: []byte{0xff, 0}}, {Bytes: []byte{1}}}},
	}
	if err := parquet.WriteFile(path, rows, parquet.MaxRowsPerRowGroup(2)); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, path string) (*File, error) {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return Open(f)
}

func TestRead(t *testing.T) {
	f, err := open(t, sample(t))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][][]string{
		"id":           {{"9007199254740993"}, {"2"}, {"3"}},
		"seconds":      {{"123.456789012"}, {"0"}, {"0"}},
		"note":         {{"hello"}, {""}, {""}},
		"words":        {{"a", "", "c"}, nil, {"d"}},
		"bare":         {{"1", "2"}, nil, nil},
		"images.bytes": {nil, nil, {"\xff\x00", "\x01"}},
	} {
		column, found := f.Column(name)
		if !found {
			t.Fatalf("no column %s in %v", name, f.Columns)
		}
		for first := range 3 {
			for end := first + 1; end <= 3; end++ {
				if got, err := f.Read(column, first, end); err != nil || !reflect.DeepEqual(got, want[first:end]) {
					t.Errorf("%s[%d:%d] = %q, %v; want %q", name, first, end, got, err, want[first:end])
				}
			}
		}
	}
}

func TestPointerFileIsNamed(t *testing.T) {
	_, err := open(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), "qas.parquet"), "oid sha256:00\nsize 12345\n"))
	if err == nil || !strings.Contains(err.Error(), "Git LFS") {
		t.Errorf("got %v", err)
	}
}

func TestDamageIsAnErrorAndNoCrash(t *testing.T) {
	path := sample(t)
	whole := testenv.ReadFile(t, path)
	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 200 {
		data := []byte(whole)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		f, err := open(t, path)
		if err != nil {
			refused++
			continue
		}
		for _, column := range f.Columns {
			if rows, err := f.Read(column, 0, f.Rows); err != nil {
				refused++
			} else if len(rows) != f.Rows {
				t.Errorf("%s: %d rows of %d, and no error", column.Name, len(rows), f.Rows)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
