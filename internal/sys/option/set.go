package option

import (
	"slices"
	"strconv"
)

// A Set is the options of one call of a command. A front end gives each option its texts, and then
// calls Finish. The fields that the options were declared on then hold the user's choices.
type Set struct {
	Options []*Option // in the order of their declaration
	steps   []func() error
}

// An Option is one flag of a command, and one key of a study.
type Option struct {
	Name Name
	// Help says what the option does. Its first word in backquotes stands for the value.
	Help       string
	Kind       Kind
	Repeatable bool
	Default    string   // empty for a zero value
	Choices    []string // the values to offer in a shell
	Given      []string // the texts that it was set to

	parse      func(text string) error
	outOfRange error // of what the field held when the option was declared
}

// A Kind says what sort of value an option takes.
type Kind int

// The kinds.
const (
	Text   Kind = iota
	Switch      // true or false
	Integer
	Number
	Pair       // NAME=VALUE
	File       // a path
	Folder     // a path
	FileOrName // a path, or the name of something built in
)

// Set gives the option a value. Its error says what the option takes.
func (o *Option) Set(text string) error {
	if err := o.parse(text); err != nil {
		return err
	}
	o.Given = append(o.Given, text)
	return nil
}

// Lookup is nil if no option has the name.
func (s *Set) Lookup(name Name) *Option {
	if i := slices.IndexFunc(s.Options, func(o *Option) bool { return o.Name == name }); i >= 0 {
		return s.Options[i]
	}
	return nil
}

// Given reports whether the user set an option. An empty text is not given, nor is a false switch.
func (s *Set) Given(name Name) bool {
	o := s.Lookup(name)
	if len(o.Given) == 0 || o.Given[len(o.Given)-1] == "" {
		return false
	}
	on, _ := strconv.ParseBool(o.Given[len(o.Given)-1])
	return o.Kind != Switch || on
}

// Then adds a step to Finish, such as reading a file that an option names.
func (s *Set) Then(step func() error) { s.steps = append(s.steps, step) }

// Excludes refuses each of others together with name.
func (s *Set) Excludes(name Name, others ...Name) {
	s.Then(func() error {
		if i := slices.IndexFunc(others, s.Given); i >= 0 && s.Given(name) {
			return Errorf("choose one of %s and %s", name, others[i])
		}
		return nil
	})
}

// Enables refuses each of others without name.
func (s *Set) Enables(name Name, others ...Name) {
	s.Then(func() error {
		if i := slices.IndexFunc(others, s.Given); i >= 0 && !s.Given(name) {
			return Errorf("%s needs %s", others[i], name)
		}
		return nil
	})
}

// Finish runs the steps in order, once all options are set.
func (s *Set) Finish() error {
	for _, step := range s.steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// CheckRanges holds options that a Go program filled in to the ranges that declare gives them. There
// a zero value stands for an option that is not given.
func CheckRanges[T any](declare func(*Set, *T), options T) error {
	var s Set
	declare(&s, &options)
	for _, o := range s.Options {
		if o.outOfRange != nil {
			return Errorf("%s cannot be %s: %w", o.Name, o.Default, o.outOfRange)
		}
	}
	return nil
}
