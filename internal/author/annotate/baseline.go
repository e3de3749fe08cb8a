package annotate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/web/player"
	"github.com/benchcut/benchcut/release"
)

// A Part is a piece of the message that a model would get: text, or a file of the build.
type Part struct {
	Kind string `json:"kind"` // system, text, image, sound or video
	Text string `json:"text,omitempty"`
	Path string `json:"path,omitempty"`
	// Option is the letter of an image that is one of the answers to choose from.
	Option string `json:"option,omitempty"`
	// At is a frame's time, where the message gives it.
	At *release.Seconds `json:"at,omitempty"`

	read reader // for a file that is taken from the clip, and is none of the lock's
}

var partKinds = map[chat.Kind]string{chat.Text: "text", chat.Image: "image", chat.Audio: "sound", chat.Video: "video"}

// A Form says how one item is answered. It does not reveal the gold answer.
type Form struct {
	release.Answer
	Options int    `json:"options"`
	Name    string `json:"name"` // tells it from the other items of its request
	// Labels name the options, where the release does not letter them.
	Labels []string `json:"labels,omitempty"`
}

// A participant takes a benchmark, and their answers are kept as a model's predictions.
type participant struct {
	plan   *request.Plan
	path   string
	lock   *filelock.Lock
	places map[string]int                  // by request
	given  map[string][]*prediction.Record // by request
	lines  map[string][]byte               // those records, as they are written
	stills map[string]bool                 // the items whose options are pictures
}

// Baseline opens a session in which a person answers one task's requests.
func Baseline(p Person, opts request.Options) (*Session, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	opts.Model = "human:" + p.Name
	plan, err := request.PlanOne(p.Build, opts)
	if err != nil {
		return nil, err
	}
	if plan.Len() == 0 {
		return nil, fmt.Errorf("there is nothing to answer: %s", plan.Summary())
	}
	if err := cmp.Or(plan.Check(), plan.CheckSources(context.Background())); err != nil {
		return nil, err
	}
	c := &participant{
		plan: plan, path: p.Out, stills: map[string]bool{},
		places: map[string]int{}, given: map[string][]*prediction.Record{}, lines: map[string][]byte{},
	}
	for item := range p.Build.Release.Items() {
		if len(item.Options) > 0 && item.Options[0].IsStill {
			c.stills[item.ID] = true
		}
	}
	ids := make([]string, plan.Len())
	for i := range ids {
		ids[i] = plan.ID(i)
		c.places[ids[i]] = i
	}
	if err := os.MkdirAll(filepath.Dir(p.Out), 0o777); err != nil {
		return nil, err
	}
	if c.lock, err = filelock.Try(beside(p.Out, "lock")); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Out, err)
	}
	changes, err := c.resume()
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	s := p.open("baseline", label.Header{}, c, ids)
	s.Notes = plan.Notes
	if changes != "" {
		s.Notes = append(s.Notes, fmt.Sprintf("since %s was written: %s", p.Out, changes))
	}
	return s, nil
}

// resume loads the stored answers whose requests are unchanged. It says what has changed since.
func (c *participant) resume() (changes string, err error) {
	if _, err := os.Stat(c.path); errors.Is(err, fs.ErrNotExist) {
		if err := resume.Reset(c.path); err != nil {
			return "", err
		}
	}
	stored, err := resume.Load(c.plan, resume.Options{Path: c.path, Person: true})
	if err != nil {
		return "", err
	}
	for i, records := range stored.Answered {
		if records != nil {
			c.given[c.plan.ID(i)], c.lines[c.plan.ID(i)] = records, prediction.Lines(records)
		}
	}
	err = stored.Save(func([]byte) error { return writeLines(c.path, c.lines) })
	return stored.Changes.String(), cmp.Or(err, prediction.Origin{Build: c.plan.Build.Dir}.Save(c.path))
}

func itemKey(record *prediction.Record) label.Key {
	return label.Key(fmt.Sprint("item/", record.Slot+1))
}

func (c *participant) show(ctx context.Context, view *View) error {
	r, err := c.plan.Request(ctx, c.places[view.ID])
	if err != nil {
		return err
	}
	lettered, options := 0, 0
	if first := r.Records[0]; c.stills[first.ItemID] {
		options = first.Options
	}
	if r.System != "" {
		view.Parts = append(view.Parts, Part{Kind: "system", Text: r.System})
	}
	for i, p := range r.Parts {
		shown := Part{Kind: partKinds[p.Kind], Text: p.Text}
		if p.Kind == chat.Image && !p.Context && lettered < options {
			shown.Option = release.Letter(lettered)
			lettered++
		}
		if p.Kind == chat.Image && p.Context && c.plan.Run.Shown().Timestamps {
			shown.At = new(release.Seconds(p.At))
		}
		if p.Kind == chat.Video && r.Records[0].Form().HasSpans() {
			view.Media = player.LoadVideo(c.plan.Build, r.Clip) // its stills would mark the evidence
		}
		if p.File != nil {
			shown.Path = p.File.Path
		}
		if strings.HasPrefix(shown.Path, cache.InputsDir+"/") {
			shown.read = c.readerOf(c.places[view.ID], i)
		}
		view.Parts = append(view.Parts, shown)
	}
	view.Items = map[label.Key]Form{}
	for _, record := range r.Records {
		name := strings.TrimSpace(fmt.Sprint("Answer ", record.Slot+1, " ", record.Group("dimension")))
		if record.Slots == 1 {
			name = "Answer"
		}
		view.Items[itemKey(record)] = Form{record.Form().Answer, record.Options, name, record.Labels}
		view.Order = append(view.Order, itemKey(record))
	}
	return nil
}

// readerOf makes the request again at each call, which finds a part's file wherever it is cached, or takes it anew.
func (c *participant) readerOf(place, part int) reader {
	return func(ctx context.Context) ([]byte, error) {
		r, err := c.plan.Request(ctx, place)
		if err != nil {
			return nil, err
		}
		return c.plan.Build.Read(*r.Parts[part].File)
	}
}

func (c *participant) basis(_ context.Context, id string) (string, any, error) {
	r, err := c.plan.Outline(c.places[id])
	if err != nil {
		return "", nil, err
	}
	return r.Records[0].Clip, r.Records[0].Digest, nil
}

func (c *participant) answers(id string) (label.Sheet, map[label.Key]string, bool) {
	sheet, faults := label.Sheet{}, map[label.Key]string{}
	for _, record := range c.given[id] {
		sheet[itemKey(record)] = label.Answer{Reply: record.Pred}
		if record.Form().InWords() {
			sheet[itemKey(record)] = label.Answer{Reply: []string{record.Raw}} // as it was typed
		}
		if fault := lack(record.Form(), record.Pred); fault != "" {
			faults[itemKey(record)] = fault
		}
	}
	if len(sheet) == 0 || len(faults) > 0 {
		return sheet, faults, false
	}
	r, err := c.plan.Outline(c.places[id])
	return sheet, faults, err == nil && len(sheet) >= len(r.Records)
}

func (c *participant) save(ctx context.Context, id string, changes map[label.Key]*label.Answer) error {
	r, err := c.plan.Request(ctx, c.places[id])
	if err != nil {
		return err
	}
	sheet, _, _ := c.answers(id)
	var given []*prediction.Record
	var lines []byte
	for _, record := range r.Records {
		reply := sheet[itemKey(record)].Reply
		if answer, changed := changes[itemKey(record)]; changed {
			if reply = nil; answer != nil {
				reply = answer.Reply
			}
		}
		if len(reply) == 0 {
			continue
		}
		if why := refusal(record.Form(), reply); why != "" {
			return fmt.Errorf("%w: %q does not fit the question: %s", errBadAnswer, reply, why)
		}
		record.Answered, record.Pred, record.Raw = true, reply, rawOf(record, reply)
		given, lines = append(given, record), record.Append(lines)
	}
	all := maps.Clone(c.lines)
	all[id] = lines
	if err := writeLines(c.path, all); err != nil {
		return err
	}
	c.lines, c.given[id] = all, given
	return nil
}

// writeLines writes the file anew, since an answer can be changed and an item may have only one line.
func writeLines(path string, byRequest map[string][]byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		for _, id := range slices.Sorted(maps.Keys(byRequest)) {
			if _, err := w.Write(byRequest[id]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *participant) Close() error {
	c.lock.Release()
	return nil
}
