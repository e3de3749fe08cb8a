package prediction

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These names are in the ids of stored requests, and in the names of a study's files.
func TestVariationsKeepTheirNamesAndOrder(t *testing.T) {
	const stored = `{"setting":"joint","no_video":true,"no_transcript":true,"redact":"0a1b2c","shuffle":0,"circular":true,` +
		`"frames":16,"fps":0.5,"max_frames":32,"max_side":448,"timestamps":true,"shuffle_frames":true,"detail":"low",` +
		`"with_audio":true,"with_video":true,"system":"213c22ed","model":"m","need_transcript":true}`
	want := strings.Fields("no-video no-transcript redact-0a1b2c shuffle-0 circular frames-16 fps-0.5 max-frames-32 " +
		"max-side-448 timestamps shuffle-frames detail-low with-audio with-video system-213c22ed")
	var run Run
	if err := json.Unmarshal([]byte(stored), &run); err != nil || !slices.Equal(run.Variations(), want) {
		t.Fatalf("got %q, %v", run.Variations(), err)
	}
	var parsed Conditions
	parsed.Setting = "joint"
	if !parsed.SetVariations(want) || !reflect.DeepEqual(parsed, run.Conditions) {
		t.Errorf("the names gave %+v, want %+v", parsed, run.Conditions)
	}
	for _, name := range want {
		if !new(Conditions).SetVariations([]string{name}) {
			t.Errorf("%s alone is not read", name)
		}
	}
	for _, names := range []string{"frames-x", "frames-08", "colour", "circular no-video", "model-m", "frames"} {
		if new(Conditions).SetVariations(strings.Fields(names)) {
			t.Errorf("%s was taken for variations", names)
		}
	}
}
