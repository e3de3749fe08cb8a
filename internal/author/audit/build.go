package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// builtClips are what a build has of the release, for the checks of transcripts, stills and fingerprints.
type builtClips struct {
	*manifest.Build
	entries map[string]*manifest.Entry
	spoken  map[string]string
}

func (r *Report) readBuild(rel *release.Release, build *manifest.Build) (*builtClips, error) {
	entries, err := build.EntriesOf(rel)
	if err != nil {
		return nil, option.Errorf("%s: %w", option.Name("build"), err)
	}
	if lacking := len(rel.Clips) - len(entries); lacking > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("The build lacks %d of %s, so their content is not checked.",
			lacking, plural.Count(len(rel.Clips), "clip")))
	}
	spoken, inPlace := map[string]string{}, 0
	for id, entry := range entries {
		if entry.OnlyInPlace() {
			inPlace++
		}
		if entry.Transcript != nil && entry.Transcript.Text != nil {
			text, err := build.Read(*entry.Transcript.Text)
			if err != nil {
				return nil, err
			}
			spoken[id] = " " + normalize(string(text)) + " "
		}
	}
	if inPlace > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("A study read %s in place and made no fingerprints, so same-footage "+
			"finds only copies of a file among them; `benchcut build` makes the fingerprints.", plural.Count(inPlace, "clip")))
	}
	return &builtClips{build, entries, spoken}, nil
}

// answerInTranscript is given each clip's words, with a space before and after each.
func (t *task) answerInTranscript(spoken map[string]string) *Check {
	check := Check{
		Name: "answer-in-transcript", Task: t.Name, Message: "Pick the answer that best matches the transcript.",
		Advice: "Ask about what is seen, or let the wrong options quote the clip as much as the right one does.",
	}
	unheard := func(it *item) bool { return spoken[it.ClipID] == "" }
	tr := t.guess(slices.DeleteFunc(t.textItems(), unheard), func(it *item, option int) float64 {
		return shareSpoken(words(it.Options[option].Text), spoken[it.ClipID])
	})

	// Other answers have no options, so chance is how often another clip happens to say them. Yes, no and a
	// span are not given away by being said.
	asGraded := metric.Form{Answer: release.Answer{Kind: release.Open}} // so that a spoken "two" is the answer 2
	graded := map[string]string{}
	says := func(it *item, clip string) (most float64) {
		if graded[clip] == "" {
			graded[clip] = " " + asGraded.Show([]string{spoken[clip]}) + " "
		}
		for _, answer := range it.Gold {
			if it.form.Kind == release.Caption { // nobody says one word for word
				most = max(most, shareSpoken(words(answer), spoken[clip]))
			} else if strings.Contains(graded[clip], " "+asGraded.Show([]string{answer})+" ") {
				most = 1
			}
		}
		return most
	}
	for _, kind := range []release.AnswerKind{release.Open, release.Number, release.Caption} {
		items := slices.DeleteFunc(t.ofKind(kind), unheard)
		for i, it := range items {
			other := items[(i+len(items)/2)%len(items)]
			tr.outcomes = append(tr.outcomes, it.outcome(says(it, it.ClipID), says(it, other.ClipID)))
		}
	}
	return tr.measure(check)
}

// takeLengths prefers the lengths of the built clips, since a release may give only a limit, or no end.
func (t *task) takeLengths(built *builtClips) {
	for _, it := range t.items {
		if entry := built.entries[it.ClipID]; entry != nil && entry.Footage() != nil {
			it.length = entry.Footage().Length.Duration().Seconds()
		}
	}
}

// shareSpoken counts words and pairs of words, so that a quotation outranks scattered common words.
func shareSpoken(said []string, spoken string) float64 {
	var found float64
	for i, word := range said {
		found += indicator(strings.Contains(spoken, " "+word+" "))
		if i > 0 {
			found += indicator(strings.Contains(spoken, " "+said[i-1]+" "+word+" "))
		}
	}
	return found / float64(max(1, 2*len(said)-1))
}

// sameFootage finds the clips of different videos that show the same moments.
func sameFootage(rel *release.Release, built map[string]*manifest.Entry) *Check {
	var clips []*release.Clip
	var prints []*frames.Fingerprint
	var videos []string
	var unprinted []*release.Clip
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		if entry := built[clip.ID]; entry != nil && entry.Fingerprint != nil {
			clips = append(clips, clip)
			prints = append(prints, entry.Fingerprint)
			videos = append(videos, clip.Video())
		} else if entry != nil && entry.InPlace != nil {
			unprinted = append(unprinted, clip)
		}
	}
	repeats, printed := frames.Repeats(prints, videos), len(clips)
	clips = append(clips, unprinted...)
	repeats = append(repeats, sameFiles(clips, printed, built)...)
	var pairs []Pair
	repeated, across := map[string]bool{}, 0
	for _, found := range repeats {
		a, b := clips[found[0]], clips[found[1]]
		pair := Pair{Clips: [2]string{a.ID, b.ID}, AcrossSplits: !slices.Equal(a.Splits, b.Splits)}
		pairs, repeated[a.ID], repeated[b.ID] = append(pairs, pair), true, true
		across += int(indicator(pair.AcrossSplits))
	}
	var tr trial
	for _, clip := range clips {
		tr.outcomes = append(tr.outcomes, outcome{id: clip.ID, clip: clip.ID, credit: indicator(repeated[clip.ID])})
	}
	message := fmt.Sprintf("Found %s of clips with the same footage under two ids", plural.Count(len(pairs), "pair"))
	if len(pairs) > 0 {
		message += fmt.Sprintf(", such as %s and %s", pairs[0].Clips[0], pairs[0].Clips[1])
	}
	if across > 0 {
		message += fmt.Sprintf("; %d across two splits", across)
	}
	return tr.measure(Check{
		Name: "same-footage", kind: fault, Message: message + ".", Pairs: pairs,
		Advice: "Keep one clip of each pair, or at least put both in one split.",
	})
}

// sameFiles pairs each clip from an index on with the earlier ones, of other videos, that are read in place from the
// same bytes. Half of the shorter of two must lie in the other.
func sameFiles(clips []*release.Clip, from int, built map[string]*manifest.Entry) (pairs [][2]int) {
	byHash := map[string][]int{}
	for i, clip := range clips {
		a := built[clip.ID]
		if a.InPlace == nil {
			continue
		}
		for _, j := range byHash[a.InPlace.SHA256] {
			b := built[clips[j].ID]
			shared := min(a.SourceStart()+a.Length(), b.SourceStart()+b.Length()) - max(a.SourceStart(), b.SourceStart())
			if i >= from && 2*shared >= min(a.Length(), b.Length()) && clip.Video() != clips[j].Video() {
				pairs = append(pairs, [2]int{j, i})
			}
		}
		byHash[a.InPlace.SHA256] = append(byHash[a.InPlace.SHA256], i)
	}
	return pairs
}

// A Pair is two clips that show the same moments.
type Pair struct {
	Clips        [2]string `json:"clips"`
	AcrossSplits bool      `json:"across_splits"`
}
