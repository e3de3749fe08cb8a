package rating

import (
	"cmp"
	"testing"
)

func TestPlansThatCannotWork(t *testing.T) {
	for _, plan := range []Plan{
		{Blind: 10}, {PerClip: 2}, {Raters: []string{"ana"}}, {Raters: []string{"ana"}, PerClip: 2},
		{Raters: []string{"ana", "Ana"}, PerClip: 1}, {Raters: []string{"ben"}, PerClip: 1},
	} {
		if plan.Check("ana") == nil {
			t.Errorf("%+v is accepted", plan)
		}
	}
}

func TestNamesAreTheSameHoweverTheyWereTyped(t *testing.T) {
	a := Plan{Raters: []string{" Ben", "ana"}, PerClip: 1}
	b := Plan{Raters: []string{"ANA", "ben"}, PerClip: 1}
	if err := cmp.Or(a.Check("Ana"), b.Check("ben")); err != nil || a.String() != b.String() {
		t.Errorf("the plans are %s and %s: %v", a, b, err)
	}
}
