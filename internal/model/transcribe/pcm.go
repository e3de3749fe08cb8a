package transcribe

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/benchcut/benchcut/internal/model/inputs"
)

// A pcm is mono, 16-bit, little-endian samples at inputs.SoundRate.
type pcm []byte

const (
	sampleBytes = 2
	sampleTime  = time.Second / inputs.AudioRate
	// silence is the level of 50 dB below full scale, which is far below quiet speech.
	silence = 0.00316 * math.MaxInt16
	// Whisper hears 30 s at a time, and some servers silently drop the rest. A clip of 30 s can be
	// a frame longer.
	longestPiece = 30 * time.Second
	slack        = 100 * time.Millisecond
)

// pcmOf finds the samples of a WAV file that inputs.ReadSound made.
func pcmOf(wav []byte) (pcm, error) {
	const riffHeader, chunkHeader = 12, 8
	for at := riffHeader; at+chunkHeader <= len(wav); {
		size := int(binary.LittleEndian.Uint32(wav[at+4:]))
		if string(wav[at:at+4]) == "data" {
			return wav[at+chunkHeader : min(len(wav), at+chunkHeader+size)], nil
		}
		at += chunkHeader + size + size%2
	}
	return nil, errors.New("the clip's decoded audio has no samples")
}

// wav is the audio as a WAV file.
func (s pcm) wav() []byte {
	const headerRest, formatSize, pcm, channels = 36, 16, 1, 1
	file := []byte{}
	for _, field := range []any{
		[]byte("RIFF"), uint32(headerRest + len(s)), []byte("WAVEfmt "), uint32(formatSize), uint16(pcm),
		uint16(channels),
		uint32(inputs.AudioRate), uint32(inputs.AudioRate * sampleBytes), uint16(sampleBytes), uint16(8 * sampleBytes),
		[]byte("data"), uint32(len(s)), []byte(s),
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field) // each has a fixed size
	}
	return file
}

func (s pcm) length() time.Duration { return time.Duration(len(s)/sampleBytes) * sampleTime }

// between is what the audio has of a span.
func (s pcm) between(from, to time.Duration) pcm {
	offset := func(t time.Duration) int { return sampleBytes * int(max(0, min(t, s.length()))/sampleTime) }
	return s[offset(from):offset(max(from, to))]
}

// level is the standard deviation of the samples, so that a constant offset counts as silence.
func (s pcm) level() float64 {
	var sum, squares float64
	for i := 0; i+sampleBytes <= len(s); i += sampleBytes {
		sample := float64(int16(binary.LittleEndian.Uint16(s[i:])))
		sum, squares = sum+sample, squares+sample*sample
	}
	n := float64(max(1, len(s)/sampleBytes))
	return math.Sqrt(max(0, squares/n-sum*sum/n/n))
}

// audible is the span from the first to the last moment at which something is heard, if there is one.
func (s pcm) audible() (from, to time.Duration, found bool) {
	const window = 20 * time.Millisecond
	for at := time.Duration(0); at < s.length(); at += window {
		if s.between(at, at+window).level() < silence {
			continue
		}
		if to = min(at+window, s.length()); !found {
			from, found = at, true
		}
	}
	return from, to, found
}

// pieceEnd is where to end a piece that begins at from: at the quietest moment of its last third,
// so that no word is cut in two.
func (s pcm) pieceEnd(from time.Duration) time.Duration {
	if s.length()-from <= longestPiece+slack {
		return s.length()
	}
	const window = 200 * time.Millisecond
	end, quietest := from+longestPiece, math.Inf(1)
	for at := from + longestPiece*2/3; at+window <= from+longestPiece; at += window / 4 {
		if level := s.between(at, at+window).level(); level <= quietest {
			end, quietest = at+window/2, level
		}
	}
	return end
}
