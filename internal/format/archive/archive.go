// Package archive indexes zip and tar archives, and reads one member without the others.
//
// An archive comes from a stranger. No member's name is ever used as a path on the disk, beyond its
// base name, and no member gives more bytes than the index says.
package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/benchcut/benchcut/internal/format/records"
)

// The limits of what is read. The manual states them.
const (
	maxMembers = 5_000_000
	maxName    = 1024 // bytes
	// More than bombSize bytes may not come from less than one part in bombRatio. Video hardly shrinks at all.
	bombSize  = 32 << 20
	bombRatio = 200
)

// Errors that the package's functions wrap.
var (
	ErrCutShort = errors.New("it is cut short")
	ErrDamaged  = errors.New("it is damaged")
	// ErrLastPart is for the end of a zip whose start is in other files.
	ErrLastPart = errors.New("it is only the last part of a zip")
)

var errTooMany = fmt.Errorf("it has more than the limit of %d files; split it", maxMembers)

func damaged(why any) error { return fmt.Errorf("%w (%v); download it again", ErrDamaged, why) }

// A Source is an archive's bytes, with its parts joined.
type Source interface {
	io.ReaderAt
	// Stream reads a long stretch from its start to its end.
	Stream(ctx context.Context, offset, length int64) (io.ReadCloser, error)
	// Sizes are those of the parts.
	Sizes() []int64
}

func sum(sizes []int64) (total int64) {
	for _, size := range sizes {
		total += size
	}
	return total
}

// A Format is a kind of archive.
type Format int

// The formats that are read.
const (
	Zip Format = iota + 1
	Tar
	TarGzip
)

// A Member is a file in an archive.
type Member struct {
	Name string // clean, relative and slash-separated
	Size int64
	// Offset and Extent are the stretch that holds it: with its header in a zip, and of the
	// decompressed stream in a gzipped tar.
	Offset, Extent int64
	Packed         int64  // the size of its data in a zip
	CRC            uint32 // a plain tar has none
	Deflated       bool
	Refusal        string // why it is not given, if it is not
}

// An Index is what an archive holds.
type Index struct {
	Format  Format
	Members []Member // sorted by name, each name once
	// Checkpoints are where decompression of a gzipped tar can resume, in order.
	Checkpoints []flate.InflateCheckpoint
}

// unsupported gives the formats that are known and not read, by their first bytes.
var unsupported = map[string]string{
	"Rar!\x1a\x07": "rar", "7z\xbc\xaf\x27\x1c": "7z", "\xfd7zXZ\x00": "xz", "\x28\xb5\x2f\xfd": "zstd", "BZh": "bzip2",
}

// Detect tells an archive's format from its first bytes, or else from its name.
func Detect(src Source, name string) (Format, error) {
	head := make([]byte, min(512, sum(src.Sizes())))
	if _, err := src.ReadAt(head, 0); err != nil {
		return 0, err
	}
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case len(head) == 0:
		return 0, errors.New("it is empty; download it again")
	case len(head) > 262 && string(head[257:262]) == "ustar":
		return Tar, nil
	case starts(gzipMagic):
		return TarGzip, nil
	case starts("version https://git-lfs"):
		return 0, errors.New("it is only a Git LFS pointer; run `git lfs pull` to get the archive")
	}
	for magic, format := range unsupported {
		if starts(magic) {
			return 0, fmt.Errorf("it is packed with %s, and only zip, tar and gzipped tar are read; unpack it first", format)
		}
	}
	if starts(localMagic) || strings.Contains(strings.ToLower(name), ".zip") {
		return Zip, nil
	}
	return Tar, nil
}

// Read indexes an archive. It reads a zip's directory, a tar's headers, and all of a gzipped tar.
func Read(ctx context.Context, src Source, format Format) (x *Index, err error) {
	x = &Index{Format: format}
	switch format {
	case Zip:
		err = x.readZip(ctx, src)
	case Tar:
		err = x.readTar(ctx, src)
	case TarGzip:
		err = x.readTarGzip(ctx, src)
	}
	if err != nil {
		return nil, err
	}
	x.sortByName()
	return x, nil
}

var drive = regexp.MustCompile(`^[A-Za-z]:/`)

// safeName cleans a name. One that would lead an unpacker out of its folder discredits the whole archive.
func safeName(raw string) (string, error) {
	name := strings.ReplaceAll(raw, `\`, "/") // as some Windows programs write them
	climbs := strings.Contains(name, "..") && slices.Contains(strings.Split(name, "/"), "..")
	switch {
	case strings.HasPrefix(name, "/") || drive.MatchString(name): // which a lock's messages would cut to its last part
		return "", fmt.Errorf("it has an unsafe name, an absolute path that ends in %s; get a copy that you can trust",
			records.Quote(path.Base(name)))
	case climbs || strings.ContainsRune(name, 0):
		return "", fmt.Errorf("it has the unsafe name %s, which leads outside the archive; get a copy that you can trust",
			records.Quote(raw))
	case len(name) > maxName:
		return "", fmt.Errorf("the name %s is longer than the limit of %d bytes", records.Quote(raw), maxName)
	}
	return path.Clean(name), nil
}

const refuseLink = "it is a link or a special file, and only plain files are read from an archive; unpack it first"

func isBomb(size, packed int64) bool { return size > bombSize && size/bombRatio > packed }

var errBomb = fmt.Errorf("it unpacks to over %d times its size, as a decompression bomb does; "+
	"if you trust it, unpack it first", bombRatio)

// sortByName leaves one member of each name, which is refused unless all are known to be the same.
func (x *Index) sortByName() {
	slices.SortFunc(x.Members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	kept := x.Members[:0]
	for _, m := range x.Members {
		if m.Name == "." {
			continue
		}
		if len(kept) == 0 || kept[len(kept)-1].Name != m.Name {
			kept = append(kept, m)
			continue
		}
		first := &kept[len(kept)-1]
		if x.Format == Tar || first.CRC != m.CRC || first.Size != m.Size || first.Refusal != m.Refusal {
			first.Refusal = "the archive has several files of this name; unpack the right one"
		}
	}
	x.Members = kept
}

func (x *Index) search(name string) (int, bool) {
	return slices.BinarySearchFunc(x.Members, name, func(m Member, name string) int {
		return strings.Compare(m.Name, name)
	})
}

// Member is nil for a name that no file has.
func (x *Index) Member(name string) *Member {
	if i, found := x.search(name); found {
		return &x.Members[i]
	}
	return nil
}

// List gives the base names of what lies directly in a folder, whose top is ".".
func (x *Index) List(dir string) (files, folders []string) {
	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	for i, _ := x.search(prefix); i < len(x.Members) && strings.HasPrefix(x.Members[i].Name, prefix); {
		name, _, isFolder := strings.Cut(x.Members[i].Name[len(prefix):], "/")
		if isFolder {
			folders = append(folders, name)
			i, _ = x.search(prefix + name + "0") // the character after "/"
		} else {
			files = append(files, name)
			i++
		}
	}
	return files, folders
}
