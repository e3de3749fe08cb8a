package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/archive"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

// An Archive is a zip or a tar that lies in another store, in one file or in several. Its files have
// the locations that they would have if the archive were a folder.
type Archive struct {
	base Store
	dir  string          // in base
	ctx  context.Context // of its opening, for a method that is given none
	*indexed

	unreadable []part // in which the opening found no index
}

// OpenArchive opens the archive that a file of base is, or is a part of. Its index is read once, and
// again only after the archive has changed.
func OpenArchive(ctx context.Context, base Store, name string) (*Archive, error) {
	a := &Archive{base: base, dir: path.Dir(name), ctx: ctx}
	if err := a.load(ctx, path.Base(name)); err != nil {
		return nil, err
	}
	return a, nil
}

// locate finds a file by its location, if it is there and is no folder.
func locate(ctx context.Context, location string) (_ Store, name string, isFile bool) {
	s, name, err := Find(ctx, location)
	if err != nil {
		return nil, "", false
	}
	if _, isMember := s.(*Archive); isMember { // an archive in an archive is not read
		return nil, "", false
	}
	if _, err := s.Stat(name); err != nil {
		return nil, "", false
	}
	entries, err := s.List(name)
	_, onDisk := s.(Folder)
	return s, name, err != nil || !onDisk && len(entries) == 0
}

// findMember is Find for a location that leads through an archive. For any other, the store is nil.
func findMember(ctx context.Context, location string) (Store, string, error) {
	slashed := filepath.ToSlash(location)
	for end := 0; ; end++ {
		length := strings.IndexByte(slashed[end:], '/')
		if length < 0 {
			return nil, "", nil
		}
		if end += length; !archive.Named(slashed[end-length : end]) {
			continue
		}
		if base, name, isFile := locate(ctx, location[:end]); isFile {
			a, err := OpenArchive(ctx, base, name)
			if err != nil {
				return nil, "", err
			}
			return a, slashed[end+1:], nil
		}
	}
}

// openNamedArchive is Open for the location of an archive. For any other, the store is nil.
func openNamedArchive(ctx context.Context, location string) (Store, error) {
	if !archive.Named(path.Base(filepath.ToSlash(location))) {
		return nil, nil
	}
	base, name, isFile := locate(ctx, location)
	if !isFile {
		return nil, nil
	}
	a, err := OpenArchive(ctx, base, name)
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Name is the archive's base name. That of a split one is its first part's.
func (a *Archive) Name() string { return a.name }

// Location continues the archive's own.
func (a *Archive) Location(name string) string {
	top := a.base.Location(path.Join(a.dir, a.name))
	if name = path.Clean(name); name == "." {
		return top
	} else if filepath.IsAbs(top) {
		return filepath.Join(top, filepath.FromSlash(name))
	}
	return top + "/" + name
}

func cleanName(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("%s: %w", records.Quote(name), ErrOutside)
	}
	return path.Clean(name), nil
}

func (a *Archive) member(name string) (*archive.Member, error) {
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	if m := a.index.Member(name); m != nil {
		return m, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: a.Location(name), Err: fs.ErrNotExist}
}

// List leaves out empty folders.
func (a *Archive) List(dir string) ([]Entry, error) {
	dir, err := cleanName(dir)
	if err != nil {
		return nil, err
	}
	files, folders := a.index.List(dir)
	entries := make([]Entry, 0, len(files)+len(folders))
	for i, name := range slices.Concat(files, folders) {
		entries = append(entries, Entry{Name: name, IsDir: i >= len(files)})
	}
	if len(entries) == 0 && dir != "." {
		return nil, &fs.PathError{Op: "open", Path: a.Location(dir), Err: fs.ErrNotExist}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Stat makes the stamp from the file's base name, size and checksum. A plain tar has no checksums,
// so the stamps of all its files change when it does.
func (a *Archive) Stat(name string) (Info, error) {
	m, err := a.member(name)
	if err != nil {
		return Info{}, err
	}
	version := fmt.Sprintf("crc=%08x", m.CRC)
	if a.index.Format == archive.Tar {
		version = fmt.Sprintf("tar=%s+%d", a.stamp, m.Offset)
	}
	return Info{Size: m.Size, Stamp: fmt.Sprintf("%s/%d/%s/", path.Base(m.Name), m.Size, version)}, nil
}

// An UnpackError says why an archive does not give one of its files.
type UnpackError struct {
	Archive, Name string
	Err           error
}

func (e *UnpackError) Error() string {
	return fmt.Sprintf("%s in %s: %v", records.Quote(e.Name), e.Archive, e.Err)
}

func (e *UnpackError) Unwrap() error { return e.Err }

// Check refuses a file that is encrypted, a link or a bomb, or whose name or method of packing is unusable.
func (a *Archive) Check(name string) error {
	m, err := a.member(name)
	if err == nil && m.Refusal != "" {
		return &UnpackError{a.name, m.Name, errors.New(m.Refusal)}
	}
	return err
}

// Open unpacks a file into the cache. Those who have it open at the same time share one copy.
func (a *Archive) Open(ctx context.Context, name string) (*File, error) {
	if err := a.Check(name); err != nil {
		return nil, err
	}
	name = path.Clean(name)
	file, err := scratchFile(a.stamp+a.Location(name), path.Base(name), func(f *os.File) error {
		return a.extract(ctx, []string{name}, func(string) io.Writer { return f })
	})
	if err != nil {
		return nil, &UnpackError{a.name, name, err}
	}
	return file, nil
}

// scratchFile is a file in the cache that fill writes, unless someone has the same key open.
func scratchFile(key, name string, fill func(*os.File) error) (*File, error) {
	c, err := cache.New("", 0)
	if err != nil {
		return nil, err
	}
	file, release, err := c.Scratch(key, name, fill)
	if err != nil {
		return nil, err
	}
	return &File{Path: file, Release: release}, nil
}

// extract writes each of some files to the writer that to gives for its clean name.
func (a *Archive) extract(ctx context.Context, names []string, to func(name string) io.Writer) (err error) {
	members := make([]*archive.Member, len(names))
	for i, name := range names {
		if members[i], err = a.member(name); err != nil {
			return err
		}
	}
	src := a.join(ctx, a.parts, a.index.Format)
	defer src.close()
	err = a.index.Extract(ctx, src, members, func(m *archive.Member) io.Writer { return to(m.Name) })
	if !a.unchanged(src.opened()) { // then the index tells nothing about what was read
		return errors.New("the archive has changed since it was opened; run the command again")
	}
	if errors.Is(err, archive.ErrDamaged) {
		a.Forget(names...)
	}
	return err
}

// DownloadSize is how much Open would fetch of the archive's parts.
func (a *Archive) DownloadSize(name string) (size int64) {
	remote, isRemote := a.base.(Announcer)
	m, err := a.member(name)
	if !isRemote || err != nil {
		return 0
	}
	end := int64(0)
	for _, p := range a.parts {
		start, name := end, path.Join(a.dir, p.name)
		end += p.Size
		from, to := max(start, m.Offset), min(end, m.Offset+m.Extent)
		switch isGzip := a.index.Format == archive.TarGzip; {
		case !isGzip && from >= to, remote.DownloadSize(name) == 0:
		case isGzip: // its parts come whole, so this is the file's share of one
			size += m.Size / int64(len(a.parts))
		default:
			size += a.lacking(name, from-start, to-from)
		}
	}
	return size
}

// lacking is how much of a stretch of a remote part has not been fetched.
func (a *Archive) lacking(name string, offset, length int64) int64 {
	ranger, ok := a.base.(Ranger)
	if !ok {
		return length
	}
	ranges, err := ranger.OpenRanges(a.ctx, name)
	if err != nil {
		return length
	}
	defer ranges.Close()
	if cached, ok := ranges.(CachedRanges); ok {
		return cached.DownloadSize(offset, length)
	}
	return length
}
