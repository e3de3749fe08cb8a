package pivots

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

// The records as JSON has them. A score is a float because 1.0 is an integer to a schema.
type (
	headingJSON struct {
		ID         string    `json:"item_id"`
		Video      videoJSON `json:"video"`
		Subject    string    `json:"subject"`
		Target     string    `json:"target"`
		Provenance string    `json:"_provenance,omitempty"`
	}
	videoJSON struct {
		ID             string           `json:"video_id"`
		Source         string           `json:"source,omitempty"`
		YouTubeID      nullable         `json:"youtube_id"`
		URL            string           `json:"url,omitempty"`
		LocalFile      string           `json:"file,omitempty"`
		Start          *release.Seconds `json:"start_sec"`
		End            *release.Seconds `json:"end_sec"`
		File           string           `json:"clip_file,omitempty"`
		TranscriptFile string           `json:"transcript_file,omitempty"`
	}
	pairJSON struct {
		headingJSON
		Scores map[string]*Rating `json:"scores"`
	}
	questionJSON struct {
		headingJSON
		Dimension string   `json:"dimension"`
		Score     *float64 `json:"score"`
	}
	keyFrameJSON struct {
		questionJSON
		Options []*release.Seconds `json:"options_sec"`
		Answer  string             `json:"answer"`
	}
	causalJSON struct {
		questionJSON
		At        *release.Seconds `json:"frame_sec"`
		Options   []string         `json:"options"`
		Answer    []string         `json:"answer"`
		Rationale string           `json:"rationale,omitempty"`
	}
)

// A nullable tells a null, which withholds, from a key that is absent, which says nothing.
type nullable struct {
	text string
	null bool
}

func (n *nullable) UnmarshalJSON(data []byte) error {
	if data[0] != '"' && data[0] != 'n' {
		n.text = string(data) // it is then reported as a malformed id
		return nil
	}
	err := json.Unmarshal(data, &n.text)
	n.null = n.text == ""
	return err
}

func (n nullable) MarshalJSON() ([]byte, error) {
	if n.text == "" {
		return []byte("null"), nil
	}
	return json.Marshal(n.text)
}

func (h headingJSON) head() headingJSON { return h }

// readTask parses a task's file and hands add each record that has a heading and an id of its own.
// add reports whether it could use the record.
func readTask[T interface{ head() headingJSON }](r *reader, task int, add func(heading, *T) bool) {
	file := r.dataFile(taskFiles[task])
	if !r.have(file) {
		return
	}
	type line struct {
		pos    release.Position
		record *T
		err    error
	}
	parse := func(text records.Record) line {
		record := new(T)
		return line{text.Pos, record, text.Decode(record)}
	}
	firstLine := map[string]int{}
	items := 1 // of a record
	if task == scoring {
		items = len(r.rubric.Dimensions)
	}
	for l, err := range records.MapLines(file, parse) {
		if !r.ok(err) || !r.ok(l.err) {
			r.unread[task]++
			r.addUnread(task, r.findings[len(r.findings)-1].Position, items)
			continue
		}
		h, ok := r.heading(l.pos, (*l.record).head())
		if first := firstLine[h.id]; ok && first > 0 {
			r.findings = append(r.findings, l.pos.Errorf("repeated-id", "item_id",
				"%s is also the id of the record on line %d; each record needs a unique id",
				records.Quote(h.id), first))
			r.addUnread(task, l.pos, items)
		} else if ok && add(h, l.record) {
			firstLine[h.id], r.inRecords[h.clip] = l.pos.Line, true
		} else {
			r.unread[task]++
			r.addUnread(task, l.pos, items)
		}
	}
}

// addUnread counts the items that a record would have given.
func (r *reader) addUnread(task int, pos release.Position, items int) {
	for range items {
		r.unreadItems = append(r.unreadItems, release.UnreadItem{Task: strconv.Itoa(task + 1), Pos: pos})
	}
}

func (r *reader) heading(pos release.Position, j headingJSON) (h heading, ok bool) {
	ok = true
	for _, field := range [][2]string{
		{"item_id", j.ID}, {"video.video_id", j.Video.ID}, {"subject", j.Subject}, {"target", j.Target},
	} {
		if field[1] == "" {
			ok = r.bad(pos, field[0], "found nothing, expected a name")
		}
	}
	if !ok {
		return h, false
	}
	v := j.Video
	clip := r.clips.Add(clipset.Description{
		Pos: pos, Prefix: "video.", ID: v.ID, Source: v.Source, YouTubeID: v.YouTubeID.text,
		URL: v.URL, LocalFile: v.LocalFile,
		Start: (*time.Duration)(v.Start), End: (*time.Duration)(v.End), File: v.File, TranscriptFile: v.TranscriptFile,
	})
	if _, known := r.noID[clip]; v.YouTubeID.null && !known {
		r.noID[clip] = pos
	}
	return heading{j.ID, clip, intern(j.Subject), intern(j.Target), intern(j.Provenance), pos}, true
}

// intern keeps one copy of a text that many records repeat.
func intern(text string) string { return unique.Make(text).Value() }

func (r *reader) bad(pos release.Position, field, format string, args ...any) bool {
	r.findings = append(r.findings, pos.Errorf(records.RuleBadValue, field, format, args...))
	return false
}

func (r *reader) validScore(score float64) bool {
	return score == math.Trunc(score) && score >= float64(r.rubric.Scale.Min) && score <= float64(r.rubric.Scale.Max)
}

func (r *reader) badScore(pos release.Position, field string, score float64) {
	r.bad(pos, field, "found %v, expected a whole number from %d to %d", score, r.rubric.Scale.Min, r.rubric.Scale.Max)
}

func (r *reader) addPair(h heading, j *pairJSON) bool {
	p := r.newPair(h)
	p.withheld, p.url, p.localFile = j.Video.YouTubeID.null, j.Video.URL, j.Video.LocalFile
	for d := range p.ratings {
		given := j.Scores[r.rubric.key(d)]
		if given == nil {
			r.bad(h.pos, "scores."+r.rubric.key(d), "found nothing, expected the dimension's score, which may be null")
			r.addUnread(scoring, h.pos, 1)
			continue
		}
		rating := &p.ratings[d]
		rating.present = true
		if r.unworded {
			given.Rationale = ""
		}
		if given.Rationale != "" || len(given.Cues) > 0 {
			rating.support = &support{given.Rationale, given.Cues}
		}
		if given.Score != nil && r.validScore(*given.Score) {
			rating.scored, rating.score = true, int8(*given.Score)
		} else if given.Score != nil {
			rating.bad = true
			r.badScore(h.pos, "scores."+r.rubric.key(d)+".score", *given.Score)
		}
		if given.At != nil {
			rating.timed, rating.at = true, given.At.Duration()
			h.clip.Evidence = append(h.clip.Evidence, rating.at)
		}
	}
	r.pairs = append(r.pairs, p)
	if key := p.key(); r.byPair[key] == nil {
		r.byPair[key] = p
	}
	return true
}

func (r *reader) question(h heading, j questionJSON) (question, bool) {
	q := question{heading: h, dimension: r.rubric.index(j.Dimension)}
	if j.Score != nil && r.validScore(*j.Score) {
		q.score = new(int8(*j.Score))
	} else if j.Score != nil {
		r.badScore(h.pos, "score", *j.Score)
	}
	if q.dimension < 0 {
		return q, r.bad(h.pos, "dimension", "found %s, expected one of %s",
			records.Quote(j.Dimension), strings.Join(r.rubric.Keys(), ", "))
	}
	return q, true
}

// checkOptionCount refuses more options than there are letters to name them.
func (r *reader) checkOptionCount(pos release.Position, field string, n int) bool {
	const letters = 26
	return n <= letters || r.bad(pos, field, "found %d elements, expected at most %d", n, letters)
}

func (r *reader) addKeyFrame(h heading, j *keyFrameJSON) bool {
	if !r.checkOptionCount(h.pos, "options_sec", len(j.Options)) {
		return false
	}
	q, ok := r.question(h, j.questionJSON)
	item := &choice{question: q}
	if j.Answer != "" {
		item.answer = []string{j.Answer}
	}
	for _, at := range j.Options {
		if at == nil {
			return r.bad(h.pos, "options_sec", "found null, expected times in seconds")
		}
		item.times = append(item.times, at.Duration())
	}
	if len(item.times) == 0 {
		return r.bad(h.pos, "options_sec", "found nothing, expected times in seconds")
	}
	if !ok {
		return false
	}
	for i, at := range item.times {
		if i == optionIndex(j.Answer) {
			item.evidence, h.clip.Evidence = []time.Duration{at}, append(h.clip.Evidence, at)
		} else {
			h.clip.Distractors = append(h.clip.Distractors, at)
		}
	}
	r.keyFrames = append(r.keyFrames, item)
	return true
}

func (r *reader) addCausal(h heading, j *causalJSON) bool {
	if !r.checkOptionCount(h.pos, "options", len(j.Options)) || !r.checkOptionCount(h.pos, "answer", len(j.Answer)) {
		return false
	}
	q, ok := r.question(h, j.questionJSON)
	if j.At == nil {
		ok = r.bad(h.pos, "frame_sec", "found nothing, expected a time in seconds")
	}
	if len(j.Options) == 0 {
		ok = r.bad(h.pos, "options", "found nothing, expected cue letters")
	}
	if unknown := r.unknownCues(h.pos, "options", j.Options); len(unknown) > 0 {
		r.findings, ok = append(r.findings, unknown...), false // such an option has no words to show
	}
	if ok {
		item := &choice{question: q, cues: j.Options, answer: j.Answer, rationale: j.Rationale}
		item.evidence, h.clip.Evidence = []time.Duration{j.At.Duration()}, append(h.clip.Evidence, j.At.Duration())
		r.causals = append(r.causals, item)
	}
	return ok
}

// optionIndex is the index of the option that a letter names, or -1 for any other text.
func optionIndex(letter string) int {
	if len(letter) != 1 || letter < "A" || letter > "Z" {
		return -1
	}
	return int(letter[0] - 'A')
}
