package hubcache_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestOnlyALinkToTheRepositorysOwnBlobIsRead(t *testing.T) {
	cache := t.TempDir()
	at := func(name string) string { return filepath.Join(cache, name) }
	link := func(name, target string) {
		testenv.OK(t, os.MkdirAll(filepath.Dir(at(name)), 0o777))
		testenv.OK(t, os.Symlink(target, at(name)))
	}
	const ours, snapshot = "datasets--lab--ours/", "datasets--lab--ours/snapshots/c0ffee/"
	shared := "blobs/ab/" + strings.Repeat("ab", 32)
	for _, name := range []string{
		ours + "blobs/own", ours + "blobs/half.incomplete", ours + "blobs/folder/own", ours + "refs/main", "token", shared,
		"blobs/.huggingface-shared-blobs", "datasets--lab--theirs/blobs/own", "plain/blobs/own",
	} {
		testenv.WriteFile(t, at(name), name)
	}
	link(ours+"blobs/xet", "../../"+shared)
	link(ours+"blobs/leak", "../../token")
	link(ours+"blobs/foreign", "../../datasets--lab--theirs/blobs/own")
	link(ours+"snapshots/other/a", "../../blobs/own")
	link(snapshot+"sibling", "../other")
	link("plain/snapshots/c0ffee/a", "../../blobs/own")
	link("datasets--lab--linked/blobs", "../datasets--lab--theirs/blobs")
	link("datasets--lab--linked/snapshots/c0ffee/a", "../../blobs/own")
	link("shortcut", snapshot)

	for name, target := range map[string]string{"a": "own", "sub/a": "own", "shared": "xet"} {
		link(snapshot+name, strings.Repeat("../", 2+strings.Count(name, "/"))+"blobs/"+target)
	}
	for file, want := range map[[2]string]string{
		{snapshot, "a"}: ours + "blobs/own", {snapshot, "sub/a"}: ours + "blobs/own", {snapshot + "sub", "a"}: ours + "blobs/own",
		{"shortcut", "a"}: ours + "blobs/own", {snapshot, "shared"}: shared,
	} {
		if got, err := records.In(at(file[0]), file[1]).Text(); got != want {
			t.Errorf("%v: read %q (%v), want %q", file, got, err, want)
		}
	}

	refused := [][2]string{
		{snapshot, "sibling/a"}, {snapshot + "sub", "../a"}, {"plain/snapshots/c0ffee", "a"},
		{"datasets--lab--linked/snapshots/c0ffee", "a"},
	}
	for i, target := range []string{
		"../../../datasets--lab--theirs/blobs/own", "../../../token", at("token"), "../../refs/main", "../../blobs/leak",
		"../../blobs/foreign", "../../blobs/half.incomplete", "../../blobs/folder/own", "../../blobs/folder", "../../../" + shared,
	} {
		name := "bad" + string(rune('a'+i))
		link(snapshot+name, target)
		refused = append(refused, [2]string{snapshot, name})
	}
	for _, file := range refused {
		if got, err := records.In(at(file[0]), file[1]).Text(); err == nil || !strings.Contains(err.Error(), "leads out") {
			t.Errorf("%v: read %q (%v), want a refusal", file, got, err)
		}
	}

	if top, below := hubcache.FolderName(at(snapshot)), hubcache.FolderName(at(snapshot+"sub")); top != "ours" || below != "sub" {
		t.Errorf("the folders are called %q and %q", top, below)
	}
}
