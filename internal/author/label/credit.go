package label

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"
)

// A label's digest is compared only with those of its own clip, so a short one will do.
const digestSize = 3

// Digests are those of a clip's labels as a model wrote them, one after another.
type Digests []byte

// Digests gives those of the clip's labels.
func (c *Clip) Digests() (all Digests) {
	c.eachLabel(func(key Key, a Answer, _ *Provenance) { all = append(all, digest(c.ID, key, a)...) })
	sorted := slices.SortedFunc(slices.Chunk(all, digestSize), func(a, b Digests) int { return bytes.Compare(a, b) })
	return slices.Concat(sorted...)
}

func (d Digests) has(digest []byte) bool {
	for own := range slices.Chunk(d, digestSize) {
		if bytes.Equal(own, digest) {
			return true
		}
	}
	return false
}

// credit sets the status of the labels that a person has changed or added since they were drafted.
// A model's label in a line that was not drafted here, as one pasted from another file, stays the model's.
func (d Drafted) credit(clip *Clip) {
	if d.Clips == nil {
		return
	}
	drafted, recorded := d.Labels[clip.ID]
	clip.eachLabel(func(key Key, a Answer, p *Provenance) {
		switch {
		case p.ByHand() || drafted.has(digest(clip.ID, key, a)):
		case p.Model == "":
			p.Status = Written
		case recorded:
			p.Status = Changed
		}
	})
}

// ByHand reports whether a label in a drafts file was corrected or added by a person.
func (p Provenance) ByHand() bool { return p.Status == Changed || p.Status == Written }

// digest identifies what a label says.
func digest(clipID string, key Key, a Answer) []byte {
	data, _ := json.Marshal(types[key.Type()].content(clipID, key, a)) // labels always encode
	sum := sha256.Sum256(data)
	return sum[:digestSize]
}
