package study

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// maxRuns bounds the runs of a study, which its lists multiply.
const maxRuns = 10_000

// A keyValue is one key, with what it gives its option: one value, or several for an option
// that can be repeated. With none, the option is left out.
type keyValue struct {
	key    option.Name
	line   int
	values []string

	isNull          bool // it also leaves out what the model gives an option that can be repeated
	hasAlternatives bool // it is one of a list's
	ofModel         bool
}

// expand gives the keys of each run that a mapping stands for. Paths are relative to dir, and own
// names the keys that are no options.
func expand(n *yamlfile.Node, set *option.Set, dir string, own ...string) ([][]keyValue, error) {
	if n.Kind != yamlfile.Mapping {
		return nil, errorAt(n.Line, "expected keys and their values, such as {%s: …}", keyNames(set)[0])
	}
	combinations := [][]keyValue{nil}
	var problems []error
	for _, m := range n.Members {
		if slices.Contains(own, m.Key) {
			continue
		}
		o := set.Lookup(option.Name(m.Key))
		if o == nil {
			problems = append(problems, unknownKey(m, append(keyNames(set), own...)))
			continue
		}
		choices, err := choicesOf(m, o, dir)
		if err == nil && len(combinations)*len(choices) > maxRuns {
			return nil, errorAt(m.Line, "these lists make more than %d runs", maxRuns)
		}
		if err != nil {
			problems = append(problems, err)
			continue
		}
		var longer [][]keyValue
		for _, combination := range combinations {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(combination), choice))
			}
		}
		combinations = longer
	}
	return combinations, errors.Join(problems...)
}

// declared gives a command's options, none of them set.
func declared[T any](declare func(*option.Set, *T)) *option.Set {
	var set option.Set
	declare(&set, new(T))
	return &set
}

func keyNames(set *option.Set) []string {
	var names []string
	for _, o := range set.Options {
		names = append(names, string(o.Name))
	}
	return names
}

var secretKey = regexp.MustCompile(`(?i)^(?:\w+[-_])?(?:api[-_]?)?(?:key|token|secret)$`)

func unknownKey(m yamlfile.Member, known []string) error {
	if secretKey.MatchString(m.Key) && !strings.HasPrefix(m.Key, "max") {
		return errorAt(m.Line,
			"never put an API key in a study; put it in an environment variable, and name that with `api-key-env`")
	}
	near := option.Near(m.Key, known)
	if len(near) > 0 {
		return errorAt(m.Line, "there is no key %s; did you mean %s?", records.Quote(m.Key), strings.Join(near, " or "))
	}
	return errorAt(m.Line, "there is no key %s; the keys here are %s", records.Quote(m.Key), strings.Join(known, ", "))
}

// choicesOf reads a key's value. A list is a choice for each of its values, except that an option
// which can be repeated takes a list of plain values all at once.
func choicesOf(m yamlfile.Member, o *option.Option, dir string) ([]keyValue, error) {
	alternatives := m.Value.List()
	isNested := func(n *yamlfile.Node) bool { return n.Kind != yamlfile.Scalar }
	if o.Repeatable && !slices.ContainsFunc(alternatives, isNested) {
		alternatives = []*yamlfile.Node{m.Value}
	}
	if len(alternatives) == 0 {
		return nil, errorAt(m.Line, "the list of %s is empty", m.Key)
	}
	var choices []keyValue
	for _, alternative := range alternatives {
		choice := keyValue{
			key: o.Name, line: m.Line, isNull: alternative.Kind == yamlfile.Null, hasAlternatives: len(alternatives) > 1,
		}
		for _, n := range alternative.List() {
			switch {
			case n.Kind == yamlfile.Null:
			case n.Kind == yamlfile.Scalar && o.Kind == option.Switch && strings.EqualFold(n.Text, "false"):
			case n.Kind == yamlfile.Scalar && (n == alternative || o.Repeatable):
				choice.values = append(choice.values, resolvePath(o, n.Text, dir))
			case n.Kind == yamlfile.Mapping && o.Kind == option.Pair:
				for _, pair := range n.Members {
					value, err := json.Marshal(pair.Value)
					if err != nil {
						return nil, errorAt(pair.Line, "the value of %s cannot be sent as JSON", pair.Key)
					}
					choice.values = append(choice.values, pair.Key+"="+string(value))
				}
			default:
				return nil, errorAt(m.Line, "%s takes a value, or a list of values", m.Key)
			}
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// resolvePath makes a path relative to the study's folder, where the option takes one.
func resolvePath(o *option.Option, value, dir string) string {
	path := pathFrom(dir, value)
	switch {
	case value == "":
	case o.Kind == option.File || o.Kind == option.Folder:
		return path
	case o.Kind == option.FileOrName && !slices.Contains(o.Choices, value):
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
	if filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path
	}
	return filepath.Join(dir, path)
}

// replaces reports whether a run's key takes the place of one value that its model gives an option.
func (k keyValue) replaces(o *option.Option, value string) bool {
	name, _, _ := strings.Cut(value, "=")
	sameName := func(own string) bool { return o.Kind == option.Pair && strings.HasPrefix(own, name+"=") }
	return k.key == o.Name && (!o.Repeatable || k.isNull || slices.ContainsFunc(k.values, sameName))
}

// resolve fills a command's options from a model's keys and then a run's. A problem that no key accounts
// for is put at line.
func resolve[T any](declare func(*option.Set, *T), keys []keyValue, line int) (T, error) {
	var options T
	var set option.Set
	declare(&set, &options)
	for i, s := range keys {
		o := set.Lookup(s.key)
		for _, text := range s.values {
			if slices.ContainsFunc(keys[i+1:], func(later keyValue) bool { return later.replaces(o, text) }) {
				continue
			}
			if err := o.Set(text); err != nil {
				return options, errorAt(s.line, "%s cannot be %s: %s", string(s.key), records.Quote(text), err)
			}
		}
	}
	if err := set.Finish(); err != nil {
		return options, blame(err, keys, line)
	}
	return options, nil
}

// blame puts a problem at the line of the first key that is at fault, or else at line. It also says
// where a second such key is, since that may be the model's.
func blame(err error, keys []keyValue, line int) error {
	var atFault []keyValue
	for _, name := range option.AtFault(err) {
		for _, k := range slices.Backward(keys) {
			if k.key == name && k.values != nil {
				atFault = append(atFault, k)
				break
			}
		}
	}
	switch {
	case len(atFault) == 0:
		return errorAt(line, "%s", err)
	case len(atFault) == 1 || atFault[0].line == atFault[1].line:
		return errorAt(atFault[0].line, "%s", err)
	case atFault[0].ofModel == atFault[1].ofModel:
		return errorAt(atFault[0].line, "%s (%s is on line %d)", err, atFault[1].key, atFault[1].line)
	}
	return errorAt(atFault[0].line, "%s (%s is on line %d; null in a run leaves out a model's key)",
		err, atFault[1].key, atFault[1].line)
}
