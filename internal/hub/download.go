package hub

import (
	"context"
	"crypto/sha1" //nolint:gosec // It is how git names a file.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/filelock"
)

// ErrWrongHash is wrapped by a download that failed its check. Nothing of it is kept.
var ErrWrongHash = &fetch.Error{
	Kind: kindFailed, Reason: "what was downloaded does not have the hash that the Hub lists",
	Next: "run again; if it recurs, check HF_ENDPOINT and HTTPS_PROXY",
}

// Download puts one of the snapshot's files at Path, unless it is there.
func (s *Snapshot) Download(ctx context.Context, name string) error {
	if s.isInPlace(name) {
		return nil
	}
	err := s.download(ctx, name)
	if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError)) {
		err = fmt.Errorf("the cache of Hugging Face's Hub cannot be written, and HF_HUB_CACHE moves it: %w", err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Address(name), err)
	}
	return nil
}

// DownloadArchive is Download for a file whose size no plan has told the user.
func (s *Snapshot) DownloadArchive(ctx context.Context, name string) error {
	if size := s.DownloadSize(name); size > 0 && s.checkDownload(ctx) == nil {
		if ctx.Value(dryRunKey{}) != nil {
			return fmt.Errorf("that takes downloading all its %s, which only the build itself does", cache.FormatSize(size))
		}
		sessionOf(ctx).logf("Downloading all of %s, %s, from the Hub.", name, cache.FormatSize(s.files[name].Size))
	}
	return s.Download(ctx, name)
}

func (s *Snapshot) download(ctx context.Context, name string) error {
	if s.DownloadSize(name) > 0 {
		if err := s.checkDownload(ctx); err != nil {
			return err
		}
	}
	blob, locks := s.blob(name), filepath.Join(s.cache, ".locks", s.folderName())
	for _, dir := range []string{locks, filepath.Dir(blob), filepath.Dir(s.Path(name))} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	lock, err := filelock.Wait(ctx, filepath.Join(locks, filepath.Base(blob)+".lock"))
	if err != nil {
		return err
	}
	defer lock.Release()
	if s.isInPlace(name) {
		return nil
	}
	if sizeOf(blob) != s.files[name].Size {
		if err := s.downloadBlob(ctx, name); err != nil {
			return err
		}
	}
	return s.link(name)
}

// downloadBlob gives a blob its name only once its hash is right.
func (s *Snapshot) downloadBlob(ctx context.Context, name string) error {
	blob := s.blob(name)
	partial := blob + hubcache.Incomplete
	ranges, size := s.Ranges(ctx, name), s.files[name].Size
	hasRanges := ranges.DownloadSize(0, size) < size
	resumed := hasRanges || sizeOf(partial) > 0
	err := ranges.complete(partial, hasRanges)
	if errors.Is(err, ErrWrongHash) {
		ranges.Forget(0, size)
	}
	if errors.Is(err, errNoRanges) || resumed && errors.Is(err, ErrWrongHash) {
		_ = os.Remove(partial) // if it stays, the next try fails as this one did
		err = ranges.complete(partial, false)
	}
	switch {
	case errors.Is(err, ErrWrongHash):
		_ = os.Remove(partial)
		return err
	case err != nil:
		if sizeOf(partial) == 0 {
			_ = os.Remove(partial)
		}
		return err
	}
	// Where the disk has no locks, another process may have finished the same file.
	if err := os.Rename(partial, blob); err != nil && sizeOf(blob) != size {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(blob))
}

// complete adds what the file at partial lacks, and checks all of it. With reuse, it takes the ranges that are cached.
func (r *Ranges) complete(partial string, reuse bool) error {
	out, err := os.OpenFile(partial, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return err
	}
	defer out.Close()
	file := r.files[r.name]
	sum := file.newHash()
	have, err := io.Copy(sum, out)
	if err != nil {
		return err
	}
	have = min(have, file.Size)
	var rest io.ReadCloser = &stream{remote: &r.remote, ctx: r.ctx, at: have, end: file.Size}
	if reuse {
		rest = &part{Ranges: r, ctx: r.ctx, at: have, end: file.Size, forBlob: true}
	}
	defer rest.Close()
	if _, err := io.Copy(io.MultiWriter(out, sum), rest); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != file.ID() {
		return ErrWrongHash
	}
	return out.Sync()
}

func (f File) newHash() hash.Hash {
	if len(f.ID()) == 2*sha256.Size {
		return sha256.New()
	}
	sum := sha1.New() //nolint:gosec // It is how git names a file.
	fmt.Fprintf(sum, "blob %d\x00", f.Size)
	return sum
}

// link puts a file's blob in the snapshot. Without symbolic links it makes a hard one, or else a copy.
func (s *Snapshot) link(name string) error {
	blob, path := s.blob(name), s.Path(name)
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	_ = os.Remove(path) // a broken link, if anything
	if !isOn(os.Getenv("HF_HUB_DISABLE_SYMLINKS")) && os.Symlink(target, path) == nil || s.isInPlace(name) {
		return nil
	}
	if content, err := filepath.EvalSymlinks(blob); err == nil && os.Link(content, path) == nil {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		content, err := os.Open(blob)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(w, content)
		return err
	})
}
