package frames

import (
	"strings"
	"testing"
	"time"
)

func TestLocate(t *testing.T) {
	const (
		ms     = time.Millisecond
		start  = 20 * time.Second
		length = 12 * time.Second
	)
	silentTalk := show{room: 1, face: 1, mute: true}
	spliced := func(s show) show {
		s.room, s.face, s.voice, s.from, s.to = 1, 1, 1, start+5*time.Second, start+8*time.Second
		return s
	}
	for _, c := range []struct {
		name         string
		theirs, ours show
		shift        time.Duration
		stillsOnly   bool
		want, doubt  string
	}{
		{name: "another encoding", theirs: talk, ours: talk, want: "same"},
		{name: "louder", theirs: talk, ours: show{room: 1, face: 1, voice: 1, volume: 8}, want: "same"},
		{name: "a little later", theirs: talk, ours: talk, shift: 200 * ms, want: "shifted"},
		{name: "much earlier", theirs: talk, ours: talk, shift: -8 * time.Second, want: "shifted"},
		{name: "silent", theirs: silentTalk, ours: silentTalk, want: "same"},
		{name: "silent and later", theirs: silentTalk, ours: silentTalk, shift: 500 * ms, want: "shifted"},
		{name: "a steady tone and later", theirs: show{room: 1, face: 1}, ours: show{room: 1, face: 1}, shift: 3 * time.Second, want: "shifted"},
		{name: "a slide with a voice", theirs: show{room: 1, voice: 1}, ours: show{room: 1, voice: 1}, shift: -1300 * ms, want: "shifted"},
		{name: "a silent slide", theirs: show{room: 1, mute: true}, ours: show{room: 1, mute: true}, shift: 3 * time.Second, want: "same", doubt: "still"},
		{name: "a slide and a tone", theirs: show{room: 1}, ours: show{room: 1}, want: "same", doubt: "steady"},
		{name: "ours muted", theirs: talk, ours: silentTalk, want: "same", doubt: "this one has none"},
		{name: "theirs muted", theirs: silentTalk, ours: talk, want: "same", doubt: "the authors' has none"},
		{name: "another part", theirs: talk, ours: talk, shift: time.Minute, want: "different", doubt: "differ"},
		{name: "another part, silent", theirs: silentTalk, ours: silentTalk, shift: time.Minute, want: "different", doubt: "what moves in it differs"},
		{name: "another picture", theirs: talk, ours: show{room: 2, face: 1, voice: 1}, want: "different", doubt: "the picture differs"},
		{name: "another face", theirs: talk, ours: show{room: 1, face: 2, voice: 1}, want: "different", doubt: "what moves in it differs"},
		{name: "dubbed", theirs: talk, ours: show{room: 1, face: 1, voice: 2}, want: "different", doubt: "the sound differs"},
		{name: "a tone for a voice", theirs: talk, ours: show{room: 1, face: 1}, want: "different", doubt: "the sound differs"},
		{name: "a voice for a tone", theirs: show{room: 1, face: 1}, ours: talk, want: "different", doubt: "the sound differs"},
		{name: "some picture replaced", theirs: talk, ours: spliced(show{otherRoom: 1}), want: "different", doubt: "picture differs between 5.3 and 6.6 s"},
		{name: "some motion replaced", theirs: talk, ours: spliced(show{otherFace: 1}), want: "different", doubt: "what moves"},
		{name: "some sound replaced", theirs: talk, ours: spliced(show{otherVoice: 1}), want: "different", doubt: "sound differs between"},
		{name: "stills only", theirs: talk, ours: talk, stillsOnly: true, want: "same", doubt: "no clip"},
		{name: "stills only, later", theirs: talk, ours: talk, shift: 700 * ms, stillsOnly: true, want: "shifted", doubt: "no clip"},
		{name: "stills only, silent and later", theirs: silentTalk, ours: silentTalk, shift: 700 * ms, stillsOnly: true, want: "different", doubt: "differ"},
	} {
		t.Run(c.name, func(t *testing.T) {
			trace := new(Trace)
			trace.Add(c.ours.sketch(start+c.shift, length, 50*ms))
			if c.stillsOnly {
				trace, _ = c.ours.fingerprint(start+c.shift, length, 50*ms).Trace()
			}
			m, err := c.theirs.fingerprint(start, length, 80*ms).Locate(trace, Search{Reach: time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			got := "same"
			if !m.Found {
				got = "different"
			} else if m.Moved {
				got = "shifted"
			}
			if got != c.want || !strings.Contains(m.Doubt, c.doubt) || (m.Doubt == "") != (c.doubt == "") {
				t.Errorf("%s, %+v; want %s, with the doubt %q", got, m, c.want, c.doubt)
			}
			if m.Moved && (m.Start+c.shift).Abs() > 100*ms {
				t.Errorf("it starts at %v, want %v", m.Start, -c.shift)
			}
		})
	}
}

func TestTraceInPiecesIsOneTrace(t *testing.T) {
	const frame = 100 * time.Millisecond
	var trace Trace
	for start := time.Duration(0); start < 12*time.Second; start += 4 * time.Second {
		trace.Add(talk.sketch(start, 4*time.Second, frame))
	}
	m, err := talk.fingerprint(3300*time.Millisecond, 7*time.Second, frame).
		Locate(&trace, Search{Reach: time.Minute, Whole: true})
	if want := (Match{Found: true, Moved: true, Start: 3300 * time.Millisecond}); err != nil || m != want {
		t.Errorf("%+v, %v; want %+v", m, err, want)
	}
}
