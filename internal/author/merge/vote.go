package merge

import (
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// A Rule says how several scores become one. Other labels always go by majority.
type Rule string

// The rules.
const (
	Majority Rule = "majority" // the score of more than half of those who answered
	Median   Rule = "median"   // the middle score; two middle scores must be equal
)

// A Vote is one person's answer to one label.
type Vote struct {
	Rater  string       `json:"rater"` // a pseudonym
	Answer label.Answer `json:"answer"`
	Blind  bool         `json:"blind,omitempty"` // given with no draft in view
	// Unfinished marks an answer that was left incomplete, and so does not count.
	Unfinished bool `json:"unfinished,omitempty"`
}

// count decides a label, which that many voters could have answered. It reports false for a dispute.
func (r Rule) count(key label.Key, votes []Vote, voters int) (label.Answer, bool) {
	var kept []label.Answer
	for _, vote := range votes {
		if !vote.Answer.Rejected {
			kept = append(kept, vote.Answer)
		}
	}
	switch {
	case 2*(len(votes)-len(kept)) > voters:
		return label.Answer{Rejected: true}, true
	case 2*len(kept) <= voters:
		return label.Answer{}, false
	}
	return label.Vote(key, kept, voters, r == Median)
}

// Check refuses an unknown rule.
func (r Rule) Check() error {
	if r != Majority && r != Median {
		return option.Errorf("%s is %q, expected %s or %s", option.Name("rule"), string(r), Majority, Median)
	}
	return nil
}
