package report

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/model/score"
)

// pageReplyBytes is how much of all replies a page holds, before they are packed. Beyond it, the
// longest are shortened in the middle.
const pageReplyBytes = 200 << 20

// pack gives a value as page.js unpacks it: JSON, gzipped, as a JSON string of base64.
func pack(value any) string {
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	_ = json.NewEncoder(zipped).Encode(value)                 // our own types, into memory
	_ = zipped.Close()
	return `"` + base64.StdEncoding.EncodeToString(packed.Bytes()) + `"`
}

// The types of page.js, which describes them.
type (
	pageAnswers struct {
		Columns []string     `json:"columns"`
		Metrics []pageMetric `json:"metrics"`
		Items   []pageItem   `json:"items"`
	}
	pageMetric struct {
		Key      string `json:"key"`
		Scale    [2]int `json:"scale,omitzero"`
		IsCorpus bool   `json:"corpus,omitempty"`
	}
	pageItem struct {
		ID       string        `json:"id"`
		In       []int         `json:"in"`
		Credits  []*float64    `json:"earned"`
		Attempts []pageAttempt `json:"askings"`
	}
	pageAttempt struct {
		Gold       string     `json:"gold"`
		Pred       string     `json:"pred,omitempty"`
		Reply      string     `json:"said,omitempty"`
		Stale      bool       `json:"stale,omitempty"`
		Unread     bool       `json:"unread,omitempty"`
		ReadBy     string     `json:"read_by,omitempty"`
		References []string   `json:"references,omitempty"`
		Spans      *pageSpans `json:"spans,omitempty"`
	}
	pageSpans struct {
		Length float64      `json:"length"`
		Gold   [][2]float64 `json:"gold"`
		Pred   [][2]float64 `json:"pred"`
		IoU    float64      `json:"iou"`
	}
	pageShown struct {
		Lines    []string           `json:"lines"`
		Parts    []pagePart         `json:"parts"`
		Requests map[string][][]int `json:"requests"`
	}
	pagePart struct {
		Kind  chat.Kind `json:"kind"`
		Lines []int     `json:"lines,omitempty"`
		Link  string    `json:"link,omitempty"`
	}
)

func packAnswers(run *score.Run, selections []selection, shown *shown, replyBytes int) string {
	var answers pageAnswers
	columns := make(map[*metric.Item][]int, len(run.Items))
	for i, s := range selections {
		answers.Columns = append(answers.Columns, s.key)
		for _, it := range s.items {
			columns[it] = append(columns[it], i)
		}
	}
	for _, m := range run.Metrics {
		answers.Metrics = append(answers.Metrics, pageMetric{m.Key, m.Scale, metric.IsCorpus(m)})
	}
	longest := max(200, replyBytes/len(run.Items))
	for n, it := range run.Items {
		item := pageItem{ID: it.ID, In: columns[it], Credits: make([]*float64, len(run.Metrics))}
		for i, m := range run.Metrics {
			if credit, known := it.Credit(m); known {
				item.Credits[i] = &credit
			}
		}
		for _, asked := range run.Replies[n] {
			said := asked.Raw
			if asked.Reasoning != "" && asked.Reasoning != said {
				said = "[reasoning]\n" + asked.Reasoning + "\n\n[reply]\n" + said
			}
			attempt := attemptOf(run, asked)
			attempt.Reply, attempt.Unread = shorten(said, longest), !it.IsRead()
			if shown != nil {
				digest, made := shown.digests[asked.Key()]
				attempt.Stale = !made || digest != asked.Digest
			}
			item.Attempts = append(item.Attempts, attempt)
		}
		answers.Items = append(answers.Items, item)
	}
	return pack(answers)
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	const gap = "\n[… the predictions file has the whole reply …]\n"
	return strings.ToValidUTF8(text[:most/2]+gap+text[len(text)-most/2:], "")
}

// A shown holds what the models were shown under one condition: its requests, remade from the build.
type shown struct {
	packed  string
	digests map[prediction.Key]string
	prepare func(context.Context, *manifest.Entry) error // makes the files of a clip that the page links to
}

type shownKey struct {
	condition score.Condition
	ownSystem bool // the user's system message took the place of any that the recipe has
}

// shownOf makes each condition's requests once. It is nil without a build. Its error does not keep a report from
// being written.
func (l *loader) shownOf(ctx context.Context, run *score.Run) (*shown, error) {
	if run.Build == nil || run.FromOtherTool() {
		return nil, nil //nolint:nilnil // there is nothing to show
	}
	condition, options := score.ConditionOf(run.Build, run.Run)
	if run.System != "" {
		options.System = "(The run had a system message of its own, whose text is not stored.)"
	}
	key := shownKey{condition, run.System != ""}
	s, err := l.shown.Get(key, func() (*shown, error) { return l.makeShown(run.Build, options) })
	if err != nil {
		err = fmt.Errorf("the page cannot show the requests of task %s: %w", options.Task, err)
		return nil, err
	}
	if err := s.prepareAnswered(hub.CachedOnly(ctx), run); errors.Is(err, hub.ErrNotCached) {
		return s, fmt.Errorf("the page lacks frames of task %s, since their videos have left the cache, and none is "+
			"downloaded for a page; `benchcut verify` on the build fetches them again", options.Task)
	} else if err != nil {
		return s, fmt.Errorf("the page cannot show all the frames of task %s: %w", options.Task, err)
	}
	return s, nil
}

// prepareAnswered takes again any frames of a run's replies that the cache has lost. It returns the first error.
func (s *shown) prepareAnswered(ctx context.Context, run *score.Run) error {
	var clips errgroup.Group
	clips.SetLimit(runner.Lookahead)
	seen := map[string]bool{}
	for _, line := range slices.Concat(run.Replies...) {
		if entry := run.Build.Lock.Clip(line.Clip); entry != nil && !seen[line.Clip] && s.digests[line.Key()] != "" {
			seen[line.Clip] = true
			clips.Go(func() error { return s.prepare(ctx, entry) })
		}
	}
	return clips.Wait()
}

func (l *loader) makeShown(build *manifest.Build, options request.Options) (*shown, error) {
	plan, err := request.PlanOne(build, options)
	if err != nil {
		return nil, err
	}
	s := &shown{digests: map[prediction.Key]string{}, prepare: plan.Preparer()}
	parts := partTable{lines: map[string]int{}, parts: map[string]int{}}
	parts.Requests = map[string][][]int{}
	for i := range plan.Len() {
		r, err := plan.Outline(i)
		if err != nil {
			return nil, err
		}
		links, err := linksOf(r, filepath.Dir(l.opts.Out))
		if err != nil {
			return nil, err
		}
		var numbers []int
		if r.System != "" {
			numbers = append(numbers, parts.text(systemPart, r.System))
		}
		for i, part := range r.Parts {
			numbers = append(numbers, parts.number(part, links[i]))
		}
		for _, rec := range r.Records {
			s.digests[rec.Key()] = rec.Digest
			rotations := parts.Requests[rec.ItemID]
			for len(rotations) <= rec.Rotation {
				rotations = append(rotations, nil)
			}
			rotations[rec.Rotation], parts.Requests[rec.ItemID] = numbers, rotations
		}
	}
	s.packed = pack(parts.pageShown)
	return s, nil
}

// linksOf gives the link from a page in dir to each part's file.
func linksOf(r *request.Request, dir string) ([]string, error) {
	links, err := r.Paths()
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	for i, path := range links {
		if path == "" {
			continue
		}
		if path, err = filepath.Abs(path); err == nil {
			path, err = filepath.Rel(dir, path)
		}
		if err != nil {
			return nil, err
		}
		links[i] = (&url.URL{Path: "./" + filepath.ToSlash(path)}).EscapedPath()
	}
	return links, nil
}

// A partTable keeps each file and each line of text once, since requests are mostly alike.
type partTable struct {
	pageShown
	lines, parts map[string]int
}

// systemPart is the kind of a system message's text.
const systemPart chat.Kind = "system"

func (t *partTable) text(kind chat.Kind, text string) int {
	var lines []int
	for line := range strings.Lines(text) {
		if _, known := t.lines[line]; !known {
			t.lines[line], t.Lines = len(t.Lines), append(t.Lines, line)
		}
		lines = append(lines, t.lines[line])
	}
	t.Parts = append(t.Parts, pagePart{Kind: kind, Lines: lines})
	return len(t.Parts) - 1
}

func (t *partTable) number(part request.Part, link string) int {
	if part.Kind == chat.Text {
		return t.text(chat.Text, part.Text)
	}
	if _, known := t.parts[link]; !known {
		t.parts[link], t.Parts = len(t.Parts), append(t.Parts, pagePart{Kind: part.Kind, Link: link})
	}
	return t.parts[link]
}
