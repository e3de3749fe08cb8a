package merge

import "github.com/benchcut/benchcut/internal/author/label"

// A Rule says how several scores become one. Labels that are no scores always go by majority.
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
	// Unfinished marks an answer that was left half-written, and so backs nothing.
	Unfinished bool `json:"unfinished,omitempty"`
}

// count decides a label, which voters could have answered. It reports false where they do not.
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
