package annotatetest

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/label"
	building "github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// Build builds the release at path, offline, and opens the result. Without opts.Out, it builds in
// a folder of the test's.
func Build(t testing.TB, path string, opts benchcut.BuildOptions) *manifest.Build {
	t.Helper()
	return BuildWith(t, path, release.Options{}, opts)
}

// BuildWith is Build for a release that needs options, such as a recipe.
func BuildWith(t testing.TB, path string, read release.Options, opts benchcut.BuildOptions) *manifest.Build {
	t.Helper()
	if opts.Out == "" {
		opts.Out = filepath.Join(t.TempDir(), "out")
	}
	rel, err := benchcut.Open(t.Context(), path, read)
	if err == nil {
		_, err = benchcut.Build(t.Context(), rel, opts)
	}
	if err != nil {
		t.Fatal(err)
	}
	build, err := manifest.Open(opts.Out)
	if err != nil {
		t.Fatal(err)
	}
	return build
}

// InPlace builds a recipe's release as a study does, which reads its videos where they lie.
func InPlace(t testing.TB, path string) *manifest.Build {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	rel, err := benchcut.Open(t.Context(), path, release.Options{})
	testenv.OK(t, err)
	_, err = building.RunFor(t.Context(), building.Study{}, rel, building.Options{Out: out, Frames: building.DefaultFrames})
	testenv.OK(t, err)
	build, err := manifest.Open(out)
	testenv.OK(t, err)
	return build
}

// DraftsOf is Drafts for all of a build's clips.
func DraftsOf(t testing.TB, kind label.Kind, build *manifest.Build) string {
	t.Helper()
	var clips []label.Clip
	for _, clip := range build.Release.Clips {
		clips = append(clips, label.NewClip(build, clip))
	}
	return Drafts(t, kind, build.Dir, clips...)
}
