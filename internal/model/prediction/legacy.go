package prediction

import (
	"reflect"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/release"
)

// This file has all that is known of the lines that record less than a current one: those of earlier versions of
// benchcut, and imported ones. Each field below was added within Format 1, and is empty in a line without it. What a
// line does not record is assumed to agree, so that no stored reply is paid for twice.
//
//	Run.Wording, Stills, Endpoint     HasRequestDetails
//	Run.Gold, NeedTranscript          HasGoldDigest
//	Run.Lock, Title, DefaultSetting   KnowsAskable, IsOutdated
//	Item.Sources                      HasQuestionDigest
//	Failure.Digest                    WithDigest

// HasRequestDetails reports whether the run records its prompt wording, number of stills and endpoint.
func (r *Run) HasRequestDetails() bool { return r.Wording != "" }

// ClearRequestDetails marks a run as one whose requests another program made.
func (r *Run) ClearRequestDetails() { r.Wording, r.WordedBy, r.Inputs = "", "", release.Inputs{} }

// ImportedWithoutPack reports whether the replies were imported, and nothing says what the model was shown.
func (r *Run) ImportedWithoutPack() bool { return r.Imported && !r.HasRequestDetails() }

// KnowsAskable reports whether the run's coverage says which items its build was able to ask.
func (r *Run) KnowsAskable() bool { return !r.FromOtherTool() && (!r.Imported || r.Lock != "") }

// BothHaveRequestDetails reports whether the wording, stills and endpoints of two runs can be compared.
func BothHaveRequestDetails(a, b *Run) bool { return a.HasRequestDetails() && b.HasRequestDetails() }

// WordingDiffers reports whether two runs are known to have different prompt text.
func (r *Run) WordingDiffers(other *Run) bool {
	return BothHaveRequestDetails(r, other) && r.Wording != other.Wording
}

// StillsDiffer reports whether two runs are known to show different numbers of context stills.
func (r *Run) StillsDiffer(other *Run) bool {
	return BothHaveRequestDetails(r, other) && r.Stills != other.Stills
}

// AskedAt reports whether the run may have been sent to an endpoint.
func (r *Run) AskedAt(endpoint string) bool {
	return !r.Imported && (!r.HasRequestDetails() || r.Endpoint == endpoint)
}

// Identities describes two runs by all that both of them record.
func Identities(a, b *Run) (ofA, ofB string) {
	if BothHaveRequestDetails(a, b) {
		return a.Identity(), b.Identity()
	}
	return a.String(), b.String()
}

// supersedes reports whether a later line's run should stand for its set, which it does unless it records less.
func (r *Run) supersedes(earlier *Run) bool {
	return r.HasRequestDetails() || !earlier.HasRequestDetails()
}

// HasGoldDigest reports whether the run records which version of the release graded it.
func (r *Run) HasGoldDigest() bool { return r.Gold != "" }

// dropSecrets removes the credentials that earlier versions stored among the sampling parameters.
func (r *Run) dropSecrets() {
	var secrets []string
	r.Sampling, secrets = scrub.Params(r.Sampling)
	r.hadSecret = secrets != nil
}

// StoredWithSecret reports whether the run's stored lines hold a credential, as its stored failures then do.
func (r *Run) StoredWithSecret() bool { return r.hadSecret }

// HasQuestionDigest reports whether the line records its Sources. Without them, it cannot follow its question to
// another id, and only some edits of the question can be detected.
func (it *Item) HasQuestionDigest() bool { return it.Sources.Question != "" }

// IsReplyTo reports whether the line is a reply to the current version of the item with its id, whose question has
// that digest.
func (it *Item) IsReplyTo(item release.Item, digest string) bool {
	if it.HasQuestionDigest() {
		return it.Sources.Question == digest
	}
	return len(item.Options) == it.Options && (it.Question == "" || it.Question == item.Question)
}

// IsOutdated reports whether a stored line says anything that its current form does not. A field that the line
// lacks is no reason to rewrite it.
func (r *Record) IsOutdated(now *Record) bool {
	return r.Retired || r.ItemID != now.ItemID || r.RequestID != now.RequestID || r.Clip != now.Clip ||
		!slices.Equal(r.Gold, now.Gold) || r.BadGold != now.BadGold || !slices.Equal(r.Groups, now.Groups) ||
		r.Shown != now.Shown || r.Rotation != now.Rotation || r.Rotations != now.Rotations ||
		r.Form() != now.Form() || r.Question != now.Question || !reflect.DeepEqual(r.Rubric, now.Rubric) ||
		!slices.Equal(r.Labels, now.Labels) || !slices.Equal(r.Texts, now.Texts) ||
		r.Sources != now.Sources && r.Sources != (Sources{}) || r.Run.isOutdated(now.Run)
}

func (r *Run) isOutdated(now *Run) bool {
	changed := func(stored, current string) bool { return stored != "" && stored != current }
	return r.hadSecret || r.Split != now.Split || !r.SameInputs(now.Conditions) || !r.Coverage.equal(now.Coverage) ||
		r.Task.Answer != now.Task.Answer || !slices.Equal(r.Task.Metrics, now.Task.Metrics) ||
		!slices.Equal(r.Task.Breakdowns, now.Task.Breakdowns) ||
		changed(r.Title, now.Title) || changed(r.Task.DefaultSetting, now.Task.DefaultSetting) ||
		changed(r.Wording, now.Wording) || changed(r.Lock, now.Lock) || changed(r.Gold, now.Gold) ||
		r.HasGoldDigest() && r.NeedTranscript != now.NeedTranscript ||
		r.HasRequestDetails() && (r.Stills != now.Stills || r.Inputs != now.Inputs) || changed(r.WordedBy, now.WordedBy)
}

// WithDigest gives a failure that has no digest that of its request, if it is a failure of that run.
func (f Failure) WithDigest(runIdentity, digest string) Failure {
	if f.Digest == "" && f.Run == runIdentity {
		f.Digest = digest
	}
	return f
}
