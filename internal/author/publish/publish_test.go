package publish

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const filledIn = `name: "Desk <b>talk</b>"
version: 1.10
date: 2027-01-31
url: https://example.org/desk
license: CC-BY-4.0
creators:
  - name: Example Lab
description: |
  Questions about a desk.
  # Not a heading
sources: [Generated video, "https://example.org/source"]
method: A test wrote the labels.
synthetic_data: true
use_cases: Tests.
limitations: It is tiny.
biases: None are known.
personal_information: It shows nobody.
social_impact: It has none.
`

// A desk is an author's release of two splits on their own footage, and its build.
type desk struct {
	*testing.T
	root  string
	opts  Options
	notes string // of the last publication
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	root := releasetest.Write(t, map[string]string{
		AboutName: filledIn,
		"recipe.yaml": `name: desk
files: {main: {path: questions.csv, format: csv}}
clip: {file: .video, start: .start, end: .end, id: .split, split: .split}
item: {id: .id, question: .question, options: '[.a, .b]', answer: .answer}
`,
		"questions.csv": "id,split,video,start,end,question,a,b,answer,why\n" +
			"q1,train,raw.mp4,0,1,What falls?,a pen,a cup,a pen,the pen rolls\n" +
			"q2,test,raw.mp4,1,2,What rings?,a bell,a phone,a phone,the phone lights up\n",
		"raw.en.vtt": "WEBVTT\n\n00:00:01.200 --> 00:00:01.800\nPrivate words.\n",
	})
	d := &desk{T: t, root: root, opts: Options{Dir: filepath.Join(t.TempDir(), "upload")}}
	testenv.Video{Seconds: 3}.Make(t, filepath.Join(root, "raw.mp4"))
	d.opts.Build = d.build(d.open(root))
	return d
}

func (d *desk) open(dir string) *release.Release {
	d.Helper()
	opts := release.Options{}
	if _, err := os.Stat(filepath.Join(dir, "recipe.yaml")); err == nil {
		opts.Recipe = filepath.Join(dir, "recipe.yaml")
	}
	rel, err := benchcut.Open(d.Context(), dir, opts)
	if err != nil {
		d.Fatal(err)
	}
	return rel
}

func (d *desk) build(rel *release.Release, media ...string) *manifest.Build {
	d.Helper()
	out := d.TempDir()
	summary, err := benchcut.Build(d.Context(), rel, benchcut.BuildOptions{Out: out, Frames: 2, Media: media})
	if err != nil || summary.Failed() {
		d.Fatalf("the build failed: %v %+v", err, summary)
	}
	build, err := manifest.Open(out)
	if err != nil {
		d.Fatal(err)
	}
	return build
}

// publish returns the published files by name.
func (d *desk) publish() map[string]string {
	d.Helper()
	summary, err := Write(d.Context(), d.open(d.root), d.opts)
	if err != nil {
		d.Fatal(err)
	}
	d.notes = strings.Join(summary.Notes, "\n")
	files := map[string]string{}
	err = fs.WalkDir(os.DirFS(d.opts.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testenv.ReadFile(d, filepath.Join(d.opts.Dir, name))
		}
		return err
	})
	if err != nil {
		d.Fatal(err)
	}
	return files
}

func (d *desk) refused(wanted ...string) {
	d.Helper()
	_, err := Write(d.Context(), d.open(d.root), d.opts)
	testenv.Contains(d, fmt.Sprint(err), wanted...)
}

func (d *desk) edit(name, old, replacement string) (undo func()) {
	path := filepath.Join(d.root, name)
	was := testenv.ReadFile(d, path)
	testenv.WriteFile(d, path, strings.ReplaceAll(was, old, replacement))
	return func() { testenv.WriteFile(d, path, was) }
}

func TestThePublishedFolderHoldsNothingPrivateUnlessAsked(t *testing.T) {
	d := newDesk(t)
	files := d.publish()
	for name, content := range files {
		if isFootage(name) || strings.Contains(content, "Private words") || strings.Contains(content, d.root) {
			t.Errorf("%s is or holds something private", name)
		}
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(content)), name); name != sumsName {
			testenv.Contains(t, files[sumsName], line)
		}
	}
	testenv.Contains(t, files["README.md"], `# Desk \<b\>talk\</b\>`, `\# Not a heading`, "version 1.10", "longest-option",
		"    benchcut verify ../out")
	testenv.Contains(t, files["CITATION.cff"], `version: "1.10"`, `- name: "Example Lab"`)
	testenv.Contains(t, files["schemas/lock.schema.json"], "fingerprint")

	// With the footage, the folder alone gives the author's frames and words again.
	d.opts.WithFootage = true
	testenv.Contains(t, d.publish()["videos/test.en.vtt"], "Private words")
	again := d.build(d.open(d.opts.Dir), filepath.Join(d.opts.Dir, footageDir))
	if got := testenv.ClipNumbers(t, filepath.Join(again.Dir, "videos", "test.mp4")); !slices.Equal(got, testenv.Sequence(30, 59)) {
		t.Errorf("the rebuilt clip has frames %v", got)
	}
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(again.Dir, "transcripts", "test.txt")), "Private words")
	report, err := benchcut.Verify(t.Context(), again.Dir, benchcut.VerifyOptions{Against: filepath.Join(d.opts.Dir, manifest.LockName)})
	if err != nil || !report.Passed {
		t.Errorf("verify: %v %+v", err, report)
	}

	// Publishing without it again takes the footage away, and leaves the author's own files.
	d.opts.WithFootage = false
	testenv.WriteFile(t, filepath.Join(d.opts.Dir, ".gitattributes"), "mine")
	if files = d.publish(); files["videos/test.mp4"] != "" || files[".gitattributes"] != "mine" {
		t.Error("the footage stayed, or the author's file went")
	}
	testenv.WriteFile(t, filepath.Join(d.opts.Dir, "README.md"), "edited")
	d.refused("README.md has been changed")
}

func TestWithheldGoldIsNowhereInTheFolder(t *testing.T) {
	d := newDesk(t)
	d.opts.WithholdGold = []string{"val"}
	d.refused("no such split", "train")
	d.opts.WithholdGold = []string{"test"}
	for name, content := range d.publish() {
		if strings.Contains(content, "lights up") {
			t.Errorf("%s gives the answer away", name)
		}
	}
	gold := map[string][]string{}
	for item := range d.open(d.opts.Dir).Items() {
		gold[item.ID] = item.Gold
	}
	if fmt.Sprint(gold) != "map[q1:[A] q2:[]]" {
		t.Errorf("the published gold is %v", gold)
	}
}

func TestRefusalsNameTheCauseAndWriteNothing(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ file, old, replacement, want string }{
		{AboutName, "None are known.", "", "about.yaml:16: biases is empty"},
		{AboutName, "biases", "baises", `about.yaml:16: unknown key "baises"`},
		{AboutName, "2027-01-31", "31.1.2027", "about.yaml:3: date is"},
		{AboutName, "CC-BY-4.0", "free for all", "write an SPDX id"},
		{AboutName, "Tests.", "[a, b]", "about.yaml:14: use_cases: expected text"},
		{"questions.csv", "a cup,a pen", "a cup,a dog", "benchcut validate"},
		{"questions.csv", "0,1,", "0,1.5,", "has changed since"},
		{"questions.csv", "What falls?", "see " + d.root + "/raw.mp4", "questions.csv:2 has a local path"},
		{"questions.csv", "What falls?", "https://example.org/v.mp4?a=1&X-Amz-Signature=f00", "questions.csv:2 has a URL with a key"},
	} {
		undo := d.edit(c.file, c.old, c.replacement)
		d.refused(c.want)
		undo()
	}

	d.opts.About = filepath.Join(t.TempDir(), AboutName)
	d.refused("fill in " + d.opts.About)
	d.refused("name is empty", "creators needs a name", "sources is empty", "synthetic_data is empty", "social_impact is empty")
	if left, _ := os.ReadDir(filepath.Dir(d.opts.Dir)); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

func TestTheAuthorsFileReadsAlikeAsWindowsSavesIt(t *testing.T) {
	read := func(content string) string {
		a, err := readAbout(testenv.WriteFile(t, filepath.Join(t.TempDir(), AboutName), content))
		if err != nil {
			t.Fatal(err)
		}
		a.Synthetic = nil
		return fmt.Sprint(*a)
	}
	if got, want := read("\ufeff"+strings.ReplaceAll(filledIn, "\n", "\r\n")), read(filledIn); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
