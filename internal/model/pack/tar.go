package pack

import (
	"archive/tar"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
)

// What a tar file takes besides its members' content.
const (
	tarEnd       = 1024
	tarPerMember = 1024 // a header, and padding
)

// A member is one file of a WebDataset sample. Its content is a file of the build, or else data.
type member struct {
	suffix string
	file   *manifest.File
	data   []byte
}

func (m member) size() int64 {
	if m.file != nil {
		return m.file.Size
	}
	return int64(len(m.data))
}

// writeMembers adds a sample to a tar file, with each member named <key>.<suffix>.
func writeMembers(w *tar.Writer, build *manifest.Build, key string, members ...member) error {
	for _, m := range members {
		header := &tar.Header{Name: key + "." + m.suffix, Size: m.size(), Mode: 0o644, ModTime: time.Unix(0, 0)}
		err := w.WriteHeader(header)
		if err != nil {
			return err
		}
		if m.file != nil {
			err = build.Copy(w, *m.file)
		} else {
			_, err = w.Write(m.data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
