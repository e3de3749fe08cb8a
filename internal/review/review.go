// Package review writes the page on which people look through a build.
package review

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/internal/web/player"
)

const pageName = "review.html"

//go:embed page/*.js page/*.css page/*.html
var pageFiles embed.FS

var page = web.Page{
	Sources: []web.Sources{web.Base, player.Sources, web.Files(pageFiles,
		"page.html", "page.css", "summary.js", "list.js", "overview.js", "zoom.js", "clip.js", "main.js")},
	Policy: "default-src 'none'; img-src 'self' file: data:; media-src 'self' file: data:; " +
		"style-src 'unsafe-inline'; base-uri 'none'",
}

// pageData fills page.html. A browser lets a page on disk read no other file as data, so all of it
// is inline.
type pageData struct {
	Title   string
	Summary summary
	Details []*clip // one for each of Summary.Clips
}

// Write writes the page into the build in out, and returns its path.
func Write(ctx context.Context, out string, log io.Writer) (string, error) {
	build, err := manifest.Open(out)
	if err != nil {
		return "", err
	}
	data := pageData{Title: cmp.Or(build.Release.Title, build.Release.Kind), Details: loadClips(build)}
	path := filepath.Join(out, pageName)
	kind := output.Kind{Name: "review page", Recognize: output.Containing("benchcut review</title>"), Log: log}
	err = kind.Write(path, func(w io.Writer) error {
		// By now it is known that the page can be written, so this work is not in vain.
		if err := addInPlace(ctx, build, data.Details, cmp.Or(log, io.Discard)); err != nil {
			return err
		}
		data.Summary = newSummary(build, data.Details)
		return page.Write(w, data)
	})
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		err = fmt.Errorf("the page goes into %s, which cannot be written to (%w); review a copy of the build", out, err)
	}
	return path, err
}
