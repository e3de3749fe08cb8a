package load

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/videofile"
	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// downloadsAtOnce is as many as huggingface_hub makes.
const downloadsAtOnce = 8

// WithHub lets the Hub be used under a context, unless network is nil, with its progress on log.
func WithHub(ctx context.Context, network *fetch.Options, log io.Writer) context.Context {
	var mu sync.Mutex
	return hub.With(ctx, network, func(line string) {
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintln(log, release.Printable(line))
	})
}

// fromHub downloads a release's annotations, and nothing else of its dataset.
func fromHub(ctx context.Context, location string, opts release.Options, log io.Writer) (*release.Release, error) {
	network := new(fetch.Options)
	if opts.Offline {
		network = nil
	}
	ctx = WithHub(ctx, network, log)
	named, err := hub.Parse(location)
	if err != nil {
		return nil, err
	}
	address, err := hub.Pin(ctx, named, manifest.Revisions(opts.Build))
	if err != nil {
		return nil, err
	}
	snapshot, err := hub.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	dir := address.Path
	if _, isFile := snapshot.File(dir); isFile {
		dir = path.Dir(dir)
	} else if len(snapshot.Below(dir)) == 0 {
		return nil, fmt.Errorf("%s: %w at the commit %s; name a file or a folder of the dataset",
			named, fs.ErrNotExist, address.Revision)
	}
	if named != address {
		fmt.Fprintf(log, "Reading %s at the commit %s.\n", named.Dataset(), address.Revision)
	}
	if err := os.MkdirAll(snapshot.Path(dir), 0o777); err != nil {
		return nil, fmt.Errorf("the cache of Hugging Face's Hub cannot be written, and HF_HUB_CACHE moves it: %w", err)
	}

	remote := benchmarks.Remote{Path: snapshot.Path(address.Path), Sizes: sizesAround(snapshot, dir)}
	remote.Fetch = func(names []string) error {
		full := make([]string, len(names))
		for i, name := range names {
			full[i] = path.Join(dir, name)
		}
		return download(ctx, snapshot, full, log)
	}
	rel, err := benchmarks.OpenRemote(remote, opts)
	if err != nil {
		return nil, err
	}
	root := dir
	if above, _ := os.Stat(snapshot.Path(path.Dir(dir))); isFolder(above, rel.Root) {
		root = path.Dir(dir) // an adapter has found its folder above the one that was named
	} else if below, err := filepath.Rel(snapshot.Path(dir), rel.Root); err == nil && filepath.IsLocal(below) {
		root = path.Join(dir, filepath.ToSlash(below))
	}
	rel.Hub = &release.Hub{
		Dataset: named.Dataset(), Commit: address.Revision, Root: snapshot.Address(root).String(), Path: remote.Path,
	}
	return rel, nil
}

func isFolder(info fs.FileInfo, dir string) bool {
	other, err := os.Stat(dir)
	return err == nil && os.SameFile(info, other)
}

// sizesAround names the files below a folder, and those below the folder above it, by their paths from the folder.
func sizesAround(snapshot *hub.Snapshot, dir string) map[string]int64 {
	sizes := map[string]int64{}
	for _, name := range snapshot.Below(path.Dir(dir)) {
		file, _ := snapshot.File(name)
		relative, isBelow := strings.CutPrefix(name, dir+"/")
		if !isBelow && dir != "." {
			relative = "../" + strings.TrimPrefix(name, path.Dir(dir)+"/")
		}
		sizes[relative] = file.Size
	}
	return sizes
}

// download says first how much it will fetch.
func download(ctx context.Context, snapshot *hub.Snapshot, names []string, log io.Writer) error {
	var files int
	var bytes int64
	for _, name := range names {
		if size := snapshot.DownloadSize(name); size > 0 {
			files, bytes = files+1, bytes+size
		}
	}
	if files > 0 && !hub.IsOffline(ctx) {
		fmt.Fprintf(log, "Downloading %s, %s, from the Hub.\n", plural.Count(files, "annotation file"), cache.FormatSize(bytes))
		hub.Expect(ctx, bytes)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloadsAtOnce)
	for _, name := range names {
		group.Go(func() error { return snapshot.Download(ctx, name) })
	}
	return group.Wait()
}

// Papers downloads the small files that lie beside the annotations of a release from the Hub, such as its licence.
func Papers(ctx context.Context, rel *release.Release, log io.Writer) error {
	const maxBytes = 16 << 20
	if rel.Hub == nil {
		return nil
	}
	ctx = WithHub(ctx, new(fetch.Options), log)
	root, err := hub.Parse(rel.Hub.Root)
	if err != nil {
		return err
	}
	snapshot, err := hub.Open(ctx, root)
	if err != nil {
		return err
	}
	return download(ctx, snapshot, slices.DeleteFunc(slices.Clone(snapshot.Below(root.Path)), func(name string) bool {
		file, _ := snapshot.File(name)
		isBeside := path.Dir(name) == root.Path || path.Dir(name) == path.Join(root.Path, "LICENSES")
		return !isBeside || file.Size > maxBytes || slices.Contains(videofile.Extensions, strings.ToLower(path.Ext(name)))
	}), log)
}
