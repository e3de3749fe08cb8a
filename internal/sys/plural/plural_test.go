package plural

import "testing"

func TestListCountsWhatItLeavesOut(t *testing.T) {
	names := []string{"a", "b", "c"}
	for limit, want := range map[int]string{1: "a and 2 more", 2: "a, b and 1 more", 3: "a, b, c", 9: "a, b, c"} {
		if got := List(names, limit); got != want {
			t.Errorf("at most %d: %q, want %q", limit, got, want)
		}
	}
}
