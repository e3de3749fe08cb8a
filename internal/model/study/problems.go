package study

import (
	"errors"
	"fmt"
	"slices"
)

// A lineError is a problem of the file. Line 0 is the file as a whole.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return e.err.Error() }

func errorAt(line int, format string, args ...any) error {
	return &lineError{line, fmt.Errorf(format, args...)}
}

// describe words each problem once, in the order of the lines.
func (s *study) describe(err error) []string {
	var problems []*lineError
	var texts []string
	var gather func(error)
	gather = func(err error) {
		if several, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only this level is split
			for _, one := range several.Unwrap() {
				gather(one)
			}
		} else if problem, ok := errors.AsType[*lineError](err); ok {
			problems = append(problems, problem)
		} else {
			texts = append(texts, err.Error())
		}
	}
	gather(err)
	slices.SortStableFunc(problems, func(a, b *lineError) int { return a.line - b.line })
	for _, problem := range problems {
		if text := s.at(problem.line) + problem.Error(); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *study) at(line int) string {
	if line == 0 {
		return s.path + ": "
	}
	return fmt.Sprintf("%s:%d: ", s.path, line)
}
