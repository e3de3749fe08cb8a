package metric

import (
	"fmt"
	"time"
)

// ImpossibleSpans counts the gold spans that no answer within their clip could overlap.
type ImpossibleSpans struct{ impossible, all int }

// Add counts the spans of an item's gold, whose clip is that long.
func (c *ImpossibleSpans) Add(f Form, gold []string, clip time.Duration) {
	if !f.HasSpans() {
		return
	}
	for _, span := range SpansOf(gold) {
		if c.all++; span.End < span.Start || span.Start >= clip.Seconds() {
			c.impossible++
		}
	}
}

// Warning is empty unless most are impossible. Real benchmarks have a few.
func (c ImpossibleSpans) Warning() string {
	if 2*c.impossible <= c.all {
		return ""
	}
	return fmt.Sprintf("%d of its %d gold spans are reversed or start after their clip ends, so no answer can match them; "+
		"a span is [start, end], in seconds from the start of its clip", c.impossible, c.all)
}
