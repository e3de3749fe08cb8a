package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// attemptOf gives a line's answer and gold as the page shows them.
func attemptOf(run *score.Run, line *prediction.Record) pageAttempt {
	a := pageAttempt{Gold: spell(line, line.Gold), Pred: spell(line, line.Pred), ReadBy: line.ReadBy}
	switch form := line.Form(); form.Kind {
	case release.Caption:
		a.Gold, a.References = plural.Count(len(line.Gold), "reference"), line.Gold
	case release.Spans, release.Grounded:
		a.Spans = &pageSpans{
			Length: clipLength(run, line.Clip), Gold: pairsOf(line.Gold), Pred: pairsOf(line.Pred),
			IoU: form.Credit(release.IoU, line.Pred, line.Gold),
		}
	}
	return a
}

// spell writes an answer with the options' own labels, and with the unit of its spans.
func spell(line *prediction.Record, answer []string) string {
	form, parts := line.Form(), make([]string, len(answer))
	for i, part := range answer {
		parts[i] = part
		if span, ok := release.ParseSpan(part); ok && !form.InWords() {
			parts[i] = fmt.Sprintf("%s–%s s", shortest(span.Start), shortest(span.End))
		} else if len(part) == 1 && form.HasOptions() && int(part[0]-'A') < len(line.Labels) {
			parts[i] = line.Labels[part[0]-'A']
		}
	}
	return strings.Join(parts, ", ")
}

func shortest(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// pairsOf is never nil, which the page would get as null.
func pairsOf(answer []string) [][2]float64 {
	return append([][2]float64{}, release.SpanPairs(metric.SpansOf(answer))...)
}

// clipLength is in seconds, and 0 where neither the build nor the release tells.
func clipLength(run *score.Run, id string) float64 {
	if run.Build != nil {
		if entry := run.Build.Lock.Clip(id); entry != nil && inputs.Length(entry) > 0 {
			return inputs.Length(entry).Seconds()
		}
	}
	if run.Key != nil {
		if clip := run.Key.Clip(id); clip.End > clip.Start && clip.End < release.NoEnd {
			return (clip.End - clip.Start).Seconds()
		}
	}
	return 0
}
