package prediction

import (
	"strings"
	"testing"
)

func TestUnshuffledSortsLettersAndKeepsSpansInOrder(t *testing.T) {
	for _, c := range []struct{ shown, answer, want string }{
		{"", "C B", "B C"}, {"CAB", "A B", "A C"}, {"", "B 5-6 1-2", "B 5-6 1-2"}, {"BA", "B 5-6 1-2", "A 5-6 1-2"},
	} {
		item := Item{Shown: c.shown}
		if got := strings.Join(item.Unshuffled(strings.Fields(c.answer)), " "); got != c.want {
			t.Errorf("%q shown as %q is %q, want %q", c.answer, c.shown, got, c.want)
		}
	}
}
