package score

import (
	"hash/crc32"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
)

// The positions of the hashes in an item's stat.Version.
const (
	requestHash = iota
	questionHash
	goldHash
	videoHash
	transcriptHash
)

func versionOf(replies Replies) (v stat.Version) {
	first, requests := replies[0], ""
	for _, reply := range replies {
		requests += reply.Digest
	}
	v[requestHash], v[questionHash] = hashOf(requests), hashOf(first.Sources.Question)
	v[goldHash] = hashOf(strings.Join(first.Unshuffled(first.Gold), "\n"))
	v[videoHash], v[transcriptHash] = hashOf(first.Sources.Video), hashOf(first.Sources.Transcript)
	return v
}

// hashOf is 0 only for an empty text, which stands for what is not known.
func hashOf(text string) uint32 {
	if text == "" {
		return 0
	}
	return max(1, crc32.ChecksumIEEE([]byte(text)))
}

// A Pairing decides which items of two runs are paired in a comparison. Runs under the same conditions must have
// made the identical request. Others must at least have had the same question, gold answer, video and transcript.
type Pairing struct {
	// Reworded says that the runs' prompts are worded differently throughout.
	Reworded bool
	ignored  []int
}

// PairingOf takes each run's outcomes on all its items.
func PairingOf(a, b *prediction.Run, ofA, ofB stat.Sample) Pairing {
	otherWording := a.WordingDiffers(b) && a.Setting == b.Setting
	reworded := Pairing{Reworded: true, ignored: []int{requestHash}}
	if !prediction.SameVariant(a.Conditions, b.Conditions) || a.StillsDiffer(b) {
		if otherWording && a.HasGoldDigest() && a.Gold == b.Gold {
			return reworded
		}
		return Pairing{ignored: []int{requestHash}}
	}
	// A question that is added or edited changes the wording too, but leaves the other requests alone.
	if otherWording {
		p := stat.Pair(ofA, ofB, questionHash, goldHash, videoHash, transcriptHash)
		if p.Mismatched > 0 && p.First.Len() == 0 {
			return reworded
		}
	}
	return Pairing{ignored: []int{videoHash, transcriptHash}} // the request covers what was shown of them
}

// Pair pairs the outcomes of the two runs' matching requests.
func (p Pairing) Pair(first, second stat.Sample) stat.Paired {
	return stat.Pair(first, second, p.ignored...)
}

// Average is each unit's mean over the repeats of a run, on the units that match in all of them.
func Average(run *prediction.Run, repeats []stat.Sample) stat.Sample {
	if run.Shuffle != nil { // each seed makes other requests
		return stat.Average(repeats, requestHash)
	}
	return stat.Average(repeats, videoHash, transcriptHash)
}
