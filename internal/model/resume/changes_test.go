package resume

import "testing"

func TestChangedRequestsAreGivenACause(t *testing.T) {
	for want, changes := range map[string]Changes{
		"24 requests changed (because their video changed)": {Requests: 24, ByCause: map[Cause]int{videoChanged: 24}},
		"3 requests changed (1 because its transcript changed, 2 because their video changed)": {
			Requests: 3, ByCause: map[Cause]int{videoChanged: 2, transcriptChanged: 1},
		},
	} {
		if got := changes.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
