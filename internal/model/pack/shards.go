package pack

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// shards distributes records over series of files named <series>-00000-of-00003<ext>, so that a
// missing file shows. W is a format's writer of one file.
type shards[W io.Closer] struct {
	dir        *folder
	ext        string
	maxBytes   int64
	maxRecords int // 0 for no limit
	begin      func(io.Writer) W

	series map[string]*series[W]
}

type series[W io.Closer] struct {
	files   int
	file    *file
	writer  W
	bytes   int64
	records int
}

// next gives the writer that has room for a record of size bytes.
func (s *shards[W]) next(name string, size int64) (W, error) {
	if s.series == nil {
		s.series = map[string]*series[W]{}
	}
	if s.series[name] == nil {
		s.series[name] = &series[W]{}
	}
	in := s.series[name]
	if in.file == nil || in.bytes+size > s.maxBytes || in.records == s.maxRecords {
		err := in.end()
		if err == nil {
			in.file, err = s.dir.create(fmt.Sprint(name, "-", in.files))
		}
		if err != nil {
			return in.writer, err
		}
		in.files, in.writer, in.bytes, in.records = in.files+1, s.begin(in.file), 0, 0
	}
	in.bytes += size
	in.records++
	return in.writer, nil
}

func (s *series[W]) end() error {
	if s.file == nil {
		return nil
	}
	if err := s.writer.Close(); err != nil {
		return err
	}
	return s.file.Close()
}

func (s *shards[W]) names() []string { return slices.Sorted(maps.Keys(s.series)) }

func (s *shards[W]) finish() error {
	for name, in := range s.series {
		if err := in.end(); err != nil {
			return err
		}
		for i := range in.files {
			final := fmt.Sprintf("%s-%05d-of-%05d%s", name, i, in.files, s.ext)
			if err := os.Rename(s.dir.path(fmt.Sprint(name, "-", i)), s.dir.path(final)); err != nil {
				return err
			}
		}
	}
	return nil
}
