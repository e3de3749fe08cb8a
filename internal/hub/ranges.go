package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/benchcut/benchcut/internal/sys/cache"
)

const (
	// The least that ReadAt fetches. It grows while reads follow each other, as in an archive's index.
	leastAhead, mostAhead = 4 << 10, 1 << 20
	// blockSize is how much of a stream is stored at a time.
	blockSize = 4 << 20
)

// Ranges read parts of a file. They come from the Hub's cache if that has the whole file. Else they are fetched
// once and kept in benchcut's own cache, since huggingface_hub would take any blob for whole.
//
// No lock or file is held between calls, so other processes can read the same file.
type Ranges struct {
	remote
	ctx context.Context

	mu        sync.Mutex
	last      []byte // the block that ReadAt fetched last
	lastStart int64
}

// Ranges opens one of the snapshot's files. ctx governs ReadAt.
func (s *Snapshot) Ranges(ctx context.Context, name string) *Ranges {
	return &Ranges{remote: remote{Snapshot: s, name: name}, ctx: ctx}
}

// Close has nothing to free.
func (*Ranges) Close() error { return nil }

// ReadAt implements io.ReaderAt.
func (r *Ranges) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("the offset is negative")
	}
	for n < len(p) {
		at := offset + int64(n)
		if at >= r.size() {
			return n, io.EOF
		}
		block, err := r.blockAt(at, int64(len(p)-n))
		if err != nil {
			return n, err
		}
		n += copy(p[n:], block)
	}
	return n, nil
}

// blockAt gives at least one byte from an offset on.
func (r *Ranges) blockAt(at, wanted int64) ([]byte, error) {
	r.mu.Lock()
	last, into := r.last, at-r.lastStart
	r.mu.Unlock()
	if 0 <= into && into < int64(len(last)) {
		return last[into:], nil
	}
	ahead := int64(leastAhead)
	if into == int64(len(last)) {
		ahead = min(max(ahead, 2*into), mostAhead)
	}
	part := &part{Ranges: r, ctx: r.ctx, at: at, end: min(at+max(wanted, ahead), r.size())}
	defer part.Close()
	block, err := part.next()
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last, r.lastStart = block, at
	return block, nil
}

// Stream reads a stretch, with one request for each part of it that is not cached.
func (r *Ranges) Stream(ctx context.Context, offset, length int64) (io.ReadCloser, error) {
	if offset < 0 || length < 0 || length > r.size()-offset {
		return nil, fmt.Errorf("%s ends before byte %d: %w", r.Address(r.name), offset+length, io.ErrUnexpectedEOF)
	}
	return &part{Ranges: r, ctx: ctx, at: offset, end: offset + length}, nil
}

// DownloadSize is how many bytes of a stretch no cache has.
func (r *Ranges) DownloadSize(offset, length int64) (size int64) {
	if r.whole(r.name) != "" {
		return 0
	}
	own, err := sessionOf(r.ctx).cache()
	if err != nil {
		return length
	}
	return own.Lacking(r.key(), r.key(), cache.Extent{Start: offset, End: offset + length})
}

// Forget drops a stretch from benchcut's cache, so that it is fetched again.
func (r *Ranges) Forget(offset, length int64) {
	bad := cache.Extent{Start: offset, End: offset + length}
	if own, err := sessionOf(r.ctx).cache(); err == nil && own.Lacking(r.key(), r.key(), bad) < length {
		// If they stay, the next read fails as this one did.
		_ = r.withCached(context.WithoutCancel(r.ctx), func(file *cache.Sparse) error { return file.Drop(bad) })
	}
}

func (r *Ranges) key() string { return prefix + r.id + " " + r.files[r.name].ID() }

// withCached calls use while nobody else adds to the file's cached parts.
func (r *Ranges) withCached(ctx context.Context, use func(*cache.Sparse) error) error {
	own, err := sessionOf(ctx).cache()
	if err != nil {
		return err
	}
	entry, err := own.Acquire(ctx, r.key())
	if err != nil {
		return err
	}
	defer entry.Release()
	file, err := entry.Sparse(r.key(), r.size())
	if err != nil {
		return err
	}
	return cmp.Or(use(file), file.Close())
}

// A part is a stretch that is being read.
type part struct {
	*Ranges
	ctx     context.Context
	at, end int64
	forBlob bool // it is read into the Hub's cache, so its bytes are not kept twice
	unread  []byte
	gap     *stream // of the bytes at at, if they are being downloaded
}

func (p *part) Read(into []byte) (n int, err error) {
	if len(p.unread) == 0 {
		if p.at == p.end {
			return 0, io.EOF
		}
		if p.unread, err = p.next(); err != nil {
			return 0, err
		}
	}
	n = copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (p *part) Close() error {
	if p.gap != nil {
		p.gap.Close()
		p.gap = nil
	}
	return nil
}

// next gives the next bytes, at least one.
func (p *part) next() (block []byte, err error) {
	if p.gap == nil {
		block, err = p.readCached()
	}
	if err == nil && block == nil {
		block, err = p.readGap()
	}
	if p.forBlob && err != nil {
		return nil, err
	}
	if errors.Is(err, errNoRanges) {
		if err := p.DownloadArchive(p.ctx, p.name); err != nil {
			return nil, err
		}
		block, err = p.readCached()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Address(p.name), err)
	}
	p.at += int64(len(block))
	return block, nil
}

// readCached gives nil, and sets gap, if the next byte is not cached.
func (p *part) readCached() (block []byte, err error) {
	read := func(from io.ReaderAt, end int64) error {
		block = make([]byte, min(end-p.at, blockSize))
		_, err := from.ReadAt(block, p.at)
		return err
	}
	if path := p.whole(p.name); path != "" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		err = read(file, p.end)
		return block, err
	}
	err = p.withCached(p.ctx, func(file *cache.Sparse) error {
		switch gap, lacking := file.Gap(cache.Extent{Start: p.at, End: p.end}); {
		case !lacking:
			return read(file, p.end)
		case gap.Start > p.at:
			return read(file, gap.Start)
		default:
			p.gap = &stream{remote: &p.remote, ctx: p.ctx, at: gap.Start, end: gap.End}
			return nil
		}
	})
	return block, err
}

// readGap keeps what came even of a download that fails or is interrupted.
func (p *part) readGap() ([]byte, error) {
	block := make([]byte, min(p.gap.end-p.at, blockSize))
	n, err := io.ReadFull(p.gap, block)
	if err != nil || p.gap.at == p.gap.end {
		p.Close()
	}
	if n == 0 {
		return nil, err
	} else if p.forBlob {
		return block[:n], nil // the next read meets any error again
	}
	keep := func(file *cache.Sparse) error { return file.Put(p.at, block[:n]) }
	return block, cmp.Or(p.withCached(context.WithoutCancel(p.ctx), keep), err)
}
