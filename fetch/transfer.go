package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/format/webmindex"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/release"
)

// A transfer brings what is needed of one stream into the cache.
type transfer struct {
	client *Client
	upload *upload
	entry  *cache.Entry
	format *format
	remote *remote
	file   *cache.Sparse
}

func (c *Client) newTransfer(u *upload, entry *cache.Entry, f *format) *transfer {
	size := f.size
	if size <= 0 {
		stated, _ := strconv.ParseUint(f.param("clen"), 10, 48) // absent means unknown
		size = int64(stated)
	}
	if u.ref.URL != "" {
		size = 0
	}
	key := fmt.Sprintf("%s %d %s %s", f.itag, size, f.param("lmt"), f.param("xtags"))
	if u.remotes[key] == nil {
		u.remotes[key] = &remote{size: size}
		if size > 0 && f.param("lmt") != "" { // the time of its encoding: no need to look at the file
			u.remotes[key].version = key
		}
	}
	return &transfer{client: c, upload: u, entry: entry, format: f, remote: u.remotes[key]}
}

func (t *transfer) retry(ctx context.Context, try func() error) error {
	return t.client.retry(ctx, t.upload.site, streamRequest, try)
}

// span returns the path of a file that holds what is needed.
func (t *transfer) span(ctx context.Context, n wantedSpan) (string, error) {
	if t.format.segmented {
		key := cmp.Or(t.remote.version, "yt-dlp "+t.format.String())
		return t.whole(key, "only yt-dlp can download it", func(temp string) error {
			return t.format.ytDLP.download(ctx, t.upload.ref.YouTubeID, t.format, temp)
		})
	}
	var path string
	err := t.withIndex(ctx, func(movie *mp4index.Movie, err error) error {
		path = t.file.Path
		if err == nil {
			err = t.fillSpan(ctx, movie, n)
		} else if errors.Is(err, mp4index.ErrNoIndex) {
			if part, webmErr := t.webmSpan(ctx, n); !errors.Is(webmErr, webmindex.ErrNotWebM) {
				path, err = cmp.Or(part, path), webmErr
			}
		}
		if errors.Is(err, mp4index.ErrNoIndex) || errors.Is(err, webmindex.ErrNoIndex) {
			return t.fillWhole(ctx, err)
		}
		return err
	})
	if err == nil {
		return path, nil
	}
	if !errors.Is(err, errNoRanges) {
		return "", err
	}
	t.remote.style = noRanges
	return t.whole(t.remote.version, errNoRanges.Error(), func(temp string) error {
		download := func(w io.Writer) error { return t.download(ctx, w) }
		return t.retry(ctx, func() error { return atomicfile.Fill(temp, download) })
	})
}

func (t *transfer) isCached(key string) bool {
	_, err := os.Stat(t.entry.Path(key))
	return err == nil
}

// withIndex calls use with the stream's index, or the reason that it has none, while t.file is open.
func (t *transfer) withIndex(ctx context.Context, use func(*mp4index.Movie, error) error) (err error) {
	if err := sleep(ctx, min(time.Until(t.format.available), longestAdvert)); err != nil {
		return err
	}
	r := t.remote
	if r.version == "" {
		if err := t.probe(ctx); err != nil {
			return err
		}
	}
	if t.isCached(r.version) || r.style == noRanges {
		return errNoRanges // or the whole file is here
	}
	if t.file, err = t.entry.Sparse(r.version, r.size); err != nil {
		return err
	}
	defer func() { err = cmp.Or(t.file.Close(), err) }()
	return use(mp4index.Read(&indexReader{ctx, t, readAhead}, r.size))
}

func (t *transfer) fillSpan(ctx context.Context, movie *mp4index.Movie, n wantedSpan) error {
	list := movie.Ranges
	if n.audioOnly {
		list = movie.AudioRanges
	}
	ranges, err := list(n.start, n.end)
	for _, r := range ranges {
		if err == nil {
			err = t.fill(ctx, cache.Extent{Start: r.Offset, End: r.Offset + r.Size})
		}
	}
	return err
}

// webmSpan returns the path of a WebM file that has just the span. It is empty where the span is
// the whole stream, which t.file then holds.
func (t *transfer) webmSpan(ctx context.Context, n wantedSpan) (string, error) {
	key := fmt.Sprintf("%s %d %d %t", t.remote.version, n.start, n.end, n.audioOnly)
	if t.isCached(key) {
		return t.entry.Path(key), nil
	}
	index, err := webmindex.Read(&indexReader{ctx, t, readAhead}, t.remote.size)
	if err != nil {
		return "", err
	}
	if n.start <= 0 && n.end >= release.NoEnd {
		return "", t.fillWhole(ctx, nil)
	}
	part, err := index.Part(n.start, n.end, n.audioOnly)
	if err != nil {
		return "", err
	}
	return t.entry.Path(key), t.entry.Make(key, func(temp string) error { return atomicfile.Fill(temp, part.Write) })
}

// fillWhole downloads all of the stream, and says why unless that is what was asked for.
func (t *transfer) fillWhole(ctx context.Context, why error) error {
	if t.remote.size > maxFile {
		return tooLarge()
	}
	all := cache.Extent{End: t.remote.size}
	if _, lacking := t.file.Gap(all); lacking && why != nil {
		t.logWholeDownload(why.Error())
	}
	return t.fill(ctx, all)
}

func (t *transfer) logWholeDownload(why string) {
	what := "file"
	if t.format.itag != "" {
		what = "stream " + strings.TrimPrefix(t.format.String(), "itag ")
	}
	t.client.logf("%v: downloading the whole %s: %s", t.upload.ref, what, why)
}

// whole returns the cache's copy of the entire stream, which create makes if there is none.
func (t *transfer) whole(key, why string, create func(temp string) error) (string, error) {
	if t.isCached(key) {
		return t.entry.Path(key), nil
	}
	t.logWholeDownload(why)
	if err := t.entry.Make(key, create); err != nil {
		return "", err
	}
	t.upload.received.Add(1)
	return t.entry.Path(key), nil
}

// fill downloads what the file lacks of want. A request that breaks off is resumed where it stopped.
func (t *transfer) fill(ctx context.Context, want cache.Extent) error {
	r := t.remote
	if _, lacking := t.file.Gap(want); !lacking {
		return nil
	}
	if err := t.probe(ctx); err != nil {
		return err
	}
	if info, err := os.Stat(t.file.Path); r.style == noRanges || err != nil || info.Size() != r.size {
		return cmp.Or(err, errNoRanges)
	}
	if err := t.put(0, r.head); err != nil {
		return err
	}
	for r.head = nil; ; {
		if _, lacking := t.file.Gap(want); !lacking {
			return nil
		}
		err := t.retry(ctx, func() error {
			gap, _ := t.file.Gap(want)
			gap.End = min(gap.End, gap.Start+maxRequest)
			data, err := t.readPart(ctx, gap)
			asError(err).madeProgress = len(data) > 0
			return cmp.Or(t.put(gap.Start, data), err)
		})
		if err != nil {
			return err
		}
	}
}

func (t *transfer) put(offset int64, data []byte) error {
	t.upload.received.Add(int64(len(data)))
	return t.file.Put(offset, data)
}

// An indexReader reads the stream through its cached file.
type indexReader struct {
	ctx context.Context
	*transfer
	ahead int64 // the least that one request brings
}

// readAhead is enough for the box that follows a header, as a rule, and saves a request for it.
const readAhead = 4 << 10

// Prefetch also lengthens later requests, so that a few of them reach the true end of a span.
func (r *indexReader) Prefetch(start, end int64) error {
	r.ahead = min(max(readAhead, (end-start)/16), maxRequest)
	return r.fill(r.ctx, cache.Extent{Start: start, End: min(end, r.remote.size)})
}

func (r *indexReader) ReadAt(p []byte, offset int64) (int, error) {
	want := cache.Extent{Start: offset, End: offset + int64(len(p))}
	if offset < 0 || want.End > r.remote.size {
		return 0, io.ErrUnexpectedEOF
	}
	if _, lacking := r.file.Gap(want); lacking {
		want.End = min(max(want.End, offset+r.ahead), r.remote.size)
		if err := r.fill(r.ctx, want); err != nil {
			return 0, err
		}
	}
	return r.file.ReadAt(p, offset)
}
