package miss

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// A stopError ends the whole build, since every other clip would meet it too.
type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

// Stop marks an error as one that ends the build.
func Stop(err error) error { return stopError{err} }

// IsStop reports whether an error ends the build.
func IsStop(err error) bool { return errors.As(err, new(stopError)) }

// Writing marks an error in writing to the build as a stop, if the fault is the disk's.
func Writing(err error) error {
	readOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	if readOnly && !IsStop(err) {
		const format = "the output folder is read-only (%w); make it writable and run the same command again"
		return Stop(fmt.Errorf(format, err))
	}
	return CheckSpace(err)
}

// CheckSpace marks an error as a stop if a disk is full.
func CheckSpace(err error) error {
	full := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
	if full && !IsStop(err) {
		const format = "the disk is full (%w); free some space and run the same command again, which resumes"
		return Stop(fmt.Errorf(format, err))
	}
	return err
}
