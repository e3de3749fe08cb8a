// Package option lets a message name a user's option without knowing how the user gave it: as a
// flag, as a key of a study, or as a field of the Go API.
package option

import (
	"fmt"
	"sync/atomic"
)

// A Name is an option, in lower case with hyphens: "no-video". Format it with %s when the message
// is made, and never into a package-level variable, which is set before any spelling is.
type Name string

// Options that messages of several packages name. A package declares its own others.
const (
	Out     Name = "out"
	Media   Name = "media"
	Cuts    Name = "cuts" // a dataset's own cuts of its uploads
	Trims   Name = "trims"
	Offset  Name = "offset"
	Offline Name = "offline"
	Model   Name = "model"
	Task    Name = "task"
	Split   Name = "split"
	Timeout Name = "timeout"
)

var spelling atomic.Pointer[func(Name) string]

// SetSpelling chooses how this program's messages spell options. A front end calls it before it
// starts any work.
func SetSpelling(spell func(Name) string) { spelling.Store(&spell) }

// String spells the option as the front end does. Without one, it is the name in backquotes.
func (n Name) String() string {
	if spell := spelling.Load(); spell != nil {
		return (*spell)(n)
	}
	return "`" + string(n) + "`"
}

// An Error says that the caller's options are wrong or do not fit the data, where other errors
// say that the data is bad or the work failed.
type Error struct {
	// Options are those that the message names, in its order.
	Options []Name
	err     error
}

// Errorf makes an *Error, as fmt.Errorf does.
func Errorf(format string, args ...any) error {
	e := &Error{err: fmt.Errorf(format, args...)}
	for _, arg := range args {
		if name, ok := arg.(Name); ok {
			e.Options = append(e.Options, name)
		}
	}
	return e
}

func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }
