package reply

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/release"
)

func TestOneSpan(t *testing.T) {
	checkParts(t, formOf(release.Spans, 1).Read, map[string][]string{
		"5-9": {
			"5 - 9", "5-9s", "5, 9", "(5, 9)", "**5** to **9** seconds", "between 5 and 10 frames, so 5 to 9 s", "<5 seconds> to <9 seconds>",
			`{"end": 9, "start": 5}`, `{"start_time": "00:05", "end_time": "00:09"}`, "[[5, 9], [12, 15]]", "5-9 s and 12-15 s",
			"<think>1 to 2</think><answer>5 to 9</answer>", "He walks from 1 to 2 s. <answer>5 to 9</answer>", `\boxed{[5, 9]}`,
			"In this 30-second video with 2 people, person 1 opens the door from 5 to 9 seconds",
			"The video runs from 0 to 30 s. The event happens from 5 to 9 s", "The video is 0-30 s and he waves from 5 to 9 s.",
			"frames 3-5, which is 5.0 - 9.0 seconds", "2-3 people dance from 5 to 9", "He waves for 3-4 seconds, from 5 to 9 s.",
			"From 0 to 5 s he walks. From 5 to 9 s he waves.\nAnswer: 5 - 9", "- 0-5s: he walks\n- 5-9s: he waves\nSo it is 5 to 9 s.",
			"It happens from 1 to 2 s. Wait, it is 5 to 9 s.", "It is not from 1 to 2 s but from 5 to 9 s.",
			"It starts at 5 s when person 2 enters and ends at 9 s.", "from the 5-second mark to the 9-second mark",
			`{"why": "he walks from 1 to 2 s", "span": [5, 9]}`, `{"start_frame": 10, "end_frame": 18, "start": 5, "end": 9}`,
			"It occurs in a video that runs from 0 to 30 s, at 5 to 9 s.", "The video is 30 s long (0:00 - 0:30). He sits at 0:05 - 0:09.",
			"5000 ms to 9000 ms", "He walks at 1-2 s. He waves at 5-9 s.\n\n[5, 9]", "5 - 9\nBefore that, at 1-2 s, he walks.",
			"1. 5 - 9\n2. 12 - 15", "**Start time:** 0:05\n**End time:** 0:09", "- Start: 5 seconds\n- End: 9 seconds",
			"The event in the video is from 5 to 9 seconds.", "<start>5</start><end>9</end>", "In the clip (0-30s) he waves at 5-9s.",
		},
		"62.3-70": {"00:01:02.3 – 00:01:10", "1:02.3 to 1:10", "00:01:02,300 --> 00:01:10,000"},
		"65-80":   {"1 minute 5 seconds to 1 min 20 s", "1m5s-1m20s", "1 minute and 5 seconds to 80 seconds"},
		"60-120":  {"1 to 2 minutes"}, "9-5": {"9 - 5"}, "5-5": {"[5, 5]"}, "-0.5-3": {"[[-0.5, 3]]", `{"start": -0.5, "end": 3}`},
		"0.30000000000000004-1": {"[0.30000000000000004, 1.0]"}, "0.00001-1": {"[1e-05, 1]"},
		"": {
			"", "5", "at 5 s", "It starts at 5 s.", "frames 3-5", "from frame 3 to frame 5", "3 to 5 frames", "10% to 20%", "10-20%",
			"2-3 people", `{"start_frame": 3, "end_frame": 5}`, `{"frames": [[3, 5], [7, 9]]}`, "5-9 s or 12-15 s", "5 to 9 or 10 s",
			"4 or 5 to 9 s", "2024-01-05", "[1, 5, 9]", "[10, 20, 30, 40]", "1,200", "5 and 9", "0:75 to 0:80", "<think>5 to 9", "[]",
			"The video runs from 0 to 30 s.", "It does not happen between 0 and 30 seconds.", "I cannot tell. I saw 0 to 30 s.",
			"From 0 to 5 s he walks. From 5 to 9 s he waves.", "- 0-5s: he walks in\n- 5-9s: he waves", "It lasts 3-4 seconds.",
			"<answer>none</answer> He walks from 1 to 2 s.", "Answer: 1-2\nAnswer: 5-9", "3:00 to 4:00 pm", "-1 to 5",
			"He walks from 1 to 2 s. Answer: unknown",
		},
	})
}

func TestSeveralSpans(t *testing.T) {
	checkParts(t, formOf(release.Spans, 0).Read, map[string][]string{
		"86-144 0-32": {
			"[[86, 144], [0, 32]]", "```json\n{\"result\": [[86,144],[0,32]]}\n```", "86-144, 0-32", "86 - 144\n0 - 32", "86, 144\n0, 32",
			`[{"start": 86, "end": 144, "label": "a dog"}, {"start": 0, "end": 32}]`, "1. 86 - 144 s: a dog\n2. 0 - 32 s: 2 dogs",
			"The moments are:\n- from 86 to 144\n- from 0 to 32", "It occurs from 86 to 144 s, and again from 0 to 32 s.",
			"Start: 86\nEnd: 144\nStart: 0\nEnd: 32", `{"windows": [["86", "144"], ["0", "32"]]}`,
			"He eats at 5-9 s.\nFinal answer:\n1. 86-144\n2. 0-32", "Answer:\n- Start: 86, End: 144\n- Start: 0, End: 32",
			"Answer: 86-144 (a dog), 0-32 (a cat)",
			"The relevant moments are:\n1. A dog\n   Start: 86\n   End: 144\n2. A cat\n   Start: 0\n   End: 32",
		},
		"": {`{"why": "he walks from 1 to 2 s", "result": []}`, "It happens at 1-2 s with a dog and with a cat at 5-9 s."},
		"86-144@0.99 0-32@0.5": {
			"[[86, 144, 0.99], [0, 32, 0.5]]", `[{"start": 86, "end": 144, "score": 0.99}, {"confidence": 0.5, "span": [0, 32]}]`,
		},
	})
	checkParts(t, formOf(release.Spans, 2).Read, map[string][]string{"1-2 3-4": {"[[1,2],[3,4],[5,6]]"}})
}

func TestCutOffSpans(t *testing.T) {
	checkParts(t, formOf(release.Spans, 1).ReadCutOff, map[string][]string{
		"5-9": {"<answer>5 to 9</answer> as", "[5, 9]", "[[5, 9], [1", "5 - 9\nThe man", "The event happens from 5 to 9 s. The m"},
		"":    {"5 - 9", "5 - 9.", "[5, 9", "<answer>5 to 9", "Answer: 5 to 9", "From 5 to 9 s he walks. Then"},
	})
	checkParts(t, formOf(release.Spans, 0).ReadCutOff, map[string][]string{
		"1-2 5-9": {"[[1, 2], [5, 9]] since", `{"result": [[1, 2], [5, 9]], "why": "he`},
		"":        {"[[1, 2], [5, 9], [1", "[[1, 2], [5, 9]", "1-2\n5-9\n", "1-2\n5-9\n1", `[{"start": 1, "end": 2}, {"st`},
	})
}

func TestSpansReadBackExactly(t *testing.T) {
	// Each writes a time that is given in hundredths of a second.
	plain := func(n int) string { return fmt.Sprintf("%d.%02d", n/100, n%100) }
	times := []func(int) string{
		plain,
		func(n int) string { return plain(n) + "s" },
		func(n int) string { return plain(n) + " seconds" },
		func(n int) string { return fmt.Sprintf("%d:%02d.%02d", n/6000, n/100%60, n%100) },
		func(n int) string { return fmt.Sprintf("%02d:%02d:%02d.%02d", n/360000, n/6000%60, n/100%60, n%100) },
		func(n int) string { return fmt.Sprintf("%d min %s s", n/6000, plain(n%6000)) },
	}
	pairs := []string{
		"%s - %s", "%s-%s", "%s – %s", "from %s to %s", "between %s and %s", "starts at %s and ends at %s", "Start: %s, End: %s",
		"<%s> - <%s>", "[%s, %s]", "(%s, %s)", `{"start": "%s", "end": "%s"}`,
	}
	separators := []string{", ", "; ", "\n", "\n- ", " and "}
	replies := []string{
		"%s", "%s.", "Answer: %s", "<think>1 to 2 s?</think><answer>%s</answer>", "```\n%s\n```",
		"There are 2-3 people in this 90-second video. The event happens: %s",
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 1000 {
		write, pair := times[random.IntN(len(times))], pick(pairs)
		var written, want []string
		for range 1 + random.IntN(3) {
			start, end := random.IntN(500000), random.IntN(500000)
			written = append(written, fmt.Sprintf(pair, write(start), write(end)))
			want = append(want, release.Span{Start: float64(start) / 100, End: float64(end) / 100}.String())
		}
		text := fmt.Sprintf(pick(replies), strings.Join(written, pick(separators)))
		checkParts(t, formOf(release.Spans, 0).Read, map[string][]string{strings.Join(want, " "): {text}})
		checkParts(t, formOf(release.Spans, 1).Read, map[string][]string{want[0]: {text}})
	}
}

func TestSpansBesideCommasAndRejections(t *testing.T) {
	form := Form{Answer: release.Answer{Kind: release.Spans}, Items: 1}
	for text, want := range map[string]string{
		"24,3 - 30,4":             "[]",
		"from 24 to 30,4 seconds": "[]",
		"The event starts between 10 and 12 seconds and ends at 18 seconds.": "[]",
		"Start: 11-12s, End: 18s":                                                      "[]",
		"12-15 s and continues until 18 s":                                             "[]",
		"1分5秒到1分20秒":                                                                   "[]",
		`1'05" - 1'20"`:                                                                "[]",
		"1 min 5 - 1 min 20":                                                           "[]",
		"from 50 seconds to 1 minute 10":                                               "[]",
		"No such event between 0 and 30 s.":                                            "[]",
		"From 0 to 30 seconds, nobody opens a door.":                                   "[]",
		`{"found":false,"start":0,"end":30}`:                                           "[]",
		`{"found":true,"start":0,"end":30,"unit":"seconds"}`:                           "[[0-30]]",
		"I can't view videos, but an answer would look like 10.5 - 15.2.":              "[]",
		"start - end, e.g. 1.0 - 2.0\n12 - 18":                                         "[[12-18]]",
		"3 - 5 (frame indices)":                                                        "[]",
		"0.25 - 0.60 (normalized)":                                                     "[]",
		`{"start":1,"end":2,"unit":"minutes"}`:                                         "[]",
		"The door opening happens after the 5-9 s segment.":                            "[]",
		"It happens from 5 to 9 seconds and lasts 4 seconds.":                          "[[5-9]]",
		"The person starts sitting down at 12.5s and finishes at 18.0s.":               "[[12.5-18]]",
		"She begins to open the door at about 3 seconds and continues until 8 s.":      "[[3-8]]",
		"The video starts showing a room at 0 s and ends at 30 s.":                     "[]",
		"The person starts eating at 12.5 seconds.":                                    "[]",
		"1-2,5-9,12-15":                                                                "[[1-2 5-9 12-15]]",
		"[[1,2,0.9],[5,9,0.1]]":                                                        "[[1-2@0.9 5-9@0.1]]",
		"<24.3><30.4>":                                                                 "[[24.3-30.4]]",
		"24.3 30.4":                                                                    "[[24.3-30.4]]",
		"24.3 30.4 35":                                                                 "[]",
		"From the beginning to 12 seconds":                                             "[[0-12]]",
		"From 0 to 30 s she cooks, which is not relevant. From 86 to 144 s she talks.": "[[86-144]]",
		"From 5 to 9 s she talks, but the rest is irrelevant.":                         "[[5-9]]",
	} {
		if got := fmt.Sprint(form.Read(text)); got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}
