package media_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func TestAFileWithNoSubtitlesNeedsNoProcess(t *testing.T) {
	dir := t.TempDir()
	plain := testenv.Video{Seconds: 1}.Make(t, filepath.Join(dir, "plain.mp4"))
	chapters := testenv.WriteFile(t, filepath.Join(dir, "chapters.txt"),
		";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=9\ntitle=One\n")
	testenv.FFmpeg(t, "-i", plain, "-i", chapters, "-c", "copy", dir+"/chapters.mp4", "-c", "copy", dir+"/chapters.mkv",
		"-c", "copy", "-movflags", "frag_keyframe+empty_moov", dir+"/fragments.mp4", dir+"/a.avi",
		"-an", "-c:v", "libvpx", "-live", "1", dir+"/live.webm")
	var absent *media.FFmpeg
	for _, name := range []string{"plain.mp4", "chapters.mp4", "chapters.mkv", "fragments.mp4", "a.avi", "live.webm"} {
		if subs, err := absent.Subtitles(t.Context(), filepath.Join(dir, name)); subs != nil || err != nil {
			t.Errorf("%s: got %v, %v", name, subs, err)
		}
	}
}

func TestSubtitlesThatCannotBeUsedSayWhy(t *testing.T) {
	dir := t.TempDir()
	ffmpeg, err := media.Find()
	testenv.OK(t, err)
	plain := testenv.Video{Seconds: 2}.Make(t, filepath.Join(dir, "plain.mp4"))
	// Blu-ray subtitles that clear the screen: a composition with no objects, and the end of the set.
	const head = "PG\x00\x00\x23\x28\x00\x00\x00\x00"
	pictures := head + "\x16\x00\x0b\x00\xa0\x00\x5a\x10\x00\x00\x80\x00\x00\x00" + head + "\x80\x00\x00"
	latin1 := "1\n00:00:00,100 --> 00:00:00,500\nfine\n\n2\n00:00:00,600 --> 00:00:00,900\ncaf\xe9 noir\n"
	for _, c := range [][3]string{
		{"sup", pictures, "subtitle track 2 has pictures (hdmv_pgs_subtitle)"},
		{"srt", latin1, "subtitle track 2 cannot be read (Invalid UTF-8"},
	} {
		video := filepath.Join(dir, c[0]+".mkv")
		testenv.Run(t, "ffmpeg", "-v", "quiet", "-i", plain, "-f", c[0], "-i", testenv.WriteFile(t, video+".track", c[1]),
			"-map", "0", "-map", "1", "-c", "copy", video)
		_, err := ffmpeg.Subtitles(t.Context(), video)
		testenv.Contains(t, fmt.Sprintf("%T %[1]v", err), "SubtitlesError", c[2])
	}
}
