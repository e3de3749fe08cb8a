package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// later is a video that shows frame 30t+30 at t seconds.
var later = testenv.Video{Seconds: 4, Options: "-ss 1 " + testenv.H264}

// newDownload is a site without media folders, whose release is a recipe's with these clips.
func newDownload(t *testing.T, clips ...release.Clip) *site {
	testenv.Tool(t, "zip")
	t.Setenv("BENCHCUT_CACHE", t.TempDir())
	s := newSite(t)
	s.Media, s.clips = nil, clips
	s.release = testenv.WriteFile(t, filepath.Join(s.dir, "list", "rows.jsonl"), `{"id": "unused"}`)
	s.recipe = testenv.WriteFile(t, filepath.Join(s.dir, "own.yaml"), "name: own\nformat: 2\nfiles: {main: {path: rows.jsonl}}\nclip: {id: .id, file: .id}\n")
	return s
}

// shell runs a script in the folder stage, where "$d" is the release's folder and "$m" the media folder.
func (s *site) shell(script string) {
	s.Helper()
	testenv.Run(s, "sh", "-ec", `d=$1/list m=$1/media; mkdir -p "$1/stage"; cd "$1/stage"; `+script, "sh", s.dir)
}

func second(id, file string) release.Clip {
	return release.Clip{ID: id, LocalFile: file, Start: time.Second, End: 2 * time.Second}
}

func TestADownloadIsReadAsItComes(t *testing.T) {
	byID := second("a", "")
	byID.YouTubeID, byID.Subtitles = talk, []string{"subtitle/a.json"}
	named := second("a", "a.mp4")
	named.Subtitles = []string{"subtitles/a.json"}
	finished := second(talk+"_video", "")
	finished.YouTubeID = talk
	for name, c := range map[string]struct {
		clip   release.Clip
		script string
	}{
		"Video-MME": {byID, `mkdir data subtitle; mv a.mp4 data/` + talk + `.mp4; mv a.json subtitle; mv b.mp4 data
			zip -q "$d/videos_chunked_01.zip" data/b.mp4; zip -q "$d/videos_chunked_02.zip" data/-*; zip -qr "$d/subtitle.zip" subtitle`},
		"LongVideoBench": {named, `mkdir videos subtitles; mv *.mp4 videos; mv a.json subtitles
			tar c videos | split -b 50k - "$d/videos.tar.part."; tar cf "$d/subtitles.tar" subtitles`},
		"parts that were also joined": {named, `tar cz a.mp4 | tee "$d/v.tgz" | split -b 50k - "$d/v.tgz.part-"; zip -q "$d/subtitles.zip" a.json`},
		"CG-Bench": {named, `mkdir -p cg x/subtitles; mv *.mp4 cg; mv a.json x/subtitles; zip -qr "$d/other.zip" x
			zip -qr - cg | split -b 50k -d --additional-suffix .zip - "$d/video_chunk_"`},
		"MVBench": {second("a", "Charades/a.mp4"), `mkdir -p star/Charades sta/other "$d/video"; mv a.mp4 star/Charades; mv b.mp4 sta/other/a.mp4
			zip -qr "$d/video/star.zip" star; zip -qr "$d/video/sta.zip" sta`},
		"a zip for each folder": {second("a", "val/a.mp4"), `zip -q "$d/val.zip" a.mp4; mv b.mp4 a.mp4; zip -q "$d/train.zip" a.mp4`},
		"one more folder":       {second("a", "plot/a.mp4"), `mkdir -p "$d/MLVU/video/plot"; mv a.mp4 "$d/MLVU/video/plot"`},
		"one folder fewer":      {second("a", "videos/a.mp4"), `mv a.mp4 "$d"`},
		"Daily-Omni":            {finished, `mkdir Videos; mv c.mp4 Videos/` + finished.ID + `.mp4; tar cf "$d/Videos.tar" Videos`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newDownload(t, c.clip)
			s.put("stage/a.mp4", testenv.Video{})
			s.put("stage/b.mp4", later)
			s.put("stage/c.mp4", testenv.Video{Seconds: 1, Options: later.Options})
			s.subtitles("stage/a.json", "n")
			s.shell(c.script)
			s.build(1)
			s.wantFrames(c.clip.ID, 30, 59)
			if c.clip.Subtitles != nil {
				s.wantWords("a.txt", "n1")
			}
			s.rebuild(0)
			s.Media = []string{filepath.Dir(s.release)}
			s.rebuild(0)
		})
	}
}

func TestAnArchiveAsMediaIsFollowedThroughChanges(t *testing.T) {
	s := newDownload(t, second("a", "a.mp4"), second("b", "b.mp4"))
	s.Media = []string{filepath.Join(s.media, "v.zip")}
	s.put("stage/v/a.mp4", testenv.Video{})
	s.put("stage/v/b.mp4", testenv.Video{})
	s.captions("stage/v/a.en.vtt")
	s.shell(`zip -qr "$m/v.zip" v`)
	s.build(2)
	s.wantWords("a.txt", "w1")

	s.put("stage/v/b.mp4", later)
	s.shell(`rm "$m/v.zip"; zip -qr0 "$m/v.zip" v`)
	if state.SourceChanged(s.Out, "a") || !state.SourceChanged(s.Out, "b") {
		t.Error("the change is not noticed in just the file that has it")
	}
	s.build(1)
	s.wantFrames("b", 60, 89)
	s.wantAsFresh()

	s.shell(`truncate -s 9999 "$m/v.zip"`)
	_ = s.refused("v.zip cannot be read: it is cut short")
}

func TestUnpackedFilesWinAndMayBeDeleted(t *testing.T) {
	s := newDownload(t, second("a", "a.mp4"))
	var log strings.Builder
	s.Media, s.Progress = []string{s.media}, &log
	s.put("media/data/a.mp4", testenv.Video{})
	s.build(1)
	s.shell(`cd "$m"; zip -qr v.zip data; echo junk >broken.zip`)
	s.rebuild(0)
	s.wantAsFresh()
	if strings.Contains(log.String(), "broken.zip") {
		t.Errorf("an archive was opened without need:\n%s", &log)
	}

	s.shell(`rm -r "$m/data"`)
	s.rebuild(0)
	s.put("stage/a.mp4", later)
	s.shell(`rm "$m/v.zip"; zip -q "$m/v.zip" a.mp4`)
	s.build(1)
	s.wantFrames("a", 60, 89)
}

func TestAClipThatAnArchiveWithholdsSaysWhy(t *testing.T) {
	var clips []release.Clip
	for _, id := range strings.Fields("copied corrupt differs fine locked split") {
		clips = append(clips, second(id, id+".mp4"))
	}
	clips[3].Subtitles = []string{"subs/fine.srt"}
	s := newDownload(t, append(clips, second("unread", "videos/unread.mp4"))...)
	s.put("stage/a.mp4", testenv.Video{})
	s.put("stage/b.mp4", later)
	s.shell(`for n in copied corrupt differs fine locked split unread; do cp a.mp4 $n.mp4; done
		zip -q "$d/one.zip" copied.mp4 differs.mp4 fine.mp4 unread.mp4; zip -q -P secret "$d/one.zip" locked.mp4
		cp b.mp4 differs.mp4; tar cf "$d/two.tar" copied.mp4 differs.mp4
		zip -q0 - corrupt.mp4 | sed s/x264/y264/ >"$d/three.zip"
		tar c split.mp4 | split -b 20k - "$d/videos.tar.part."; mv "$d/videos.tar.part.ab" .`)
	s.build(2)
	s.wantFrames("copied", 30, 59)
	s.wantStatus("corrupt", manifest.Failed, `"corrupt.mp4" in three.zip`, "checksum is wrong", "download it again")
	s.wantStatus("differs", manifest.Failed, "one.zip/differs.mp4 and two.tar/differs.mp4")
	s.wantStatus("locked", manifest.Failed, `"locked.mp4" in one.zip: it is encrypted`)
	s.wantStatus("split", manifest.Missing, "its part videos.tar.part.ab is missing")
	s.wantStatus("unread", manifest.Missing, "its part videos.tar.part.ab is missing")
	testenv.Contains(t, s.entry("fine").Transcript.Missing, "videos.tar.part.ab is missing")
	if lock := s.read(manifest.LockName); strings.Contains(lock, "my files") {
		t.Errorf("the lock has this machine's paths:\n%s", lock)
	}

	s.shell(`mv videos.tar.part.ab "$d"`)
	s.build(2)
	s.wantFrames("split", 30, 59)
}

func TestArchivesDoNotKeepAClipFromBeingDownloaded(t *testing.T) {
	s := newDownload(t, second("a", ""))
	s.clips[0].YouTubeID = talk
	var log strings.Builder
	s.Progress = &log
	server, video := s.online()
	server.Add(talk, video)
	s.put("stage/"+talk+".mp4", later)
	s.shell(`echo junk >"$d/broken.zip"; truncate -s 1G "$d/large.tar.gz"`)
	s.build(1)
	s.wantFrames("a", 30, 59)
	s.rebuild(0)
	if testenv.Contains(t, log.String(), "warning: broken.zip cannot be read"); strings.Contains(log.String(), "large") {
		t.Errorf("a slow archive was opened without need:\n%s", &log)
	}
}

func TestAFaultyPackedFileIsNotReplacedByADownload(t *testing.T) {
	for cause, script := range map[string]string{
		"it is encrypted":   `zip -q -P secret "$d/v.zip" ./*.mp4`,
		"checksum is wrong": `zip -q0 - ./*.mp4 | sed s/x264/y264/ >"$d/v.zip"`,
		"different files":   `zip -q "$d/v.zip" ./*.mp4; for f in ./*.mp4; do echo >>"$f"; done; zip -q "$d/w.zip" ./*.mp4`,
	} {
		t.Run(cause, func(t *testing.T) {
			s := newDownload(t, second("a", ""))
			s.clips[0].YouTubeID = talk
			server, video := s.online()
			server.Add(talk, video)
			s.put("stage/"+talk+".mp4", later)
			s.shell(script)
			s.build(0)
			s.wantStatus("a", manifest.Failed, cause)
		})
	}
}

// Else the clip would come from the network for good, although its file is there.
func TestAFileThatCannotBeUnpackedNowIsTriedAgain(t *testing.T) {
	s := newDownload(t, second("a", ""))
	s.clips[0].YouTubeID = talk
	server, video := s.online()
	server.Add(talk, video)
	s.put("stage/"+talk+".mp4", later)
	s.shell(`zip -q "$d/v.zip" ./*.mp4`)
	t.Setenv("BENCHCUT_CACHE", s.release)
	s.build(0)
	s.wantStatus("a", manifest.Failed, "set BENCHCUT_CACHE")
	t.Setenv("BENCHCUT_CACHE", t.TempDir())
	s.build(1)
	s.wantFrames("a", 60, 89)
}

func TestTheReleasesFolderGivesNoFileThatOnlyLooksRight(t *testing.T) {
	clips := []release.Clip{second("1", "a.mp4"), second("excerpt", ""), second("linked", "linked.mp4"), second("packed", "packed.mp4")}
	clips[1].YouTubeID = talk
	s := newDownload(t, clips...)
	s.put("list/other/1.mp4", testenv.Video{Seconds: 1})
	s.put("list/siq2/video/"+talk+".mp4", testenv.Video{})
	s.put("stage/linked.mp4", testenv.Video{})
	s.put("list/shards/packed.mp4", testenv.Video{})
	s.shell(`echo {} >"$d/siq2/trims.json"; : >"$d/shards/.benchcut-written"; zip -q v.zip linked.mp4
		ln -s "$PWD" "$d/dir"; ln -s "$PWD/v.zip" "$d/v.zip"`)
	s.build(0)
	for _, clip := range clips {
		s.wantStatus(clip.ID, manifest.Missing, "v.zip cannot be read", "leads out of the folder")
	}

	list := newSite(t, "a,"+talk+",1,2")
	list.put("list/old/"+talk+".mp4", testenv.Video{})
	list.build(0)
}

func TestAStudyReadsInPlaceFromAnArchiveOnceTheUnpackedFileHasGone(t *testing.T) {
	s := newDownload(t, second("a", "a.mp4"))
	path := s.put("list/data/a.mp4", testenv.Video{})
	want := testenv.ReadFile(t, path)
	s.shell(`cd "$d"; tar c data | split -b 50k - v.tar.part.`)
	study := func() (state.Place, error) {
		_, err := RunFor(t.Context(), Study{}, s.open(), s.Options)
		s.must(err)
		return state.SourcesOf(s.Out).Find(t.Context(), s.entry("a"))
	}
	_, err := study()
	s.must(err)
	lock := s.read(manifest.LockName)
	s.must(os.Remove(path))
	place, err := study()
	s.must(err)
	file, err := place.Store.Open(t.Context(), place.Name)
	s.must(err)
	defer file.Release()
	if !slices.Equal([]string{testenv.ReadFile(t, file.Path), s.read(manifest.LockName)}, []string{want, lock}) {
		t.Error("the source or the lock is another")
	}

	s.shell(`rm "$d/v.tar.part.ab"`)
	if _, err = state.SourcesOf(s.Out).Find(t.Context(), s.entry("a")); err == nil {
		t.Fatal("a source was found")
	}
	testenv.Contains(t, err.Error(), "v.tar.part.ab is missing")
}
