package fetch

import (
	"strings"
	"testing"

	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

func uploaded(language, text string) yt.Captions {
	return yt.Captions{Language: language, Body: "WEBVTT\n\n00:01.000 --> 00:02.000\n" + text + "\n"}
}

func (r *rig) withCaptions(tracks ...yt.Captions) *Source {
	r.Helper()
	video := sample(r.T)
	video.Captions = tracks
	r.server.Add(id, video)
	r.restart(Options{Resolver: r.opts.Resolver})
	return r.fetch(ref, 0, 3)
}

func TestUploadedEnglishTrackComesFirst(t *testing.T) {
	r := newRig(t, Options{})
	for want, tracks := range map[string][]yt.Captions{
		"uploaded (en-GB): tea\n":    {yt.Counting(3), uploaded("de", "Tee"), uploaded("en-GB", "tea")},
		"uploaded (en): coffee\n":    {uploaded("en-GB", "tea"), uploaded("en", "coffee")},
		"automatic (en): w0 w1 w2\n": {uploaded("en", ""), uploaded("de", "Tee"), yt.Counting(3)},
	} {
		source := r.withCaptions(tracks...)
		if words := source.Transcript; words == nil || words.Track()+": "+string(words.Text()) != want {
			t.Errorf("want %q, got %+v", want, source)
		}
	}
}

func TestRefusedCaptionsDoNotFailTheClip(t *testing.T) {
	for says, fault := range map[string]yt.Fault{"empty reply": {Empty: true}, "limiting requests": {Status: 429}, "403": {Status: 403}, "400": {Status: 400}} {
		r := newRig(t, Options{})
		r.server.Misbehave(always(yt.ForCaptions, fault))
		if s := r.fetch(ref, 0, 3); s.Transcript != nil || !strings.Contains(s.NoTranscript, says) || !s.TranscriptMayCome {
			t.Errorf("%+v: %+v", fault, s)
		}
	}
	if s := newRig(t, Options{}).withCaptions(yt.Captions{Language: "en", Body: "<html></html>"}); s.Transcript != nil || !strings.Contains(s.NoTranscript, "<html>") {
		t.Errorf("%+v", s)
	}
}

func TestChanceDoesNotSwapTheUploadedTrackForAnother(t *testing.T) {
	for _, fault := range []yt.Fault{{Status: 403}, {Empty: true}} {
		r := newRig(t, Options{})
		r.server.Misbehave(on(yt.ForCaptions, 0, 1, fault))
		if s := r.withCaptions(uploaded("en", "tea"), yt.Counting(3)); s.Transcript != nil || !s.TranscriptMayCome {
			t.Errorf("%+v: %+v", fault, s)
		}
	}
}
