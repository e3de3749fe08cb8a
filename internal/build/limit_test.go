package build

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func limited(id string, start, end float64) release.Clip {
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	return release.Clip{ID: id, YouTubeID: talk, Start: seconds(start), End: seconds(end), EndIsLimit: true}
}

func TestEndAsALimit(t *testing.T) {
	named := func(s *site, path string) {
		for i := range s.clips {
			s.clips[i].YouTubeID, s.clips[i].LocalFile = "", filepath.Base(path)
		}
	}
	for name, setUp := range map[string]func(*site){
		"MP4":      func(s *site) { named(s, s.put("media/film.mp4", testenv.Video{})) },
		"Matroska": func(s *site) { named(s, s.put("media/film.mkv", testenv.Video{Options: testenv.H264 + " -an"})) },
		"longer sound": func(s *site) {
			named(s, s.put("media/film.mp4", testenv.Video{Seconds: 14, Options: testenv.H264 + " -vf trim=end=10"}))
		},
		"YouTube": func(s *site) { server, video := s.online(); server.Add(talk, video) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.give(limited("a", 0, 2.5), limited("b", 0, 9.95), limited("c", 0, 30), limited("d", 3, 4.5),
				limited("e", 8, 18), limited("f", 10, 20), limited("g", 40, 50))
			s.Frames = 1 // at times that Matroska's milliseconds do not move to another frame
			setUp(s)
			s.build(5)
			s.wantFrames("a", 0, 74)
			s.wantFrames("b", 0, 298)
			s.wantFrames("c", 0, 299)
			s.wantFrames("d", 90, 134)
			s.wantFrames("e", 240, 299)
			s.wantStatus("f", manifest.Short)
			s.wantStatus("g", manifest.Short)
			s.rebuild(0)
		})
	}
}

func TestFinishedClipWithALimit(t *testing.T) {
	s := newSite(t)
	s.give(limited("a", 0, 10), limited("b", 30, 40), limited("c", 0, 2.5), limited("d", 30, 33.9), limited("e", 30, 32),
		limited("f", 1, 10))
	s.clips[5].YouTubeID = "" // so its file is its whole video
	for _, clip := range s.clips {
		s.put("media/"+clip.ID+".mp4", tiny)
	}
	s.build(5)
	s.wantFrames("a", 0, 119)
	s.wantFrames("b", 0, 119)
	s.wantFrames("c", 0, 74)
	s.wantFrames("d", 0, 116)
	s.wantStatus("e", manifest.Failed, "not the finished clip") // nothing tells where it starts
	s.wantFrames("f", 30, 119)
	s.rebuild(0)
}

func TestLockTellsALimitedClipsLengthWithoutItsVideo(t *testing.T) {
	s := newSite(t)
	s.give(limited("a", 1, 11))
	s.put("media/"+talk+".mp4", tiny)
	s.NoClips = true
	s.build(1)
	if got := s.entry("a").Length(); got != 3*time.Second {
		t.Errorf("the length is %v", got)
	}
}
