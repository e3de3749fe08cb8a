package chat

import (
	"errors"
	"time"
)

// A Cause says why a request got no answer. Its text is stored, and shown in coverage.
type Cause string

// Transient causes, after which a Client retries.
const (
	Outage      Cause = "server_error"
	RateLimited Cause = "rate_limited"
	TimedOut    Cause = "timed_out"
	Aborted     Cause = "aborted" // the server stopped in the middle of a reply
)

// Causes that affect only one request.
const (
	Refused       Cause = "refused" // by the service's filter; a model's own refusal is a reply
	TooManyImages Cause = "too_many_images"
	TooLarge      Cause = "too_large" // over the account's limit for a whole minute, so waiting is no use
	Rejected      Cause = "rejected"  // any other fault of the request, such as its length
)

// Fatal causes, which every other request would meet too.
const (
	Unreachable     Cause = "unreachable"
	NoCredit        Cause = "no_credit"
	WrongKey        Cause = "wrong_key"
	WrongModel      Cause = "wrong_model"
	WrongAddress    Cause = "wrong_address"
	WrongParam      Cause = "wrong_parameter"
	UnsupportedPart Cause = "unsupported_input"
	LongWait        Cause = "long_wait" // the server asks for a wait of more than maxWait
)

// Transient reports whether the same request may succeed later.
func (c Cause) Transient() bool {
	return c == Outage || c == RateLimited || c == TimedOut || c == Aborted
}

// Rejection reports whether the server did not take the request as it was made.
func (c Cause) Rejection() bool { return c == TooManyImages || c == TooLarge || c == Rejected }

// Fatal reports whether there is no use in sending other requests.
func (c Cause) Fatal() bool {
	return c != "" && !c.Transient() && c != Refused && !c.Rejection()
}

// An Error is a request that got no answer.
type Error struct {
	Cause  Cause
	Status int // of HTTP, or that an error inside a 200 states; 0 if there was none
	// Partial is the part of the reply that arrived, and the tokens that all attempts were billed for.
	Partial Reply

	Message string
	Body    string // of the response, without keys
	// QuotaSpent marks a RateLimited failure that may instead mean that the credit is used up. A Client
	// decides by how long it lasts.
	QuotaSpent bool
	// Wait is how long the server asks for, if its body says so. A Client reads Retry-After itself.
	Wait time.Duration

	err error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.err }

// CauseOf is the cause of an *Error in err's chain, or empty.
func CauseOf(err error) Cause {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Cause
	}
	return ""
}
