package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider/openai"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// A line is a JSON object whose keys are found as a table's columns are: in any letter case, and
// however their words are joined.
type line struct {
	records.Record
	keys    records.Table
	members []records.Record
}

func lineOf(record records.Record) (line, error) {
	l := line{Record: record}
	for member, err := range record.Elements() {
		if err != nil {
			return l, err
		}
		l.keys.Header, l.members = append(l.keys.Header, strings.TrimSpace(member.Key)), append(l.members, member)
	}
	return l, nil
}

func (l line) has(key string) bool { return l.keys.Column(key) >= 0 }

// value is nil for a key that is absent or null.
func (l line) value(key string) *records.Record {
	if i := l.keys.Column(key); i >= 0 && string(l.members[i].Data) != "null" {
		return &l.members[i]
	}
	return nil
}

// text reads a string, or the digits of a number.
func (l line) text(key string) (string, error) {
	var text records.ID
	if value := l.value(key); value != nil {
		if err := value.Decode(&text); err != nil {
			return "", fmt.Errorf("%s: %s: %s", value.Pos, key, records.Finding(err).Message)
		}
	}
	return string(text), nil
}

func (l line) keyNames() string { return records.Quote(strings.Join(l.keys.Header, ", ")) }

func (l line) isSample() bool { return l.has("filtered_resps") }

func (l line) isReply() bool { return l.has("item_id") || l.has("custom_id") || l.isSample() }

func (l line) entry() (*entry, error) {
	if l.isSample() {
		return l.sampleEntry()
	}
	if err := l.checkKind(); err != nil {
		return nil, err
	}
	request, err1 := l.text("custom_id")
	item, err2 := l.text("item_id")
	task, err3 := l.text("task")
	text, err4 := l.text("reply")
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	request, item = strings.TrimSpace(request), strings.TrimSpace(item)
	e := &entry{pos: l.Pos, id: cmp.Or(item, request), task: strings.TrimSpace(task)}
	if strings.HasPrefix(request, requestPrefix) {
		e.id = request // it also tells how the item was asked
	}
	switch {
	case e.id == "":
		return nil, fmt.Errorf("%s: the line has no item_id or custom_id; add it, or remove the line", l.Pos)
	case l.value("reply") != nil:
		e.reply.Text = text
	case l.value("response") != nil && !l.has("reply"):
		return e, e.readResponse(l.value("response"))
	case l.value("error") != nil:
		e.fail(chat.Outage, errorText(l.value("error")))
	default:
		e.fail(runner.Other, "its reply is null")
	}
	return e, nil
}

// checkKind tells files apart that are easily given by mistake.
func (l line) checkKind() error {
	switch {
	case l.has("reply"):
	case l.has("pred") && (l.has("benchcut") || l.has("gold") || l.has("answer")):
		return fmt.Errorf("%s: these are already predictions; "+
			"to grade them by a release, use `benchcut score` with %s",
			l.Pos, releaseOption)
	case l.has("benchcut"):
		return fmt.Errorf("%s: this is a pack's gold.jsonl, which has no replies; give it to %s", l.Pos, goldOption)
	case l.has("custom_id") && l.has("body"):
		return fmt.Errorf("%s: this is a batch's input; import the output file that the service gives for it", l.Pos)
	case l.has("custom_id") && (l.has("response") || l.has("error")):
	default:
		return fmt.Errorf("%s: the line has no reply, only %s; put the model's text under \"reply\", "+
			"or null if its request failed", l.Pos, l.keyNames())
	}
	return nil
}

// readResponse reads a result of OpenAI's Batch API.
func (e *entry) readResponse(record *records.Record) error {
	var response struct {
		Status int             `json:"status_code"`
		Body   json.RawMessage `json:"body"`
	}
	if record.Decode(&response) != nil || response.Status == 0 && response.Body == nil {
		return fmt.Errorf("%s: the response has no status_code and body, as a batch result would; "+
			"put a model's plain text under \"reply\"", record.Pos)
	}
	var err error
	if e.reply, err = openai.DecodeResult(response.Status, response.Body); err != nil {
		e.fail(cmp.Or(chat.CauseOf(err), chat.Outage), err.Error())
	}
	return nil
}

func errorText(record *records.Record) string {
	var failure struct {
		Message string `json:"message"`
	}
	_ = record.Decode(&failure) // an error of another shape is shown as it is
	return fmt.Sprintf("%.300s", cmp.Or(failure.Message, string(record.Data)))
}
