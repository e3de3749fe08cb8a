package source

import (
	"context"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/manifest"
)

// readTrims reads the file that the user named, if any, and then those that were found. The first to
// have an upload decides. With no file, the trims are downloaded once one is needed.
func (f *Finder) readTrims(ctx context.Context) error {
	paths, release, err := openAll(ctx, f.trimsFiles)
	if err != nil {
		return err
	}
	defer release()
	var files []records.File
	if f.opts.Trims != "" {
		files = append(files, records.Named(f.opts.Trims))
	}
	for i, path := range paths {
		files = append(files, records.Named(path).As(f.trimsFiles[i].location()))
	}
	if len(files) == 0 && f.opts.Client != nil {
		f.downloadTrims = sync.OnceValues(func() (trims.Table, error) { return f.opts.Client.Trims(ctx) })
	}
	f.trims, err = trims.ReadAll(files)
	return err
}

// Trim gives an upload's trim. It never assumes 0.
func (f *Finder) Trim(id string) (_ time.Duration, err error) {
	table := f.trims
	if f.downloadTrims != nil {
		table, err = f.downloadTrims()
	}
	if stop := miss.CheckSpace(err); miss.IsStop(stop) {
		return 0, stop
	}
	trim, known := table[id]
	if err != nil || !known {
		return 0, noTrim(err)
	}
	return trim, nil
}

// noTrim is for a span that counts from an excerpt whose start is not known. download is why the
// trims could not be downloaded, if that was tried.
func noTrim(download error) *miss.Error {
	const next = "give the dataset's excerpts with " + excerptsOption + " DIR, its trims.json with `trims` FILE, " +
		"or this trim with `offset` ID=SECONDS"
	reason := "its span counts from a " + excerpt + " of the upload, and the trim at which that starts is not known"
	if download != nil {
		return miss.New(manifest.Missing, reason+"; "+miss.Of(download).Reason, "run the build again, or "+next)
	}
	return miss.New(manifest.Missing, reason, next)
}
