package study

import (
	"errors"
	"slices"

	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// An entry is one combination of the values of an item of models or runs.
type entry struct {
	line  int
	keys  []keyValue
	names []string // a model's name and tags, or those that a run is for
	price *price
}

func (l *loader) models(root *yamlfile.Node) []entry {
	m := root.Member(modelsKey)
	if m == nil || m.Value.Kind == yamlfile.Null || len(m.Value.List()) == 0 {
		l.ok(errorAt(0, "the study lists no %s, such as - {model: gpt-5}", modelsKey))
		return nil
	}
	var models []entry
	for _, n := range m.Value.List() {
		combinations, err := expand(n, declared(eval.Declare), l.dir, priceKey, tagsKey)
		price, tags := l.modelPrice(n), l.names(n, tagsKey)
		if !l.ok(err) {
			continue
		}
		for _, keys := range combinations {
			i := slices.IndexFunc(keys, func(s keyValue) bool {
				return s.key == option.Model && s.values != nil && s.values[0] != ""
			})
			if i < 0 {
				l.ok(errorAt(n.Line, "the key `model` is missing: give the model's name at its endpoint"))
				continue
			}
			for k := range keys {
				keys[k].ofModel = true
			}
			models = append(models, entry{n.Line, keys, slices.Concat(keys[i].values, tags), price})
		}
	}
	return models
}

// entries are the runs. A study that lists none asks every task in its usual setting.
func (l *loader) entries(root *yamlfile.Node) []entry {
	m := root.Member(runsKey)
	if m == nil {
		return []entry{{}}
	}
	if len(m.Value.List()) == 0 {
		l.ok(errorAt(m.Line, "the list of %s is empty; leave it out to ask every task", runsKey))
	}
	var entries []entry
	for _, n := range m.Value.List() {
		combinations, err := expand(n, declared(eval.Declare), l.dir, forKey)
		if model := n.Member(string(option.Model)); model != nil {
			err = errors.Join(err,
				errorAt(model.Line, "models are listed under %s; a run chooses among them with %s", modelsKey, forKey))
		}
		if names := l.names(n, forKey); l.ok(err) {
			for _, keys := range combinations {
				entries = append(entries, entry{line: n.Line, keys: keys, names: names})
			}
		}
	}
	return entries
}

func (l *loader) names(n *yamlfile.Node, key string) []string {
	m := n.Member(key)
	if m == nil {
		return nil
	}
	var names []string
	for _, item := range m.Value.List() {
		if item.Kind != yamlfile.Scalar {
			l.ok(errorAt(m.Line, "%s takes a name, or a list of names", key))
		}
		names = append(names, item.Text)
	}
	return names
}
