package r3

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// A mapping becomes a recipe for each table: one of these, with the table's columns for its fields.
// A finding names the column of the first field in the program that failed.
const (
	clipRecipe = `
clip:
  id: .video | stem
  url: .url | text
  file: .file | text
  source: .source | text
  start: |
    .start | text | select(. != "") | if seconds < 0 then error("found \(.), expected a time from 0") end
`

	videosRecipe = clipRecipe + `
  end: |
    (` + clipEnd + `) // error("found nothing, expected seconds")
  youtube: |
    (.video | stem) as $name
    | if $name | test("^[#=]") then
        error("found \($name | tojson); a spreadsheet probably took an id that starts with - for a formula")
      elif (has("youtube_id") | not) and ($name | test("^[\\w-]{11}$")) then $name
      else ` + youTubeID + ` end
`

	// Groups' names are qualified, because a release may number its chains within a video, and its
	// subchains within a chain.
	questionsRecipe = clipRecipe + `
  end: |
    ` + clipEnd + `
  youtube: |
    ` + youTubeID + `
item:
  id: .id
  question: .question
  options: .options | frompython
  answer: .answer
  notes: '{` + release.ProvenanceNote + `: (.provenance | text)}'
  groups: |
    .subchains as $subchains | .clip_id as $video | (.chain | text) as $id
    | (if $id == "" then $video else $video + "/" + $id end) as $chain
    | {type: (.type | question_type)},
      {chain: (select($id != "") | $chain)},
      {subchain: [
        $subchains | values
        | if type == "array" or (text | test("(?s)^[\\[(].*[\\])]$")) then frompython[]
          else text | splits("[,;|]") end
        | text | select(. != "") | $chain + "/" + .]}
`

	clipEnd = `(.end | text) as $stop | (.duration | text) as $length
    | (.start | text | if . == "" then 0 else seconds end) as $start
    | if $stop != "" then [$stop, 0] elif $length != "" then [$length, $start] else empty end
    | . as [$time, $from] | $from + ($time | seconds)
    | if . <= $start then error("found \($time), which leaves the clip empty") end`

	youTubeID = `[(.youtube_id | youtube_id, text), (.url, .video | youtube_id)] - [""] | .[0]`
)

func (m *mapping) recipe(text string, found map[string][]string, answers string) recipe.TableRecipe {
	return recipe.TableRecipe{
		Text: text, Columns: found, Answers: answers, AnswersAdvice: `{"answer": %q} in a mapping`,
		Helpers: map[string]func(string) string{
			"text": strings.TrimSpace, "stem": stem, "youtube_id": idInURL, "question_type": m.questionType,
		},
	}
}

var videoExtension = regexp.MustCompile(`(?i)\.(mp4|mkv|webm|avi|mov|m4v|flv)$`)

// stem is a video's name, without folder and extension. Of a YouTube URL, it is the id.
func stem(name string) string {
	if id := idInURL(name); id != "" || name == "" {
		return id
	}
	return videoExtension.ReplaceAllString(path.Base(strings.ReplaceAll(name, `\`, "/")), "")
}

func idInURL(url string) string {
	if !strings.Contains(strings.ToLower(url), "youtu") { // parsing every name would be slow
		return ""
	}
	id, _ := youtubeid.FromURL(url)
	return id
}

// The types of question.
const (
	typeEvent = "EU"
	typeMind  = "MSE"
	typeWhy   = "CW"
	typeHow   = "CH/W"
)

var typeSpellings = map[string]string{
	"eu": typeEvent, "eventunderstanding": typeEvent,
	"mse": typeMind, "mentalstateestimation": typeMind,
	"cw": typeWhy, "causalwhy": typeWhy,
	"chw": typeHow, "causalhowwhat": typeHow,
}

func (m *mapping) questionType(text string) string {
	return cmp.Or(m.Types[text], typeSpellings[nonLetters.ReplaceAllString(strings.ToLower(text), "")], text)
}
