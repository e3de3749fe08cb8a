package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/sys/option"
)

// The values of Error.Kind, which are statuses in a lock too.
const (
	kindGone      = "gone"      // removed, or never there
	kindPrivate   = "private"   // its owner limits who may see it
	kindBlocked   = "blocked"   // it exists, but not for this place, account or client
	kindThrottled = "throttled" // too many requests; that says nothing about the video
	kindFailed    = "failed"    // the network, the server or the file
)

// An Error says why a video could not be downloaded and what to do. Its texts hold no address, path
// or time, so the same failure gives the same words in every run.
type Error struct {
	Kind   string // gone, private, blocked, throttled or failed
	Reason string
	Next   string

	tries        int            // how often the request is worth making in all; 0 means once
	retryAfter   *time.Duration // as the server asked
	madeProgress bool           // some new bytes came first, so the count of tries starts over
	patient      bool           // retryAfter is waited out, however long
	urlExpired   bool           // a fresh URL may work
	restricted   bool           // by region or age
	quoted       bool           // Reason has YouTube's own words about the video
	needsAccount bool           // an account may be let in
	botCheck     bool
	refusal      refusal
	cause        error
}

// A refusal says whether another resolver may do better.
type refusal int

const (
	final       refusal = iota
	ofThisVideo         // another resolver may get this video
	ofResolver          // this resolver will probably fail for other videos too
)

func (e *Error) Error() string { return e.Reason + "; " + e.Next }

// Permanent reports whether asking again in the same way would get the same answer: the video is
// gone, private, or kept from this region or age. Throttling and bot checks are transient.
func (e *Error) Permanent() bool { return e.Kind == kindGone || e.Kind == kindPrivate || e.restricted }

// Unwrap returns the disk's error, where that is the cause.
func (e *Error) Unwrap() error { return e.cause }

// asError returns the Error in err, or an empty one.
func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return new(Error)
}

const (
	transientTries = 9
	throttledTries = 12
	offlineTries   = 3

	tryAgain     = "run again; what was downloaded is kept"
	checkNetwork = "check the network and HTTPS_PROXY, and run again"
)

// The options that messages name.
const (
	optionPace     option.Name = "pace"
	optionResolver option.Name = "resolver"
	optionCookies  option.Name = "cookies"
	optionBrowser  option.Name = "cookies-from-browser"
)

// Advice that several errors share.

func ownCopy() string {
	return fmt.Sprintf("put a copy of the upload in a %s folder", option.Media)
}
func checkURL() string { return "check the URL, or " + ownCopy() }
func otherNetwork() string {
	return "try again later or from another network, or " + ownCopy()
}
func cookieOptions() string { return fmt.Sprintf("%s or %s", optionCookies, optionBrowser) }

func throttled(retryAfter *time.Duration) *Error {
	return &Error{
		Kind: kindThrottled, Reason: "the server is limiting requests from this address",
		Next:  fmt.Sprintf("run again in an hour, with a lower %s if it recurs", optionPace),
		tries: throttledTries, retryAfter: retryAfter,
	}
}

func transient(reason string) *Error {
	return &Error{Kind: kindFailed, Reason: reason, Next: tryAgain, tries: transientTries}
}

// unreliable covers stalls and broken connections alike: which of them came last is chance.
func unreliable() *Error { return transient("the connection kept stalling or breaking") }

// networkError names the class of a failure. err's own text has the signed URL and the ports.
func networkError(err error) *Error {
	op, isOp := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return &Error{Kind: kindFailed, Reason: "the server's certificate is not trusted",
			Next: "behind a proxy that inspects TLS, set SSL_CERT_FILE to its certificate"}
	case isOp && op.Op == "proxyconnect":
		return &Error{Kind: kindFailed, Reason: "the proxy cannot be reached", Next: checkNetwork, tries: offlineTries}
	case isOp && op.Op == "dial" && op.Timeout():
		return &Error{Kind: kindFailed, Reason: "the server cannot be reached", Next: checkNetwork, tries: 2}
	case isOp && op.Op == "dial":
		return &Error{Kind: kindFailed, Reason: "the server cannot be reached", Next: checkNetwork, tries: offlineTries}
	}
	return unreliable()
}

// statusError reads an HTTP status as any server means it.
func statusError(status int, header http.Header) *Error {
	reason := strings.TrimSpace(fmt.Sprintf("the server answers %d %s", status, http.StatusText(status)))
	switch {
	case status == http.StatusTooManyRequests:
		return throttled(retryAfter(header))
	case status >= 500 || status == http.StatusRequestTimeout:
		e := transient(reason)
		e.retryAfter = retryAfter(header)
		return e
	case status == http.StatusNotFound || status == http.StatusGone:
		return &Error{Kind: kindGone, Reason: reason, Next: "correct the URL, or " + ownCopy(), urlExpired: true}
	case status == http.StatusUnauthorized:
		next := "ask its owner for access, or " + ownCopy()
		return &Error{Kind: kindPrivate, Reason: reason, Next: next, urlExpired: true}
	case status == http.StatusForbidden || status == http.StatusUnavailableForLegalReasons:
		return &Error{Kind: kindBlocked, Reason: reason, Next: "get a fresh URL, or " + ownCopy(), urlExpired: true}
	}
	return &Error{Kind: kindFailed, Reason: reason, Next: checkURL()}
}

func retryAfter(header http.Header) *time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return new(time.Duration(seconds) * time.Second)
	}
	if at, err := http.ParseTime(value); err == nil {
		return new(max(time.Until(at), 0))
	}
	return nil
}

// printable makes one plain line of a server's text.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsGraphic(r) }), " ")
}
