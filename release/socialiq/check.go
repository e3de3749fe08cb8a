package socialiq

import (
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Check reports the flaws of the published data as warnings, one for each row or video, and a
// row that contradicts itself as an error.
func (b *benchmark) Check() (findings []release.Finding) {
	if b.trims == nil {
		findings = append(findings, release.Position{File: trims.Name}.Warnf("no-trim", "",
			"the release has no trims, so build needs %s, %s or the network to find where each excerpt starts",
			option.Trims, option.Excerpts))
	}
	videos := map[string]bool{}
	for _, s := range b.splits {
		first := map[string]*question{}
		// A split with no answer at all is one that its authors withhold.
		labelled := s.name != unlabelledSplit &&
			slices.ContainsFunc(s.questions, func(q question) bool { return q.Answer != nil })
		for i := range s.questions {
			q := &s.questions[i]
			findings = append(findings, q.checkAnswer(labelled)...)
			if earlier := first[q.QID]; earlier != nil {
				findings = append(findings, q.repeats(earlier))
			} else {
				first[q.QID] = q
			}
			if !videos[q.Video] {
				videos[q.Video] = true
				findings = append(findings, b.checkVideo(q)...)
			}
		}
	}
	return append(findings, b.checkOverlap()...)
}

func (q *question) checkAnswer(labelled bool) (findings []release.Finding) {
	if q.Answer == nil {
		if labelled {
			findings = append(findings,
				q.pos.Errorf("no-answer", "answer_idx", "missing, though other rows of the split have one"))
		}
		return findings
	}
	if gold := q.options()[*q.Answer]; q.AnswerText != nil && *q.AnswerText != gold {
		findings = append(findings, q.pos.Errorf("answer-mismatch", "ans_corr",
			"found %s, expected the text of a%d, %s", records.Quote(*q.AnswerText), *q.Answer, records.Quote(gold)))
	}
	if q.Origins != nil && q.Origins[*q.Answer] != "corr" {
		findings = append(findings, q.pos.Errorf("answer-mismatch", "idx_types",
			`found %q at answer_idx %d, expected "corr"`, q.Origins[*q.Answer], *q.Answer))
	}
	return findings
}

func (q *question) repeats(earlier *question) release.Finding {
	what := "a different question"
	if q.Text == earlier.Text && slices.Equal(q.options(), earlier.options()) {
		what = "the same question"
	}
	return q.pos.Warnf("repeated-qid", "qid", "%s also names %s, on line %d; this one is kept as %s",
		records.Quote(q.QID), what, earlier.pos.Line, records.Quote(q.id))
}

func (b *benchmark) checkVideo(q *question) (findings []release.Finding) {
	if _, found := b.trims[q.Video]; !found && b.trims != nil {
		findings = append(findings, q.pos.Warnf("no-trim", "vid_name",
			"%s has no start for %s, so it can be built only from the 60 s excerpt (%s) or with %s",
			trims.Name, records.Quote(q.Video), option.Excerpts, option.Offset))
	}
	// The challenge's own excerpts run over by a few frames.
	_, endText, _ := strings.Cut(q.Span, "-")
	if end, err := release.ParseTime(endText); err != nil || end > excerptLength+time.Second {
		findings = append(findings, q.pos.Warnf("past-the-cut", "ts",
			"found %s, which ends after the 60 s excerpt", records.Quote(q.Span)))
	}
	return findings
}

// checkOverlap finds the test questions that a model may have seen, with their answers, in training.
func (b *benchmark) checkOverlap() (findings []release.Finding) {
	test := b.split(unlabelledSplit)
	if test == nil {
		return nil
	}
	type key struct{ qid, text string }
	labelled := map[key]release.Position{}
	for _, s := range b.splits {
		for _, q := range slices.Backward(s.questions) {
			if s.name != unlabelledSplit {
				labelled[key{q.QID, q.Text}] = q.pos
			}
		}
	}
	for _, q := range test.questions {
		if pos, found := labelled[key{q.QID, q.Text}]; found {
			findings = append(findings, q.pos.Warnf("split-overlap", "qid",
				"this test question is also asked at %s; its answer there is not used, since the options may differ",
				pos))
		}
	}
	return findings
}

// FieldName gives validate the names in a row.
func (*benchmark) FieldName(neutral string, _ release.Position, _ []release.Group) string {
	return map[string]string{"video_id": "vid_name", "youtube_id": "vid_name",
		"item_id": "qid", "answer": "answer_idx"}[neutral]
}
