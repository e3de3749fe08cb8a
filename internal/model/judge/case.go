package judge

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

var (
	//go:embed prompt.txt
	gradingInstructions string
	//go:embed reading.txt
	readingInstructions string
)

// A Case is one request to a judge.
type Case struct {
	itemID, prompt, digest string
	read                   func(*Verdict) // fills in what its Raw says
}

// Grades reports whether a record's answer is a judge's to grade.
func Grades(rec *prediction.Record) bool { return rec.Rubric != nil || rec.Form().InWords() }

// Grading asks whether a record's answer is right, by the item's rubric if it has one.
func Grading(rec *prediction.Record) Case {
	return Case{rec.ItemID, gradingPrompt(rec), Digest(rec), func(v *Verdict) {
		switch rubric := rec.Rubric; {
		case rubric == nil:
			v.Correct = readVerdict(v.Raw, v.CutOff)
		case rubric.Right == "":
			v.ByRubric = true
			v.Correct, v.Score = readRubric(v.Raw, v.CutOff, rubric.Scale)
		default:
			// A judge that finds no one option in the answer has not found the right one.
			if v.Picks, v.Answer = true, pick(anyLetter, v); v.Answer != nil || findsNoOption(v) {
				v.Correct = new(len(v.Answer) == 1 && v.Answer[0] == rubric.Right)
			}
		}
	}}
}

var anyLetter = metric.Form{Answer: verdictForm.Answer, Options: 26}

func gradingPrompt(rec *prediction.Record) string {
	answer := strings.Join(rec.Pred, " ")
	if rec.Rubric != nil {
		return strings.Join(rec.Rubric.Prompt, asJSON(answer)) // in quotes, it cannot pass for part of the prompt
	}
	return gradingInstructions + asJSON(struct {
		Question string   `json:"question"`
		Accepted []string `json:"accepted_answers"`
		Answer   string   `json:"answer_to_grade"`
	}{rec.Question, rec.Gold, answer})
}

func asJSON(texts any) string {
	encoded, _ := json.Marshal(texts) // strings always can be
	return string(encoded)
}

// Digest is a hash of all that a judge is shown of a record, and of how its reply counts. A verdict therefore
// stops counting when the answer, the gold or the instructions change.
func Digest(rec *prediction.Record) string {
	text := gradingPrompt(rec)
	if rec.Rubric != nil {
		text += fmt.Sprintln(rec.Rubric.Scale, rec.Rubric.Right)
	}
	return digestOf(text)
}

func digestOf(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Reads reports whether a record's reply is unparsed, and may still hold an answer that a judge can read.
func Reads(rec *prediction.Record) bool {
	return len(rec.Pred) == 0 && strings.TrimSpace(rec.Raw) != "" && !rec.CutOff && rec.Slots == 1 && !Grades(rec)
}

// Reading asks which answer a record's reply gives. The judge is not shown the gold.
func Reading(rec *prediction.Record, item release.Item) Case {
	options := map[string]string{}
	for i, text := range gold.OptionsShown(rec, item) {
		if options[release.Letter(i)] = text; i < len(item.Labels) && len(item.Labels[i]) > 1 {
			options[release.Letter(i)] = item.Labels[i] + ": " + text
		}
	}
	prompt := readingInstructions + asJSON(struct {
		Question string            `json:"question"`
		Options  map[string]string `json:"options,omitempty"`
		Form     string            `json:"how_to_answer"`
		Reply    string            `json:"reply"`
	}{item.Question, options, rec.Form().Instruction(), rec.Raw})
	return Case{rec.ItemID, prompt, ReadingDigest(rec), func(v *Verdict) {
		v.Picks, v.Answer = true, pick(rec.Form(), v)
	}}
}

// ReadingDigest is Digest for a reading. It needs no release, so that a reading counts wherever its line does.
func ReadingDigest(rec *prediction.Record) string {
	return digestOf(readingInstructions + asJSON([]any{rec.Sources.Question, rec.Shown, rec.Form(), rec.Raw}))
}

var (
	marked  = regexp.MustCompile(`###([^#\n]+)###`)
	unclear = regexp.MustCompile(`(?i)\bnot ###UNCLEAR###`)
	refusal = regexp.MustCompile(`(?i)\b(?:sorry|can ?not|can't|unable to|won't) (?:\w+ )?(?:help|assist|comply)\b|^\s*$`)
)

// lastMark is what a judge last wrote between marks, or empty.
func lastMark(reply string) string {
	all := marked.FindAllStringSubmatch(unclear.ReplaceAllString(reply, ""), -1)
	if all == nil {
		return ""
	}
	return strings.TrimSpace(all[len(all)-1][1])
}

// findsNoOption tells a judge that names no one option from one that has not done its work, or cannot be read.
func findsNoOption(v *Verdict) bool {
	mark := lastMark(v.Raw)
	return strings.EqualFold(mark, "UNCLEAR") || mark == "" && !v.CutOff && !refusal.MatchString(v.Raw)
}

// pick reads the answer that a judge named, or gives nil.
func pick(form metric.Form, v *Verdict) []string {
	if answers := form.Read(v.Raw, 1, v.CutOff); answers != nil && !strings.EqualFold(lastMark(v.Raw), "UNCLEAR") {
		return answers[0]
	}
	return nil
}
