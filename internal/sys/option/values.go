package option

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Unbounded is the upper limit of a count that has none of its own.
const Unbounded = math.MaxInt32

// Func declares an option whose text parse reads.
func (s *Set) Func(name Name, kind Kind, help string, parse func(text string) error) *Option {
	o := &Option{Name: name, Help: help, Kind: kind, parse: parse}
	s.Options = append(s.Options, o)
	return o
}

// declare ties an option to a field. What the field holds now is the default. valid may be nil.
func declare[T comparable](s *Set, field *T, name Name, kind Kind, help string,
	parse func(string) (T, error), valid func(T) bool, wanted string,
) *Option {
	o := s.Func(name, kind, help, func(text string) error {
		value, err := parse(text)
		if err != nil || valid != nil && !valid(value) {
			return errors.New(wanted)
		}
		*field = value
		return nil
	})
	var zero T
	if *field == zero {
		return o
	}
	o.Default = fmt.Sprint(*field)
	if valid != nil && !valid(*field) {
		o.outOfRange = errors.New(wanted)
	}
	return o
}

func asText(text string) (string, error) { return text, nil }

// Switch declares an option that is on or off.
func (s *Set) Switch(field *bool, name Name, help string) {
	declare(s, field, name, Switch, help, strconv.ParseBool, nil, "give true or false")
}

// Text declares an option that takes any text.
func (s *Set) Text(field *string, name Name, help string) *Option {
	return declare(s, field, name, Text, help, asText, nil, "")
}

// Path declares an option that names a File, a Folder or a FileOrName.
func (s *Set) Path(field *string, name Name, kind Kind, help string) *Option {
	return declare(s, field, name, kind, help, asText, nil, "")
}

// Choice declares an option that takes one of some words.
func (s *Set) Choice(field *string, name Name, choices []string, help string) {
	valid := func(text string) bool { return text == "" || slices.Contains(choices, text) }
	declare(s, field, name, Text, help, asText, valid, "choose one of "+strings.Join(choices, ", ")).Choices = choices
}

// Int declares an option that takes a whole number from least to most.
func (s *Set) Int(field *int, name Name, least, most int, help string) *Option {
	wanted := fmt.Sprint("give a whole number from ", least)
	if most < Unbounded {
		wanted += fmt.Sprint(" to ", most)
	}
	parse := func(text string) (int, error) { return strconv.Atoi(strings.ReplaceAll(text, "_", "")) }
	return declare(s, field, name, Integer, help, parse, func(n int) bool { return least <= n && n <= most }, wanted)
}

// Seed declares an option that takes the seed of a random order.
func (s *Set) Seed(field *uint64, name Name, help string) {
	parse := func(text string) (uint64, error) { return strconv.ParseUint(text, 0, 64) }
	declare(s, field, name, Integer, help, parse, nil, "give a whole number from 0")
}

// Float declares an option that takes a number from least to most.
func (s *Set) Float(field *float64, name Name, least, most float64, help string) {
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	wanted := "give a number from " + strconv.FormatFloat(least, 'f', -1, 64) + " to " +
		strconv.FormatFloat(most, 'f', -1, 64)
	declare(s, field, name, Number, help, parse, func(n float64) bool { return least <= n && n <= most }, wanted)
}

// Duration declares an option that takes a length of time, which is least or more.
func (s *Set) Duration(field *time.Duration, name Name, least time.Duration, help string) {
	declare(s, field, name, Text, help, time.ParseDuration, func(d time.Duration) bool { return d >= least },
		"give a time above 0, such as 90s or 10m")
}

// Each declares an option that can be repeated, with one value each time.
func (s *Set) Each(field *[]string, name Name, kind Kind, help string) {
	s.Func(name, kind, help, func(text string) error {
		*field = append(*field, text)
		return nil
	}).Repeatable = true
}

// List declares an option that can be repeated, and takes values with commas between.
func (s *Set) List(field *[]string, name Name, help string) {
	s.Func(name, Text, help, func(text string) error {
		if text == "" {
			return nil
		}
		values, err := csv.NewReader(strings.NewReader(text)).Read()
		*field = append(*field, values...)
		return err
	}).Repeatable = true
}
