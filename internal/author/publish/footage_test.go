package publish

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

var otherFootage = testenv.Video{Seconds: 3, Options: "-vf hflip,vflip,negate " + testenv.H264}

func TestAVideoThatChangedSinceTheBuildIsRefused(t *testing.T) {
	d := newDesk(t)
	otherFootage.Make(t, filepath.Join(d.root, "b", "raw.mp4"))
	undo := d.edit("questions.csv", "test,raw.mp4", "test,b/raw.mp4")
	d.refused("1 clip has changed since", "(test)")
	undo()
	if err := os.Rename(filepath.Join(d.root, "b", "raw.mp4"), filepath.Join(d.root, "raw.mp4")); err != nil {
		t.Fatal(err)
	}
	d.refused("2 clips has changed since", "(test, train)")
}

func TestABuildWithoutFingerprintsIsRefused(t *testing.T) {
	d := newDesk(t)
	out := d.opts.Build.Dir + "-study"
	_, err := build.RunFor(t.Context(), build.Study{}, d.open(d.root), build.Options{Out: out})
	testenv.OK(t, err)
	d.opts.Build, err = manifest.Open(out)
	testenv.OK(t, err)
	d.refused("a study read its source in place", "benchcut build")
}

func TestLabelsAreNotPublishedOnOtherFootage(t *testing.T) {
	t.Parallel()
	footage := releasetest.Write(t, map[string]string{
		"videos.csv": "video_id,file,start_sec,end_sec\none,a/raw.mp4,0,2\n",
	})
	testenv.Video{Seconds: 3}.Make(t, filepath.Join(footage, "a", "raw.mp4"))
	d := &desk{T: t, root: t.TempDir(), opts: Options{Dir: filepath.Join(t.TempDir(), "upload")}}
	labelledOn := d.build(d.open(footage))
	clip := label.NewClip(labelledOn, labelledOn.Release.Clips[0])
	drafts := fmt.Sprintf(`{"format":1,"pipeline":"pivots"}
{"clip":"one","video":%s,"cast":[{"name":"Host"},{"name":"Guest"}],"pairs":[{"subject":"Host","target":"Guest",`+
		`"scores":{"P":{"score":1,"provenance":{"status":"model-labelled"}}}}]}
`, strings.Join(strings.Fields(releasetest.JSON(t, clip.Video)), " "))
	set, err := label.Read(testenv.WriteFile(t, filepath.Join(t.TempDir(), "drafts.jsonl"), drafts))
	if err == nil {
		_, err = set.Release(t.Context(), label.Folder{Dir: d.root})
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(d.root, AboutName), filledIn)
	d.opts.Build = labelledOn
	const edited = "The authors edited the annotations"
	if strings.Contains(d.publish()[cardName], edited) {
		t.Error("the card calls the release edited")
	}
	undoScore := d.edit("data/task1_scoring.jsonl", `"score":1`, `"score":2`)
	testenv.Contains(t, d.publish()[cardName], edited)
	undoScore()

	// The row is corrected to a file of the same name in another folder.
	otherFootage.Make(t, filepath.Join(d.root, "b", "raw.mp4"))
	undo := d.edit("data/task1_scoring.jsonl", "a/raw.mp4", "b/raw.mp4")
	d.refused("has changed since", "(one)")
	d.opts.Build = d.build(d.open(d.root))
	d.refused("1 clip (one) is not the one that was labelled")
	undo()
	d.refused("1 clip (one) is not the one that was labelled") // the release's own video is the labelled one

	replace := func(video testenv.Video) {
		made := video.Make(t, filepath.Join(t.TempDir(), "raw.mp4"))
		testenv.WriteFile(t, filepath.Join(d.root, "a", "raw.mp4"), testenv.ReadFile(t, made))
		d.opts.Build = d.build(d.open(d.root))
	}
	replace(otherFootage)
	d.refused("is not the one that was labelled", label.FingerprintsFile)
	replace(testenv.Video{Seconds: 3, Options: testenv.H264 + " -crf 32"})
	d.publish() // another encoding shows the same
}

func TestAStorysImageThatChangedSinceTheBuildIsRefused(t *testing.T) {
	t.Parallel()
	footage := releasetest.Write(t, map[string]string{"videos.csv": "video_id,file,start_sec,end_sec\nfirst,raw.mp4,0,3\n"})
	testenv.Video{Seconds: 3}.Make(t, filepath.Join(footage, "raw.mp4"))
	d := &desk{T: t, root: t.TempDir(), opts: Options{Dir: filepath.Join(t.TempDir(), "upload"), WithFootage: true}}
	labelledOn := d.build(d.open(footage))
	set, err := label.Read(annotatetest.DraftsOf(t, label.Motivations, labelledOn))
	if err == nil {
		_, err = set.Release(t.Context(), label.Folder{Dir: d.root, Build: labelledOn})
	}
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(d.root, AboutName), filledIn)
	d.opts.Build = d.build(d.open(d.root))
	d.publish()

	images, _ := filepath.Glob(filepath.Join(d.root, "data", "images", "*.jpg"))
	for _, content := range []string{testenv.ReadFile(t, images[1]), "junk"} {
		testenv.WriteFile(t, images[0], content)
		d.refused("1 clip has changed since")
	}
}

func TestAPackedSourceIsComparedWithTheReleasesVideo(t *testing.T) {
	d := newDesk(t)
	own := filepath.Join(d.root, "raw.mp4")
	packed := filepath.Join(t.TempDir(), "videos.tar")
	testenv.Run(t, "tar", "cf", packed, "-C", d.root, "raw.mp4")
	testenv.OK(t, os.Remove(own))
	d.opts.Build = d.build(d.open(d.root), packed)
	if footage := label.NewClip(d.opts.Build, d.opts.Build.Release.Clips[0]).Video.Footage; footage != "" {
		t.Errorf("labels would link to %s, which is no file", footage)
	}
	otherFootage.Make(t, own)
	d.refused("2 clips has changed since")
}
