package judge

import (
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// Path names the file of verdicts that goes with a predictions file. It does not end in .jsonl, so that
// a pattern for predictions does not take it in.
func Path(predictions string) string { return predictions + ".verdicts" }

// A Verdict is a line of the file.
type Verdict struct {
	ItemID  string `json:"item_id"`
	Model   string `json:"judge_model"`
	Digest  string `json:"digest"`
	Correct *bool  `json:"correct"` // nil where the reply could not be read
	// ByRubric says that the judge was sent a benchmark's own prompt.
	ByRubric bool `json:"by_rubric,omitempty"`
	Score    *int `json:"score,omitempty"` // on the scale of the item's rubric
	// Picks says that the judge was asked which answer a reply gives, and not whether it is right. Answer
	// is the one that it named.
	Picks  bool       `json:"picks,omitempty"`
	Answer []string   `json:"answer,omitempty"`
	Raw    string     `json:"raw"`
	CutOff bool       `json:"cut_off,omitempty"`
	Usage  chat.Usage `json:"usage,omitzero"`
}

func (v Verdict) isRead() bool { return v.Correct != nil || v.Score != nil || v.Answer != nil }

// Verdicts has each judge's verdicts, by its name and then by Digest.
type Verdicts map[string]map[string]Verdict

// Read reads the verdicts that are kept beside a predictions file, if there are any. latest is the
// judge that was asked last.
func Read(predictions string) (verdicts Verdicts, latest string, err error) {
	lines, err := runner.Read[Verdict](Path(predictions))
	if err != nil {
		return nil, "", err
	}
	verdicts = Verdicts{}
	for _, line := range lines {
		if line.Model == "" {
			continue
		}
		if latest = line.Model; verdicts[line.Model] == nil {
			verdicts[line.Model] = map[string]Verdict{}
		}
		if line.Correct == nil && !line.Picks && !line.ByRubric {
			line.Correct = readPlain(line.Raw, line.CutOff)
		}
		if line.isRead() || !verdicts[line.Model][line.Digest].isRead() {
			verdicts[line.Model][line.Digest] = line
		}
	}
	return verdicts, latest, nil
}
