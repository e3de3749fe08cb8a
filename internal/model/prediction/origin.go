package prediction

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release/recipe"
)

// An Origin locates the release that grades a predictions file. It is kept in a hidden file beside it, since
// people share the lines, which must therefore hold no local path.
type Origin struct {
	Build string `json:"build,omitempty"` // the build that was evaluated

	// Release is the one that the file was imported for, and the rest says how it is read.
	Release   string `json:"release,omitempty"`
	Benchmark string `json:"benchmark,omitempty"`
	Recipe    string `json:"recipe,omitempty"` // a built-in one's name, or a file
	Mapping   string `json:"mapping,omitempty"`
}

func originPath(predictions string) string {
	return filepath.Join(filepath.Dir(predictions), "."+filepath.Base(predictions)+".origin")
}

// paths are stored relative to the folder of the predictions, so that the two can move together.
func (o *Origin) paths() []*string { return []*string{&o.Build, &o.Release, &o.Recipe, &o.Mapping} }

// OriginOf gives the stored origin of a predictions file or, without one, the build whose predictions folder it is
// in. The origin is empty where there is neither, and the error says that the stored one no longer exists.
func OriginOf(predictions string) (o Origin, err error) {
	dir := filepath.Dir(predictions)
	if records.Named(originPath(predictions)).Decode(&o) == nil {
		for _, path := range o.paths() {
			if strings.HasPrefix(*path, ".") {
				*path = filepath.Join(dir, filepath.FromSlash(*path))
			}
		}
		if exists(cmp.Or(o.Release, filepath.Join(o.Build, manifest.ReleaseDir))) {
			return o, nil
		}
		err = fmt.Errorf("%s, which it was written for, is no longer there", cmp.Or(o.Release, o.Build))
	}
	if above := filepath.Join(dir, ".."); exists(filepath.Join(above, manifest.LockName)) {
		return Origin{Build: above}, nil
	}
	return Origin{}, err
}

// Save stores the origin of a predictions file.
func (o Origin) Save(predictions string) error {
	dir, err := filepath.Abs(filepath.Dir(predictions))
	if err != nil {
		return err
	}
	for _, path := range o.paths() {
		if *path == "" || path == &o.Recipe && isBuiltInRecipe(o.Recipe) {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
		if relative, err := filepath.Rel(dir, *path); err == nil {
			*path = "./" + filepath.ToSlash(relative)
		}
	}
	text := append(marshal(o), '\n')
	noted, err := os.ReadFile(originPath(predictions))
	if bytes.Equal(noted, text) || err != nil && o.Build == "./.." {
		return nil
	}
	return atomicfile.WriteBytes(originPath(predictions), text)
}

// isBuiltInRecipe tells a name from a path. As in recipe.Find, the name wins over a file that is called the same.
func isBuiltInRecipe(name string) bool {
	return slices.ContainsFunc(recipe.Names(), func(builtIn string) bool { return strings.EqualFold(builtIn, name) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
