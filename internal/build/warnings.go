package build

import (
	"fmt"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// The rules of a lock's warnings.
const (
	ruleLookAlike   = "look-alike"
	ruleBlank       = "blank-evidence"
	rulePoorStream  = "poor-stream"
	ruleUnmatched   = "unmatched"
	ruleOffset      = "offset-unused"
	ruleSharedAlias = "shared-transcript"
)

// itemsWithStills gives, by clip, the items whose options are stills.
func (b *builder) itemsWithStills() map[string][]release.Item {
	items := map[string][]release.Item{}
	if !slices.ContainsFunc(b.release.Clips, func(c release.Clip) bool { return len(c.Distractors) > 0 }) {
		return items
	}
	for item := range b.release.Items() {
		if slices.ContainsFunc(item.Options, func(o release.Option) bool { return o.IsStill }) {
			items[item.ClipID] = append(items[item.ClipID], item)
		}
	}
	return items
}

// warnings are worked out for each lock, since an item can change while its clip does not.
func (b *builder) warnings(r *state.Record, clip *release.Clip, items []release.Item) []manifest.Warning {
	var warnings []manifest.Warning
	warn := func(rule, item, format string, args ...any) {
		warnings = append(warnings, manifest.Warning{Rule: rule, Item: item, Message: fmt.Sprintf(format, args...)})
	}
	if len(r.Thumbnails) == 0 { // an adopted record has only what the lock said
		warnings = slices.DeleteFunc(r.Built.Warnings, func(w manifest.Warning) bool {
			return w.Rule != ruleLookAlike && w.Rule != ruleBlank
		})
	}
	for _, at := range clip.Evidence {
		if r.Thumbnails[at].Blank() {
			warn(ruleBlank, "", "the evidence frame at %s s is black or blank", release.Seconds(at))
		}
	}
	for _, item := range items {
		for _, pair := range lookAlikes(r, item) {
			const format = "the distractor at %s s is nearly the same picture as the evidence frame at %s s"
			warn(ruleLookAlike, item.ID, format, release.Seconds(pair[0]), release.Seconds(pair[1]))
		}
	}

	source := r.Built.Source
	if source == nil {
		return warnings
	}
	if why := poorStream(r); why != "" {
		warn(rulePoorStream, "", "%s; `retry` asks for a better one", why)
	}
	_, given := b.finder.Offset(clip)
	switch {
	case given && source.OffsetFrom != manifest.OffsetFromFlag:
		warn(ruleOffset, "",
			"`offset` was not applied: it is for a whole upload, and the source is a finished clip or an excerpt")
	case !given && b.Match != nil && source.OffsetFrom != manifest.OffsetFromMatch:
		warn(ruleUnmatched, "",
			"the lock given to `match` has no fingerprint of this clip, so it was cut at the stated span")
	}
	if len(r.Built.Transcript.Files()) > 0 && b.cutter.Aliases.Shared(clip) {
		const format = "other clips claim the name %s too, so the transcript is only under the clip's id"
		warn(ruleSharedAlias, "", format, clip.TranscriptFile)
	}
	return warnings
}

// lookAlikes pairs the wrong options of an item with the right ones that they cannot be told from.
func lookAlikes(r *state.Record, item release.Item) (pairs [][2]time.Duration) {
	var right, wrong []time.Duration
	for i, option := range item.Options {
		switch {
		case !option.IsStill:
		case slices.Contains(item.Gold, release.Letter(i)):
			right = append(right, option.At)
		default:
			wrong = append(wrong, option.At)
		}
	}
	for _, distractor := range wrong {
		for _, evidence := range right {
			if r.Thumbnails[distractor].Alike(r.Thumbnails[evidence]) {
				pairs = append(pairs, [2]time.Duration{distractor, evidence})
			}
		}
	}
	return pairs
}
