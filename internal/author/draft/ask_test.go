package draft

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestBadRepliesGoBackWithTheirFaultAndAreThenSetAside(t *testing.T) {
	const anything = `(?s)^.*$`
	for _, bad := range []struct{ pipeline, stage, pattern, with, fault string }{
		{"pivots", "cast", anything, "", "no whole JSON object"},
		{"pivots", "cast", anything, "I see two people.", "no whole JSON object"},
		{"pivots", "cast", anything, `<think>Perhaps {"people":["a man","a girl"]}`, "no whole JSON object"},
		{"pivots", "cast", anything, `{'people': ['a man']}`, "JSON has double quotes"},
		{"pivots", "cast", anything, `$0 or else {"people":["a cat","a dog"]}`, "not valid JSON"},
		{"pivots", "cast", `^{`, `{"people":[],`, "appears twice"},
		{"pivots", "cast", `]`, `,"a boy","a girl"]`, "people: "},
		{"pivots", "cast", `bearded man`, "Woman in Yellow!", "two people of the cast are called"},
		{"pivots", "scores", `"timestamp_sec":[\d.]+`, `"timestamp_sec":20`, "timestamp_sec"},
		{"pivots", "scores", `"timestamp_sec":[\d.]+`, `"timestamp_sec":19.9999`, "is outside the clip"},
		{"pivots", "scores", `"score":-?\d`, `"score":3`, "scores.I.score"},
		{"pivots", "scores", `"subject":".*?"`, `"subject":"the postman"`, `found "the postman"`},
		{"pivots", "scores", `"subject":(".*?"),"target":(".*?")`, `"subject":$2,"target":$1`, "the subject is to be"},
		{"pivots", "scores", `"cues":\[(".")`, `"cues":[$1,$1`, "is named twice"},
		{"pivots", "scores", `"P":`, `"Q":`, "scores.P: missing"},
		{"chains", "chains", `"causes":\["n1"\]`, `"causes":["n3"]`, "the graph has a cycle"},
		{"chains", "chains", `"result":"n3"`, `"result":"n7"`, "which the chain lacks"},
		{"chains", "chains", `"result":"n3"`, `"result":"n2"`, "cycle"},
		{"chains", "chains", `,{"causes":\["n1","n2"\],"result":"n3"}`, ``, "no subchains connect"},
		{"chains", "correct", `"c2"`, `"c3"`, "c2: missing"},
		{"chains", "questions", `Rain sets in`, `the right one.`, "the options must differ"},
		{"chains", "questions", `Rain sets in`, `B) Rain`, "starts with a letter"},
		{"chains", "questions", `,"She looks up"`, ``, "not_cause"},
		{"chains", "verify", `0\.9`, `90`, "confidence"},
		{"motivations", "behaviours", `"picture":1`, `"picture":3`, "list them in order"},
		{"motivations", "behaviours", `"picture":2`, `"picture":4`, "picture"},
		{"motivations", "motives", `true`, `false`, "at least one must"},
		{"motivations", "motives", `"For .*?"`, `"Because."`, "the options must differ"},
		{"motivations", "review", `accept`, `perhaps`, "verdict"},
	} {
		t.Run(bad.stage+" "+bad.fault, func(t *testing.T) {
			tr := newTrial(t, bad.pipeline, spoil(bad.stage, func(_ drafttest.Call, good string) string {
				return regexp.MustCompile(bad.pattern).ReplaceAllString(good, bad.with)
			}))
			if bad.pipeline == "motivations" {
				tr.build = pictureBook(t) // which needs no decoding
			}
			count := tr.run().Stage(bad.stage)
			if count.Kept != 0 || count.Dropped == 0 || count.Repairs*3 != count.Requests*2 {
				t.Errorf("got %+v", count)
			}
			calls := tr.endpoint.Take()
			if last := calls[len(calls)-1]; last.BadReply == "" || !strings.Contains(last.Fault, bad.fault) {
				t.Errorf("%q went back with %q", last.BadReply, last.Fault)
			}
			clip := tr.drafts().Clips[0]
			if !clip.Empty() || clip.Dropped[0].Stage != bad.stage {
				t.Errorf("the drafts have %+v", clip)
			}
			testenv.Contains(t, clip.Dropped[0].Reason, "none of 3 replies", bad.fault)
		})
	}
}

func TestCodeChecksWhatALooserSchemaLetsThrough(t *testing.T) {
	for pattern, fault := range map[string]string{
		`"score":-?\d,`:    "has no whole number",
		`"subject":".*?",`: "is not in the cast",
	} {
		tr := newTrial(t, "pivots", spoil("scores", func(_ drafttest.Call, good string) string {
			return regexp.MustCompile(pattern).ReplaceAllString(good, "")
		}))
		tr.reword("[rationale, timestamp_sec, cues, score]", "[rationale]")
		tr.reword("[subject, target, scores]", "[scores]")
		if first := tr.run().Stage("scores").FirstDropped; !strings.Contains(first, fault) {
			t.Errorf("got %q, want %s", first, fault)
		}
	}
}

func TestARepairedOrWrappedReplyIsUsed(t *testing.T) {
	tr := newTrial(t, "pivots", func(c drafttest.Call) drafttest.Response {
		r := drafttest.Good(c)
		if c.Fault == "" {
			r.CutOff = true // whole as it looks
			return r
		}
		r.Text = "<think>Not {\"people\":[]}.</think>Here it is:\n```json\n" + r.Text + "\n```"
		return r
	})
	tr.wantCount(tr.run(), "scores", 2, 0)
	calls := tr.wantCalls(map[string]int{"cast": 2, "scores": 4})
	testenv.Contains(t, calls[1].Fault, "cut off")
}

func TestAServerWithoutStructuredOutputIsAskedWithout(t *testing.T) {
	tr := newTrial(t, "pivots", func(c drafttest.Call) drafttest.Response {
		if c.Structured {
			return drafttest.Response{Status: http.StatusBadRequest,
				Text: "response_format json_schema is not supported"}
		}
		return drafttest.Good(c)
	})
	tr.wantCount(tr.run(), "scores", 2, 0)
	if calls := tr.endpoint.Take(); !calls[0].Structured {
		t.Error("structured output was not tried")
	}
}

func TestWhatWasSetAsideIsAskedAgainOnlyOnRequestOrWithOtherLimits(t *testing.T) {
	tr := newTrial(t, "pivots", spoil("scores", func(drafttest.Call, string) string { return "No." }))
	tr.run()
	tr.wantCalls(map[string]int{"cast": 1, "scores": 6})
	tr.wantCount(tr.run(), "scores", 0, 2)
	tr.wantCalls(nil)
	if err := tr.Params.Set("max_completion_tokens", "4000"); err != nil {
		t.Fatal(err)
	}
	tr.run()
	tr.wantCalls(map[string]int{"scores": 6})
	tr.serve(drafttest.Good)
	tr.RetrySetAside = true
	tr.wantCount(tr.run(), "scores", 2, 0)
	tr.wantCalls(map[string]int{"scores": 2})
}
