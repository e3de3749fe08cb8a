// Package option declares a user's options apart from how the user gives them: as flags, as the keys
// of a study, or as fields of the Go API. A Set ties each name to a field of a command's options, and
// a message names an option without spelling it.
package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agnivade/levenshtein"
)

// A Name is an option, in lower case with hyphens: "no-video". Format it with %s when the message
// is made, and never into a package-level variable, which is set before any spelling is.
type Name string

// Options that messages of several packages name. A package declares its own others.
const (
	Out      Name = "out"
	Media    Name = "media"
	Excerpts Name = "siq2" // a folder of a dataset's excerpts
	Trims    Name = "trims"
	Offset   Name = "offset"
	Offline  Name = "offline"
	Mapping  Name = "mapping"
	Model    Name = "model"
	Task     Name = "task"
	Split    Name = "split"
	Timeout  Name = "timeout"
)

var spelling atomic.Pointer[func(Name) string]

// SetSpelling chooses how this program's messages spell options. A front end calls it before it
// starts any work.
func SetSpelling(spell func(Name) string) { spelling.Store(&spell) }

// Key spells an option as a key of a study.
func Key(n Name) string { return "`" + string(n) + "`" }

// String spells the option as the front end does, or else as a Key.
func (n Name) String() string {
	if spell := spelling.Load(); spell != nil {
		return (*spell)(n)
	}
	return Key(n)
}

// An Error says that the caller's options are wrong or do not fit the data, where other errors
// say that the data is bad or the work failed.
type Error struct {
	// Options are those that are at fault, the likeliest first.
	Options []Name
	Err     error
}

// Errorf makes an *Error, as fmt.Errorf does. At fault are the options among args, and those of the
// errors among them.
func Errorf(format string, args ...any) error {
	e := &Error{Err: fmt.Errorf(format, args...)}
	for _, arg := range args {
		switch arg := arg.(type) {
		case Name:
			e.Options = append(e.Options, arg)
		case error:
			e.Options = append(e.Options, AtFault(arg)...)
		}
	}
	return e
}

// Errorf makes an *Error that puts the fault on this option, which the message need not name.
func (n Name) Errorf(format string, args ...any) error {
	err := Errorf(format, args...)
	return &Error{Options: append([]Name{n}, AtFault(err)...), Err: err}
}

// A FileError is a problem with the file that an option names. The data is bad, and the call is not wrong.
type FileError struct {
	Option Name
	Err    error
}

func (e *FileError) Error() string { return e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// AtFault lists the options of an *Error or a *FileError, and is nil for any other error.
func AtFault(err error) []Name {
	if bad, ok := errors.AsType[*FileError](err); ok {
		return []Name{bad.Option}
	}
	if wrong, ok := errors.AsType[*Error](err); ok {
		return wrong.Options
	}
	return nil
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Near lists the known names that a user may have meant by one that is not among them.
func Near(typed string, known []string) []string {
	typed = strings.ToLower(strings.TrimLeft(typed, "-"))
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return !strings.HasPrefix(name, typed) && levenshtein.ComputeDistance(name, typed) > 2
	})
}
