package state

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// The texts are those that the first release hashed.
func TestDigestsAreThoseOfStoredBuilds(t *testing.T) {
	clip := &release.Clip{
		YouTubeID: "-talk_00001", URL: `https://example.org/"é"`, Start: time.Second, End: 2 * time.Second, FromExcerpt: true,
		Evidence: []time.Duration{1, 20},
	}
	silent := &manifest.Entry{Start: 7, Fingerprint: &frames.Fingerprint{Method: "m", Picture: []byte{0, 171}}}
	attempt := Attempt{Clip: clip, Inputs: "i", Offset: -5, HasOffset: true, Stamps: []string{"a", "b"}}
	const inputs = `[]interface {}{"https://example.org/\"é\"", false, true, `
	for text, got := range map[string]string{
		inputs + `[]interface {}(nil)}`: InputsDigest(clip, nil),
		inputs + `[]interface {}{frames.Fingerprint{Method:"m", Picture:[]uint8{0x0, 0xab}, Sound:[]uint8(nil)}, 7}}`: InputsDigest(clip, silent),
		`[]interface {}{"i", "-talk_00001", 1000000000, 2000000000, []time.Duration{1, 20}, []time.Duration(nil), ` +
			`-5, true, 0, false, []string{"a", "b"}, false}`: attempt.Digest(),
	} {
		if sum := sha256.Sum256([]byte(text)); got != hex.EncodeToString(sum[:16]) {
			t.Errorf("%s is not the digest of %s", got, text)
		}
	}
}
