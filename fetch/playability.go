package fetch

import (
	"fmt"
	"regexp"
	"strings"
)

// refused is YouTube turning down a resolver, not a video.
func refused(reason string) *Error {
	return &Error{Kind: kindBlocked, Reason: reason, Next: otherNetwork(), refusal: ofResolver}
}

const youTubeSays = "YouTube says: "

// What YouTube's words mean.
var (
	throttlingWords = regexp.MustCompile(`try again later|rate.limit|too many requests|unusual traffic|` +
		`this content isn't available|requests? limit|hourly limit|resource has been exhausted`)
	botCheckWords = regexp.MustCompile(`not a bot|captcha`)
	oldAppWords   = regexp.MustCompile(`on this app|in this application|latest version of youtube|needs to be reloaded`)
	privateWords  = regexp.MustCompile(`video is private|private video|` +
		`members.only|join this channel|channel's members|requires payment|premium members`)
	ageWords = regexp.MustCompile(`confirm your age|age.restricted|inappropriate|` +
		`age_(?:verification|check)_required`)
	regionWords  = regexp.MustCompile(`your (?:country|region|location)|geo.restrict`)
	signInWords  = regexp.MustCompile(`\bsign in\b|^login_required`)
	removedWords = regexp.MustCompile(`been (?:removed|deleted|terminated|closed)|no longer available|` +
		`available anymore|does not exist|on copyright grounds`)
	bareWords = regexp.MustCompile(`^error: (?:(?:this )?video (?:is )?unavailable\.? ?)+$`)
)

// unplayable classifies a playability status, such as ERROR, and the message that came with it.
// Nearly every answer begins "Video unavailable", throttling too, so gone comes last. What it does
// not know is blocked, which a rerun tries again.
func unplayable(status, message string) *Error {
	message = fmt.Sprintf("%.300s", printable(message))
	e := &Error{Kind: kindBlocked, Reason: youTubeSays + strings.TrimSuffix(message, "."), quoted: true}
	if message == "" {
		e.Reason = fmt.Sprintf("YouTube answers %.40q", status)
	}
	useCookies := "pass " + cookieOptions()
	switch words := strings.ToLower(status + ": " + strings.ReplaceAll(message, "’", "'")); {
	case throttlingWords.MatchString(words):
		return throttled(nil)
	case botCheckWords.MatchString(words):
		e.refusal, e.needsAccount, e.botCheck = ofResolver, true, true
		e.Next = "this is a bot check on the address: " + useCookies + ", or use another network"
	case oldAppWords.MatchString(words):
		e.refusal, e.Next = ofResolver, otherNetwork()
	case privateWords.MatchString(words):
		e.Kind, e.needsAccount = kindPrivate, true
		e.Next = "with an account that may see it, " + useCookies + "; or " + ownCopy()
	case ageWords.MatchString(words):
		e.refusal, e.needsAccount, e.restricted = ofThisVideo, true, true
		e.Next = "it has an age limit: " + useCookies + " from an adult's account"
	case regionWords.MatchString(words):
		e.restricted, e.Next = true, "download it from a region where it is shown, or "+ownCopy()
	case removedWords.MatchString(words):
		e.Kind, e.Next = kindGone, "ask the benchmark's authors, or "+ownCopy()
	case signInWords.MatchString(words):
		e.refusal, e.needsAccount = ofThisVideo, true
		e.Reason += ", so it needs an account"
		e.Next = useCookies + ", or " + ownCopy()
	case bareWords.MatchString(words):
		e.Kind, e.Next = kindGone, "check the id, ask the benchmark's authors, or "+ownCopy()
	default:
		e.refusal, e.quoted, e.Next = ofThisVideo, false, otherNetwork()
	}
	return e
}

// NeedsRecheck reports whether a stored Error.Reason or Source.NoTranscript is one that earlier releases
// took to be permanent without proof, so that it is worth asking once more: a video that one client was
// told is gone, or captions that may only have lacked a token. This release words both differently.
func NeedsRecheck(reason string) bool {
	if message, quoted := strings.CutPrefix(reason, youTubeSays); quoted {
		return unplayable("ERROR", message).Kind == kindGone
	}
	return reason == "YouTube lists no English captions"
}
