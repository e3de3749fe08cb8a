package multivation

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

const mainName = "multivationbench.json"

// findMain finds the release's root and its main file. That may be one which the benchmark's own
// scripts have restored, such as multivationbench_with_story.json.
func findMain(at string) (root string, main records.File, found bool) {
	if info, err := os.Stat(at); err == nil && !info.IsDir() {
		name := strings.ToLower(filepath.Base(at))
		return filepath.Dir(at), records.Named(at).As(filepath.Base(at)),
			strings.HasPrefix(name, "multivation") && path.Ext(name) == ".json"
	}
	for _, name := range []string{"data/" + mainName, mainName} {
		if main = records.In(at, name); main.Exists() {
			return at, main, true
		}
	}
	return "", main, false
}

// annotations are the main file and what lies beside it, with an author's own images.
func annotations(at string, _ release.Options, names []string) []string {
	folder := "data/"
	if !slices.Contains(names, folder+mainName) {
		folder = ""
	}
	if _, _, found := findMain(at); !found && !slices.Contains(names, folder+mainName) {
		return nil
	}
	needed := []string{folder + mainName, folder + ownName, folder + mappingName(ssid), folder + mappingName(storyReasoning)}
	if slices.Contains(names, folder+ownName) {
		needed = append(needed, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !strings.HasPrefix(name, folder+imagesFolder+"/")
		})...)
	}
	return needed
}

type reader struct {
	*benchmark
	release  *release.Release
	mappings map[string]map[string]*storyMapping // by dataset, then by story
}

func read(at string, _ release.Options) (*release.Release, error) {
	root, main, _ := findMain(at)
	if root == "" {
		return nil, fmt.Errorf("%s has no data/%s", at, mainName)
	}
	whole, err := main.JSON()
	if err != nil {
		return nil, err
	}
	r := reader{benchmark: &benchmark{byID: map[string]*story{}, points: map[string]*point{}},
		mappings: map[string]map[string]*storyMapping{}}
	folder := path.Dir(main.Name)
	r.release = &release.Release{
		Kind: "multivation", Title: "MultivationBench",
		Licence: "The annotations are under their authors' release terms; " +
			"the stories' text and images are under the licences " +
			"of SSID, StoryReasoning and MovieBench, and are not to be redistributed.",
		Root: root, Files: []release.File{main.As(path.Join(folder, mainName)).Listed()}, Benchmark: r.benchmark,
	}
	r.readOwn(root, folder)
	for _, dataset := range []string{ssid, storyReasoning} {
		if file := records.In(root, path.Join(folder, mappingName(dataset))); file.Exists() {
			r.release.Files = append(r.release.Files, file.Listed())
			r.mappings[dataset] = r.readMappings(file, dataset)
		}
	}
	schema := records.OwnSchema("multivation.schema.json")
	for record, err := range whole.Elements() {
		if err != nil && len(r.stories) == 0 {
			return nil, err
		} else if err != nil {
			r.report(records.Finding(err))
			r.countUnreadPoint(records.Finding(err).Position) // at least
			break
		}
		var written storyRecord
		known := len(r.stories)
		if r.decode(record, schema, &written) {
			r.addStory(record, &written)
		}
		if len(r.stories) == known {
			for point := range pointsOf(record) {
				r.countUnreadPoint(point.Pos)
			}
		}
	}
	slices.SortFunc(r.release.Clips, func(a, b release.Clip) int { return strings.Compare(a.ID, b.ID) })
	return r.release, nil
}

func (r *reader) report(findings ...release.Finding) {
	r.release.Findings = append(r.release.Findings, findings...)
}

// countUnreadPoint counts the questions of a behaviour point that cannot be read.
func (r *reader) countUnreadPoint(pos release.Position) {
	for task := range tasks {
		r.countUnread(task, pos)
	}
}

func (r *reader) countUnread(task int, pos release.Position) {
	r.release.Unread = append(r.release.Unread, release.UnreadItem{Task: tasks[task].name, Pos: pos})
}

// decode reports whether the record fits the schema and is now in v.
func (r *reader) decode(record records.Record, schema *records.Schema, v any) bool {
	findings := schema.Decode(record, v)
	r.report(findings...)
	return len(findings) == 0
}

// baseName matches images, since the folders in a release's paths are its authors'.
func baseName(imagePath string) string { return path.Base(strings.ReplaceAll(imagePath, `\`, "/")) }
