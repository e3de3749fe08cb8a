package records

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// oversized holds files that claim to be one byte past the limit.
type (
	oversized     struct{ fs.FS }
	oversizedFile struct{ fs.File }
	oversizedInfo struct{ fs.FileInfo }
)

func (o oversized) Open(name string) (fs.File, error) {
	file, err := o.FS.Open(name)
	return oversizedFile{file}, err
}
func (oversizedFile) Stat() (fs.FileInfo, error) { return oversizedInfo{}, nil }
func (oversizedInfo) Size() int64                { return maxFile + 1 }

func TestFilePastTheLimitIsRefusedUnread(t *testing.T) {
	file := Embedded(oversized{fstest.MapFS{"r": {Data: []byte("{}")}}}, "r")
	_, err := file.Text()
	if err == nil {
		t.Fatal("it was read")
	}
	testenv.Contains(t, err.Error(), "r: the file is larger than the limit of 1024 MiB")
	if _, err := file.AnyLength().Text(); err != nil {
		t.Error(err)
	}
}
