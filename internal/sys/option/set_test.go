package option

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type sample struct {
	Count int
	Rate  float64
	Wait  time.Duration
	Mode  string
	Fast  bool
	Names []string
}

func declareSample(s *Set, o *sample) {
	s.Int(&o.Count, "count", 1, 9_000, "")
	s.Float(&o.Rate, "rate", 0.5, 2, "")
	s.Duration(&o.Wait, "wait", 1, "")
	s.Choice(&o.Mode, "mode", []string{"a", "b"}, "")
	s.Switch(&o.Fast, "fast", "")
	s.List(&o.Names, "name", "")
	s.Excludes("fast", "wait")
	s.Enables("count", "rate")
}

func fill(pairs string) (sample, error) {
	var o sample
	var s Set
	declareSample(&s, &o)
	for pair := range strings.FieldsSeq(pairs) {
		name, text, _ := strings.Cut(pair, "=")
		if err := s.Lookup(Name(name)).Set(text); err != nil {
			return o, err
		}
	}
	return o, s.Finish()
}

func TestTextsFillTheFields(t *testing.T) {
	got, err := fill(`count=3 count=1_010 rate=1.5 wait=90s mode=b fast=false name=x,y name="a,b"`)
	want := sample{1010, 1.5, 90 * time.Second, "b", false, []string{"x", "y", "a,b"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, _ := fill("count=010"); got.Count != 10 {
		t.Errorf("010 was read as %d", got.Count)
	}
}

// A script may pass --name="$UNSET".
func TestAnEmptyTextIsNotGiven(t *testing.T) {
	var s Set
	s.Text(new(string), "a", "")
	s.Text(new(string), "b", "")
	s.Enables("a", "b")
	if err := cmp.Or(s.Lookup("b").Set(""), s.Finish()); err != nil {
		t.Error(err)
	}
}

func TestWrongTextsSayWhatToGive(t *testing.T) {
	for pairs, want := range map[string]string{
		"count=0":           "give a whole number from 1 to 9000",
		"count=1.5":         "give a whole number from 1 to 9000",
		"rate=NaN":          "give a number from 0.5 to 2",
		"wait=0s":           "give a time above 0, such as 90s or 10m",
		"mode=c":            "choose one of a, b",
		"fast=maybe":        "give true or false",
		"fast=true wait=1s": "choose one of `fast` and `wait`",
		"rate=1":            "`rate` needs `count`",
	} {
		if _, err := fill(pairs); fmt.Sprint(err) != want {
			t.Errorf("%s gave %v, want %s", pairs, err, want)
		}
	}
}

func TestAProgramsFieldsAreHeldToTheSameRanges(t *testing.T) {
	if err := CheckRanges(declareSample, sample{Rate: 2}); err != nil {
		t.Errorf("a zero count is one that is not given, and gave %v", err)
	}
	for name, o := range map[Name]sample{"count": {Count: -1}, "rate": {Rate: math.NaN()}, "mode": {Mode: "c"}} {
		if err := CheckRanges(declareSample, o); !slices.Equal(AtFault(err), []Name{name}) {
			t.Errorf("%+v gave %v", o, err)
		}
	}
}
