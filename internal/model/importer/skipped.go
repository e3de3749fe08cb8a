package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// Why a reply is left out. Each follows "left out 3 replies".
const (
	unknownID    = "whose id is not in the release"
	notInPack    = "whose id is not in the pack's gold.jsonl"
	otherTask    = "to another task"
	otherSplit   = "to another split"
	noGold       = "to items without a gold answer"
	changed      = "to questions that the release has changed or removed"
	unknownText  = "whose question and options, in that order, match no item"
	ambiguous    = "that cannot be matched to exactly one item"
	unknownOrder = "to reordered options that refer to others, whose order is recorded only in the pack's gold.jsonl"
	otherTarget  = "with no id, whose target is not the release's answer"
)

// skipped holds the replies that are left out, by reason.
type skipped map[string][]*entry

func (s skipped) add(reason string, e *entry) { s[reason] = append(s[reason], e) }

// messages ends that about unknown ids with advice.
func (s skipped) messages(advice string) []string {
	var messages []string
	for _, reason := range slices.Sorted(maps.Keys(s)) {
		entries := s[reason]
		var names []string
		for _, e := range entries {
			names = append(names, fmt.Sprintf("%s (%s)", e.name(), e.pos))
		}
		count := fmt.Sprint(len(entries), " replies")
		if len(entries) == 1 {
			count = "1 reply"
		}
		message := fmt.Sprintf("left out %s %s: %s", count, reason, plural.List(names, 5))
		if slices.ContainsFunc(entries, func(e *entry) bool { return records.IsSpreadsheetError(e.id) }) {
			message += "; " + records.SpreadsheetAdvice
		}
		if reason == unknownID {
			message += advice
		}
		messages = append(messages, message)
	}
	return messages
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }
