//go:build full

package transcribe

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/modeltest"
)

// The last speech takes more than the 30 s that Whisper hears at once.
var speeches = []string{
	"Please put the large pot on the stove and bring the water to a boil.",
	"My mother said that we should wait in the garden until the rain has stopped.",
	"The train left the station early in the morning. Most of the people on board were still asleep. " +
		"A young man by the window was reading a book about the history of the city. Across from him an old woman was " +
		"writing a long letter to her daughter. After an hour they came to a river, and the train slowed down on the bridge. " +
		"Everyone looked out at the boats on the water. The man closed his book and asked the woman where she was going. " +
		"She told him that she was on her way home after many years in another country. They talked about their families " +
		"for the rest of the journey. When the train finally arrived, he helped her carry her bags to the street.",
}

func TestFullWhisper(t *testing.T) {
	dir, rows := t.TempDir(), "silence,silence.mp4,0,8\n"
	video(t, dir, "silence.mp4", "anoisesrc=a=0.001:d=8:seed=1")
	for i, speech := range speeches {
		seconds := 2 + len(speech)/14 // more than the voice takes
		voice := fmt.Sprintf("flite=voice=slt:text='%s',apad=whole_dur=%d", strings.ReplaceAll(speech, ",", ""), seconds)
		video(t, dir, fmt.Sprint(i, ".mp4"), voice)
		rows += fmt.Sprintf("speech%d,%[1]d.mp4,0,%d\n", i, seconds)
	}
	out, server := buildClips(t, dir, rows), modeltest.Whisper(t)
	result, err := Run(t.Context(), out, options(server.URL, server.Model))
	if err != nil || result.Transcribed != 4 || result.Speechless != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	var wrong, all int
	for i, speech := range speeches {
		text, vtt := stored(t, out, fmt.Sprint("speech", i), server.Model)
		t.Log(vtt)
		wrong, all = wrong+editDistance(wordsOf(speech), wordsOf(text)), all+len(wordsOf(speech))
	}
	t.Logf("word error rate: %.1f%% (%d of %d words, in %.0f s of sound)", 100*float64(wrong)/float64(all), wrong, all, result.Length.Seconds())
	if wrong*10 > all {
		t.Error("the word error rate is above 10%")
	}
}

func wordsOf(text string) []string {
	return regexp.MustCompile(`[a-z0-9']+`).FindAllString(strings.ToLower(text), -1)
}

// editDistance counts the words to replace, add or remove to make one text of the other.
func editDistance(said, heard []string) int {
	row := make([]int, len(heard)+1)
	for j := range row {
		row[j] = j
	}
	for i, word := range said {
		diagonal := row[0]
		row[0] = i + 1
		for j, other := range heard {
			if word != other {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(heard)]
}
