package agreement

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
)

// A Scale bounds ratings.
type Scale struct{ Min, Max float64 }

// ParseScale reads a scale such as -2:2.
func ParseScale(text string) (*Scale, error) {
	lowText, highText, _ := strings.Cut(text, ":")
	low, lowErr := parseRating(lowText)
	high, highErr := parseRating(highText)
	if lowErr != nil || highErr != nil || !(low < high) {
		return nil, fmt.Errorf("found %s, expected the lowest and the highest rating, such as -2:2",
			records.Quote(text))
	}
	return &Scale{low, high}, nil
}

// offScale reports each rating that is outside the stated scale or, without one, the evident scale.
func offScale(cells []cell, stated *Scale) (problems []error) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return math.IsNaN(c.value) })
	scale, wording, advice := stated, "expected", ""
	if scale == nil {
		scale, advice = rubricScale(cells), fmt.Sprintf("; correct it, or state another scale with %s", scaleOption)
	}
	if scale == nil {
		scale, wording = usualScale(cells), "far from the other ratings, which run from"
	}
	for _, c := range cells {
		if scale != nil && (c.value < scale.Min || c.value > scale.Max) {
			why := fmt.Errorf("found %v, %s %v to %v%s", c.value, wording, scale.Min, scale.Max, advice)
			problems = append(problems, records.BadValue(c.pos, c.column, why))
		}
	}
	return problems
}

// rubricScale is the default rubric's scale, for a table that has its dimensions and a negative rating.
func rubricScale(cells []cell) *Scale {
	rubric := label.Pivots.DefaultRubric()
	keys := rubric.Keys()
	isForeign := func(c cell) bool { return !slices.Contains(keys, strings.ToUpper(c.dimension)) }
	if slices.ContainsFunc(cells, isForeign) || !slices.ContainsFunc(cells, func(c cell) bool { return c.value < 0 }) {
		return nil
	}
	return &Scale{float64(rubric.Scale.Min), float64(rubric.Scale.Max)}
}

// usualScale is the range of three quarters of the ratings or more, where a wide gap sets those
// apart from the rest, as it does from a typo such as 22 for 2.
func usualScale(cells []cell) *Scale {
	const widestStep = 5
	if len(cells) == 0 {
		return nil
	}
	values := make([]float64, len(cells))
	for i, c := range cells {
		values[i] = c.value
	}
	slices.Sort(values)
	low, high := len(values)/2, len(values)/2
	for low > 0 && values[low]-values[low-1] <= widestStep {
		low--
	}
	for high+1 < len(values) && values[high+1]-values[high] <= widestStep {
		high++
	}
	usual, spread := high-low+1, values[high]-values[low]
	// On a long scale, such as 0 to 100, a wide gap is not an error; nor where one value is most of a scale of two.
	if 4*usual < 3*len(values) || spread > 2*widestStep || spread == 0 && len(values)-usual > 1 {
		return nil
	}
	return &Scale{values[low], values[high]}
}
