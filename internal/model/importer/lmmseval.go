package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// A sample is what a line of lmms-eval's log tells of its question.
type sample struct {
	docID         string // a row number, which does not identify an item
	input, target string
	wholeTarget   string   // with a list's members as a span's two times
	ids, videos   []string // what its doc and its metrics call the question and the video
}

// lmmsFailed starts what lmms-eval logs in place of a reply when a request has failed.
const lmmsFailed = "[LMMS_EVAL_REQUEST_FAILED"

// The keys under which lmms-eval's tasks name a question and its video.
var (
	idKeys    = []string{"id", "question_id", "q_uid"}
	videoKeys = []string{"video", "videoID", "video_name", "video_path", "video_idx", "video_id"}
)

func (l line) sampleEntry() (*entry, error) {
	value, err := l.Value()
	if err != nil {
		return nil, err
	}
	fields, _ := value.(map[string]any) // it has keys
	s := &sample{docID: first(fields["doc_id"]), target: first(fields["target"])}
	s.wholeTarget = strings.Join(scalars(fields["target"]), " - ")
	s.input = cmp.Or(first(fields["input"]), first(fields["arguments"]))
	e := &entry{pos: l.Pos, sample: s}

	// resps is there where a filter changed the reply. It has what the model wrote.
	replies := scalars(fields["resps"])
	if len(replies) != 1 {
		replies = scalars(fields["filtered_resps"])
	}
	switch {
	case len(replies) > 1:
		return nil, fmt.Errorf("%s: the sample has %d responses, as a task that ranks likelihoods or takes several "+
			"rounds has; import a task that generates one reply", l.Pos, len(replies))
	case len(replies) == 0:
		e.fail(runner.Other, "the sample has no response")
	case strings.HasPrefix(replies[0], lmmsFailed):
		e.fail(runner.Other, replies[0])
	default:
		e.reply = chat.Reply{Text: replies[0], Usage: l.sampleUsage()}
	}

	for name, field := range fields {
		if object, ok := field.(map[string]any); ok {
			s.addNames(name, object)
		}
	}
	if i := slices.IndexFunc(s.ids, func(id string) bool { return strings.HasPrefix(id, requestPrefix) }); i >= 0 {
		e.id, e.sample = s.ids[i], nil // the task is a pack's
	}
	return e, nil
}

// addNames gathers the names in a sample's doc, or in what a metric kept of it.
func (s *sample) addNames(name string, object map[string]any) {
	for key, value := range object {
		switch text := first(value); {
		case strings.Count(key, ">>>") >= 2: // {video>>>sentence>>>span: answer}, in temporal grounding
			video, _, _ := strings.Cut(key, ">>>")
			s.videos = append(s.videos, stem(video))
		case name == "submission" && len(object) == 1: // {id: answer}
			s.ids = append(s.ids, key)
		case text == "":
		case slices.Contains(idKeys, key):
			s.ids = append(s.ids, text)
		case slices.Contains(videoKeys, key):
			s.videos = append(s.videos, stem(text))
		}
	}
}

func (l line) sampleUsage() (usage chat.Usage) {
	var counts []struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
	if value := l.value("token_counts"); value != nil && value.Decode(&counts) == nil && len(counts) == 1 {
		usage = chat.Usage{Prompt: counts[0].Input, Completion: counts[0].Output}
	}
	return usage
}

// scalars gives the texts and numbers in lists, which versions of lmms-eval nest to different depths.
func scalars(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case json.Number:
		return []string{value.String()}
	case []any:
		for _, element := range value {
			texts = append(texts, scalars(element)...)
		}
	}
	return texts
}

func first(value any) string {
	if texts := scalars(value); texts != nil {
		return texts[0]
	}
	return ""
}

// stem is a video's name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
