package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func TestFolderOfAnotherReleaseIsRefused(t *testing.T) {
	s := builtSite(t)
	want, list := s.contents(), s.release
	s.list("z," + talk + ",0,1")
	_ = s.refused("none of the clips in ", "(such as a) is in this release", "changed spans or ids, build in a new folder")
	s.release = releasetest.SocialIQ(t)
	_ = s.refused("another release", "Clip list", "cliplist")
	s.must(os.RemoveAll(s.path(manifest.StateDir)))
	_ = s.refused("another release", "cliplist")
	s.wantContents(want)

	s.release, s.Out = list, t.TempDir()
	testenv.WriteFile(t, s.path("release/notes.txt"), "mine")
	_ = s.refused(`"release" that is not benchcut's`)
}

func TestNewerLockIsRefused(t *testing.T) {
	s := builtSite(t)
	testenv.WriteFile(t, s.path(manifest.LockName), `{"format":2,"benchmark":{"name":"cliplist"}}`+"\n")
	want := s.contents()
	_ = s.refused(manifest.LockName, "format 2", "upgrade")
	s.wantContents(want)
}

func TestNoLinkLeadsAWriteOut(t *testing.T) {
	for _, name := range []string{state.VideosDir, manifest.ReleaseDir, manifest.StateDir, ".benchcut/gate.lock", ".benchcut/runs/0-of-1.lock", ".benchcut/runs/0-of-1", "frames/a", videoA, manifest.LockName} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, rowA)
			s.upload(talk)
			outside := t.TempDir()
			target := outside
			if filepath.Ext(name) != "" && name != manifest.StateDir {
				target = filepath.Join(outside, "file")
			}
			s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
			s.must(os.Symlink(target, s.path(name)))

			summary, err := s.try()
			if written, _ := os.ReadDir(outside); len(written) > 0 {
				t.Errorf("the build wrote %v through the link", written)
			}
			switch name {
			case videoA, manifest.LockName: // a rename replaces the link itself
				s.must(err)
				s.wantFrames("a", 30, 119)
			case "frames/a":
				s.must(err)
				testenv.Contains(t, printed(summary), "frames/a/001000.jpg cannot be written", "in its way")
			default:
				testenv.Contains(t, fmt.Sprint(err), "symbolic link")
			}
		})
	}
}

func TestNoLinkInAReleaseLeadsAReadOut(t *testing.T) {
	s := newSite(t)
	s.release, s.Media = releasetest.SocialIQ(t), nil
	link := func(target, name string) {
		path := filepath.Join(s.release, "siq2", name)
		s.must(os.MkdirAll(filepath.Dir(path), 0o777))
		s.must(os.Symlink(target, path))
	}
	video := s.put("private/home.mp4", testenv.Video{Seconds: 2})
	link(video, "video/"+releasetest.Picnic+".mp4")
	link(s.captions("private/diary.vtt"), "transcript/"+releasetest.Traffic+".vtt")
	testenv.WriteFile(t, filepath.Join(s.release, "siq2/video", releasetest.Traffic+".mp4"), testenv.ReadFile(t, video))

	s.build(1)
	s.wantStatus(releasetest.Picnic, manifest.Failed, "--siq2")
	if words := s.entry(releasetest.Traffic).Transcript; words.Text != nil {
		t.Errorf("the captions were read through a link: %+v", words)
	}
	if strings.Contains(s.read(manifest.LockName), s.release) {
		t.Errorf("the lock names a folder:\n%s", s.read(manifest.LockName))
	}
}

func TestFFmpegThatHangsOrCrashesFailsOneClip(t *testing.T) {
	s := newSite(t, "a,"+talk+",0,1", "b,"+other+",0,1")
	s.upload(talk)
	s.put("media/"+other+".mkv", testenv.Video{Seconds: 2, Options: testenv.H264 + " -an"}) // ffmpeg gets this one by name
	path := os.Getenv("PATH")

	s.wrap("ffmpeg", `case "$*" in *`+other+`*) kill -SEGV $$;; esac`)
	s.build(1)
	s.wantStatus("b", manifest.Failed, "crashed")

	for _, program := range []string{"ffmpeg", "ffprobe"} {
		t.Setenv("PATH", path)
		s.wrap(program, `case "$*" in *`+other+`*) exec sleep 300;; esac`)
		s.Timeout = time.Second
		s.build(0)
		s.wantStatus("b", manifest.Failed, "time limit of 1s", "--timeout")
	}

	t.Setenv("PATH", path)
	s.Timeout = 0
	s.build(1)
	s.wantAsFresh()
}

func TestFullDiskUnderFFmpegStopsTheBuild(t *testing.T) {
	var rows []string
	for n := range 20 {
		rows = append(rows, fmt.Sprintf("clip%d,%s,1,2", n, talk))
	}
	s := newSite(t, rows...)
	s.upload(talk)
	s.wrap("ffmpeg", "echo 'av_interleaved_write_frame(): No space left on device' >&2; exit 1")
	runs := s.count("ffmpeg")
	s.Jobs = 1
	if _ = s.refused("the disk is full", "resumes"); runs() >= len(rows) {
		t.Errorf("the build went on, and started ffmpeg %d times", runs())
	}
}

func TestFFmpegWithoutAnEncoderStopsTheBuild(t *testing.T) {
	s := newSite(t, rowA)
	s.upload(talk)
	s.wrap("ffmpeg", fmt.Sprintf(`case "$*" in *libx264*) echo Unknown encoder >&2; exit 1;; *-encoders*) %q "$@" | grep -v 264; exit;; esac`,
		testenv.Tool(t, "ffmpeg")))
	if err := s.refused("libx264"); !errors.Is(err, media.ErrNoFFmpeg) {
		t.Errorf("the error is not that of a missing ffmpeg: %v", err)
	}
}

func TestNamesStayNames(t *testing.T) {
	ids := []string{"-i", "concat:a|b", "%03d", "$(x);[v]=movie'"}
	s := newSite(t)
	rows := "video_id,url,start_sec,end_sec\n"
	for _, id := range ids {
		s.put("media/"+id+".mkv", testenv.Video{Seconds: 1.5, Options: testenv.H264 + " -an"})
		rows += id + ",,0,1.5\n"
	}
	testenv.WriteFile(t, s.release, rows+"local,file://"+filepath.Join(s.media, "-i.mkv")+",0,1\n\x1b[2Jwipe,,0,1\n")
	summary := s.build(len(ids))
	for _, id := range ids {
		s.wantFrames(id, 0, 44)
	}
	s.wantStatus("local", manifest.Failed, "http or https")
	if text := printed(summary); strings.Contains(text, "\x1b") || !strings.Contains(text, "wipe") {
		t.Errorf("want the id without its control character in %q", text)
	}
}
