package load

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// contentOf is all of a release that does not depend on where it lies.
func contentOf(t *testing.T, rel *release.Release) []any {
	t.Helper()
	var names []string
	for _, file := range rel.Files {
		names = append(names, file.Name)
	}
	return []any{rel.Kind, rel.Title, names, rel.Clips, rel.Findings, slices.Collect(rel.Items())}
}

func TestEveryKindOfReleaseIsTheSameInASnapshotAndOnTheHub(t *testing.T) {
	many := map[string]string{}
	for i := range 60 { // more than are sampled
		many[fmt.Sprintf("kinetics_%02d.csv", i)] = fmt.Sprintf(
			"label,youtube_id,time_start,time_end,split\nsurfing,video%06d,0,10,val\n", i)
	}
	const list = "video_id,youtube_id,start_sec,end_sec\na,,0,1\n"
	own := map[string]string{"a/b/rows.txt": "one\ntwo\n", "a/b/names.tsv": "id\tfile\none\t1.mp4\n", "a/other.json": "[]"}
	const recipe = "name: own\nfiles:\n  main: {path: a/b/*.txt, format: lines}\n  names: {path: a/b/names.tsv, index: .id}\n" +
		"clip: {id: '$number | tostring', file: $names.one.file}\n"
	stored := maps.Clone(own)
	stored["benchcut-recipe.yaml"] = recipe
	pivots := releasetest.PivotsScores(t, 3, 1)
	testenv.WriteFile(t, filepath.Join(pivots, "prompts", "pivots_definition.md"), "A definition.")

	for name, c := range map[string]struct {
		dir   string
		paths []string
		opts  release.Options
	}{
		"pivots":      {dir: pivots, paths: []string{"", "/data", "/data/task1_scoring.jsonl"}},
		"socialiq":    {dir: releasetest.SocialIQ(t), paths: []string{"", "/siq2", "/siq2/qa", "/siq2/qa/qa_val.json"}},
		"multivation": {dir: releasetest.Multivation(t, releasetest.Stories()), paths: []string{"", "/data/multivationbench.json"}},
		"fdt":         {dir: releasetest.FDT(t), paths: []string{"", "/qas.parquet"}},
		"dx":          {dir: releasetest.DX(t), paths: []string{""}},
		"many":        {dir: releasetest.Write(t, many), paths: []string{"", "/kinetics_07.csv"}},
		"stored":      {dir: releasetest.Write(t, stored), paths: []string{""}},
		"named": {dir: releasetest.Write(t, own), paths: []string{""},
			opts: release.Options{Recipe: testenv.WriteFile(t, filepath.Join(t.TempDir(), "own.yaml"), recipe)}},
		"list": {dir: releasetest.Write(t, map[string]string{"lists/videos.csv": list}), paths: []string{"/lists", "/lists/videos.csv"}},
	} {
		for _, below := range c.paths {
			t.Run(name+below, func(t *testing.T) {
				h := hubtest.New(t).Use(t)
				files := hubtest.FilesOf(t, c.dir)
				for i := range 120 {
					files[fmt.Sprintf("unread/%d.%s", i, []string{"json", "mp4", "srt", "parquet"}[i%4])] = fmt.Sprint(i)
				}
				commit := h.Commit("lab/set", "main", files)
				open := func(location string) *release.Release {
					rel, err := Release(t.Context(), location+below, c.opts, io.Discard)
					testenv.OK(t, err)
					return rel
				}
				want, remote := open(c.dir), open("hf://datasets/lab/set")
				for file := range h.Sent() {
					if strings.HasPrefix(file, "unread/") {
						t.Errorf("%s was downloaded", file)
					}
				}
				root, _ := filepath.Rel(c.dir, want.Root)
				if address := strings.TrimSuffix("hf://datasets/lab/set@"+commit+"/"+root, "/."); remote.Hub.Root != address {
					t.Errorf("the root is %s, want %s", remote.Hub.Root, address)
				}
				whole := hubtest.New(t)
				snapshot := open(whole.Download(t, "lab/set", whole.Commit("lab/set", "main", files)))
				for _, got := range []*release.Release{remote, snapshot} {
					if len(want.Clips) == 0 || !reflect.DeepEqual(contentOf(t, got), contentOf(t, want)) {
						t.Errorf("in %s it is\n%.900s\nwant\n%.900s", got.Root, fmt.Sprint(contentOf(t, got)), fmt.Sprint(contentOf(t, want)))
					}
				}
			})
		}
	}
}

func TestAClipListStaysOneWhenItsVideosAreDownloaded(t *testing.T) {
	h := hubtest.New(t).Use(t)
	commit := h.Commit("lab/set", "main", map[string]string{"clips.csv": "video_id,youtube_id,start_sec,end_sec\na,,0,1\n", "a.mp4": "a"})
	for range 2 {
		rel, err := Release(t.Context(), "hf://datasets/lab/set", release.Options{}, io.Discard)
		if err != nil || len(rel.Clips) != 1 {
			t.Fatalf("got %v (%v)", rel, err)
		}
		testenv.WriteFile(t, h.Cached("lab/set", "snapshots", commit, "a.mp4"), "a")
	}
}
