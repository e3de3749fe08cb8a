package releasetest

import (
	"fmt"
	"testing"
)

// SocialIQRow is a question whose options are "<question> option 0" and so on. An answer below 0
// leaves it unlabelled.
func SocialIQRow(video, suffix, question string, answer int) Object {
	row := Object{"qid": video + suffix, "q": question, "vid_name": video, "ts": "0.00-60.019000"}
	for i := range 4 {
		row[fmt.Sprint("a", i)] = fmt.Sprint(question, " option ", i)
	}
	if answer >= 0 {
		origins := []string{"matched", "matched", "matched", "matched"}
		origins[answer], origins[(answer+1)%4] = "corr", "rewrite"
		row["answer_idx"], row["ans_corr"], row["idx_types"] = answer, row[fmt.Sprint("a", answer)], origins
	}
	return row
}

// The videos of SocialIQ.
const (
	Picnic  = "-picnic_001" // youtubeclips; val and test; the excerpt starts at 1.5 s
	Traffic = "traffic_q02" // car; val; the excerpt starts at 0
	Wedding = "wedding-003" // movieclips; train; no trim
)

// SocialIQ writes a repository with a siq2 folder, which has each flaw of the real one.
func SocialIQ(t testing.TB) string {
	t.Helper()
	twins := SocialIQRow(Wedding, "_q1_0", "Who cries?", 2)
	twins["a3"] = twins["a2"]
	return Write(t, map[string]string{
		"siq2/qa/qa_train.json": Lines(t, twins),
		"siq2/qa/qa_val.json": Lines(t,
			SocialIQRow(Picnic, "_q1_0", "Who is bored?", 0),
			SocialIQRow(Picnic, "_q1_0", "Who is hungry?", 1),
			SocialIQRow(Picnic, "_q2_0", "Who is teasing?", 2),
			SocialIQRow(Traffic, "_q1_0", "Who is late?", 3),
			SocialIQRow(Traffic, "_q2_0", "Who is lost?", 0)),
		"siq2/qa/qa_test.json": Lines(t,
			SocialIQRow(Picnic, "_q1_0", "Who is bored?", -1),
			SocialIQRow(Picnic, "_q3_0", "Who is shy?", -1)),
		"siq2/trims.json": JSON(t, Object{Picnic: 1.5, Traffic: 0.0}),
		"siq2/original_split.json": JSON(t, Object{"subsets": map[string]map[string][]string{
			"youtubeclips": {"train": {"unasked-004"}, "val": {Picnic}, "test": {}},
			"movieclips":   {"train": {Wedding}, "val": {}, "test": {}},
			"car":          {"train": {}, "val": {Traffic}, "test": {}},
		}}),
	})
}
