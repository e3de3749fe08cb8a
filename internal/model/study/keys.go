package study

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// maxRuns bounds the runs of a study, which its lists multiply.
const maxRuns = 10_000

// A setting is one key, with what it gives its flag: one value, or several for a flag that can be
// repeated. With none, the flag is left out.
type setting struct {
	key    string
	line   int
	values []string
}

// expand gives the settings of each run that a mapping stands for. Paths count from dir, and own
// names the keys that are no flags.
func expand(n *node, flags *pflag.FlagSet, dir string, own ...string) ([][]setting, error) {
	if n.kind != mapping {
		return nil, faultf(n.line, "expected keys and their values, such as {%s: …}", flagNames(flags)[0])
	}
	combinations := [][]setting{nil}
	var faults []error
	for _, m := range n.members {
		if slices.Contains(own, m.key) {
			continue
		}
		flag := flags.Lookup(m.key)
		if flag == nil || flag.Hidden {
			faults = append(faults, unknownKey(m, append(flagNames(flags), own...)))
			continue
		}
		choices, err := choicesOf(m, flag, dir)
		if err == nil && len(combinations)*len(choices) > maxRuns {
			return nil, faultf(m.line, "these lists make more than %d runs", maxRuns)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		var longer [][]setting
		for _, combination := range combinations {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(combination), choice))
			}
		}
		combinations = longer
	}
	return combinations, errors.Join(faults...)
}

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	return names
}

var secretKey = regexp.MustCompile(`(?i)^(?:\w+[-_])?(?:api[-_]?)?(?:key|token|secret)$`)

func unknownKey(m member, known []string) error {
	if secretKey.MatchString(m.key) && !strings.HasPrefix(m.key, "max") {
		return faultf(m.line, "a study never holds a key; put it in an environment variable, and name that with api-key-env")
	}
	typed := strings.ToLower(strings.TrimLeft(m.key, "-"))
	var near []string
	for _, name := range known {
		if strings.HasPrefix(name, typed) || levenshtein.ComputeDistance(name, typed) <= 2 {
			near = append(near, name)
		}
	}
	if len(near) > 0 {
		return faultf(m.line, "there is no key %s; did you mean %s?", records.Quote(m.key), strings.Join(near, " or "))
	}
	return faultf(m.line, "there is no key %s; the keys here are %s", records.Quote(m.key), strings.Join(known, ", "))
}

func repeatable(flag *pflag.Flag) bool {
	_, is := flag.Value.(pflag.SliceValue)
	return is
}

// takesPairs reports whether a flag's values are written NAME=VALUE, so that a mapping can give them.
func takesPairs(flag *pflag.Flag) bool {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return repeatable(flag) && strings.Contains(placeholder, "=")
}

// choicesOf reads a key's value. A list is a choice for each of its values, except that a flag
// which can be repeated takes a list of plain values all at once.
func choicesOf(m member, flag *pflag.Flag, dir string) ([]setting, error) {
	alternatives := m.value.list()
	if repeatable(flag) && !slices.ContainsFunc(alternatives, func(n *node) bool { return n.kind != scalar }) {
		alternatives = []*node{m.value}
	}
	if len(alternatives) == 0 {
		return nil, faultf(m.line, "the list of %s is empty", m.key)
	}
	var choices []setting
	for _, alternative := range alternatives {
		choice := setting{key: m.key, line: m.line}
		for _, n := range alternative.list() {
			switch {
			case n.kind == null, n.kind == scalar && flag.Value.Type() == "bool" &&
				strings.EqualFold(n.text, flag.DefValue):
			case n.kind == scalar && (n == alternative || repeatable(flag)):
				choice.values = append(choice.values, anchored(flag, n.text, dir))
			case n.kind == mapping && takesPairs(flag):
				for _, pair := range n.members {
					value, err := json.Marshal(pair.value)
					if err != nil {
						return nil, faultf(pair.line, "the value of %s cannot be sent as JSON", pair.key)
					}
					choice.values = append(choice.values, pair.key+"="+string(value))
				}
			default:
				return nil, faultf(m.line, "%s takes a value, or a list of values", m.key)
			}
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// anchored makes a path count from the study's folder. A flag's help says that it takes one.
func anchored(flag *pflag.Flag, value, dir string) string {
	placeholder, _ := pflag.UnquoteUsage(flag)
	path := pathFrom(dir, value)
	switch {
	case value == "":
	case slices.Contains([]string{"FILE", "DIR", "LOCK"}, placeholder):
		return path
	case strings.Contains(placeholder, "FILE"): // or the name of something built in
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return value
}

func pathFrom(dir, path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome { // no shell has expanded it
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// resolve sets fresh flags, and gives what they stand for. A later setting of a key replaces an
// earlier one, unless its flag can be repeated. A fault that no key accounts for is put at line.
func resolve[T any](c Command[T], settings []setting, line int, benchmark string) (value T, err error) {
	for i, s := range settings {
		flag := c.Flags.Lookup(s.key)
		if !repeatable(flag) && slices.ContainsFunc(settings[i+1:], func(later setting) bool {
			return later.key == s.key
		}) {
			continue
		}
		for _, text := range s.values {
			if err := flag.Value.Set(text); err != nil {
				return value, faultf(s.line, "%s cannot be %s: %s", s.key, records.Quote(text), expectation(flag, err))
			}
			flag.Changed = true
		}
	}
	if value, err = c.Resolve(benchmark); err != nil {
		return value, blame(err, settings, line)
	}
	return value, nil
}

func expectation(flag *pflag.Flag, err error) string {
	switch kind := flag.Value.Type(); {
	case kind == "bool":
		return "give true or false"
	case kind == "float64":
		return "give a number"
	case kind == "duration":
		return "give a time such as 90s or 10m"
	case strings.HasPrefix(kind, "uint"):
		return "give a whole number from 0"
	case strings.HasPrefix(kind, "int"):
		return "give a whole number"
	}
	return err.Error()
}

// blame puts a fault at the line of the first key that its message names.
func blame(err error, settings []setting, line int) error {
	var named []string
	if wrong, ok := errors.AsType[*option.Error](err); ok {
		for _, name := range wrong.Options {
			named = append(named, string(name))
		}
	}
	text := asKeys(err.Error())
	named = append(named, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,;:`", r) })...)
	for _, name := range named {
		for _, s := range slices.Backward(settings) {
			// A message about a task names the task first, whichever key does not fit it.
			if s.key == name && s.values != nil && (name != string(option.Task) || strings.Contains(text, "no task")) {
				return faultf(s.line, "%s", text)
			}
		}
	}
	return faultf(line, "%s", text)
}

var dashes = regexp.MustCompile(`(^|[\s(])-{2}([a-z])`)

// asKeys rewords a message about flags for a file whose keys they are.
func asKeys(message string) string { return dashes.ReplaceAllString(message, "$1$2") }
