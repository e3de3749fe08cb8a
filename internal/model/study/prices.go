package study

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/format/yamlfile"
)

func (l *loader) modelPrice(model *yamlfile.Node) *price {
	if m := model.Member(priceKey); m != nil {
		return l.price(*m)
	}
	if l.MaxCost > 0 {
		l.ok(errorAt(model.Line, "%s needs every model's %s; for one that is free, give {input: 0, output: 0}",
			maxCostKey, priceKey))
	}
	return nil
}

func (l *loader) price(m yamlfile.Member) *price {
	unknown := func(m yamlfile.Member) bool { return m.Key != "input" && m.Key != "cached" && m.Key != "output" }
	if m.Value.Member("input") == nil || m.Value.Member("output") == nil || slices.ContainsFunc(m.Value.Members, unknown) {
		l.ok(errorAt(m.Line, "%s takes the cost of a million tokens, such as {input: 1.25, output: 10}", m.Key))
		return nil
	}
	cost := func(key string) float64 {
		return l.number(m.Value, key, "a number from 0, such as 2.5", func(n float64) bool { return n >= 0 })
	}
	p := &price{input: cost("input"), cached: cost("cached"), output: cost("output")}
	if m.Value.Member("cached") == nil {
		p.cached = p.input
	}
	return p
}

// loadJudgePrices follows the planning of the runs, which finds their judges.
func (l *loader) loadJudgePrices(root *yamlfile.Node) {
	l.judgePrices = map[string]*price{}
	if m := root.Member(judgePricesKey); m != nil {
		if m.Value.Kind != yamlfile.Mapping {
			l.ok(errorAt(m.Line, "%s takes each judge's name and price, such as {gpt-5: {input: 1.25, output: 10}}",
				judgePricesKey))
		}
		for _, judge := range m.Value.Members {
			l.judgePrices[judge.Key] = l.price(judge)
		}
	}
	for _, r := range l.runs {
		for _, j := range r.judges {
			if _, given := l.judgePrices[j.Model]; given {
				continue
			}
			if i := slices.IndexFunc(l.runs, func(r *run) bool { return r.options.Model == j.Model }); i >= 0 {
				l.judgePrices[j.Model] = l.runs[i].price
			} else if l.judgePrices[j.Model] = nil; l.MaxCost > 0 {
				l.warnings = append(l.warnings, fmt.Sprintf("%s cannot count the judge %s; give its price under %s",
					maxCostKey, j.Model, judgePricesKey))
			}
		}
	}
}
