package importer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// read gives a file's entries. Its format is detected from its content, whatever its name.
func (im *importer) read(ctx context.Context, path string) ([]*entry, error) {
	file := records.Named(path)
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		kept, err := copyPipe(file)
		defer os.Remove(kept)
		if err != nil {
			return nil, err
		}
		file = records.Named(kept).As(path)
	}
	rows, err := rowsOf(file)
	if err != nil {
		return nil, err
	}
	if rows == nil {
		return readTable(file)
	}
	var entries []*entry
	for row, err := range rows {
		var l line
		if err = errors.Join(err, ctx.Err()); err == nil {
			l, err = lineOf(row)
		}
		if err != nil {
			return nil, err
		}
		if entries == nil && !l.isReply() {
			return im.readSubmission(file, l)
		}
		e, err := l.entry()
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// copyPipe copies a pipe to a temporary file, since a file is read once for its format and once for its replies.
func copyPipe(pipe records.File) (path string, err error) {
	from, err := pipe.Open()
	if err != nil {
		return "", err
	}
	defer from.Close()
	to, err := os.CreateTemp("", "benchcut-import-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(to, from)
	return to.Name(), errors.Join(err, to.Close())
}

// rowsOf gives the records of a JSON file, and nil for any other.
func rowsOf(file records.File) (iter.Seq2[records.Record, error], error) {
	lines := file.AnyLength().Lines()
	for first, err := range lines {
		switch {
		case err != nil:
			return nil, err
		case first.Data[0] == '[':
			return file.Rows(), nil
		case first.Data[0] != '{':
			return nil, nil
		case json.Valid(first.Data) && !strings.Contains(string(first.Data), `"logs"`):
			return lines, nil
		}
		whole, err := file.JSON()
		if err != nil {
			return nil, err
		}
		var log struct { // as lmms-eval wrote it up to version 0.2
			Logs    json.RawMessage `json:"logs"`
			Configs json.RawMessage `json:"model_configs"`
		}
		if err = whole.Decode(&log); err == nil && log.Logs != nil && log.Configs != nil {
			return whole.ElementsAt("logs"), nil
		}
		if err != nil && len(first.Data) > len("{") {
			return lines, nil // whose errors name the line that is wrong
		}
		return func(yield func(records.Record, error) bool) { yield(whole, err) }, nil
	}
	return func(func(records.Record, error) bool) {}, nil
}

func readTable(file records.File) ([]*entry, error) {
	table, err := file.Table("item_id", "custom_id", "reply", "task")
	if err != nil {
		return nil, err
	}
	idName := "item_id"
	if table.Column("custom_id") >= 0 {
		idName = "custom_id"
	}
	if err := table.Require(idName, "reply"); err != nil {
		return nil, fmt.Errorf(`%w; it was read as a table, since it does not start with "{" or "[" as JSON does`, err)
	}
	id, reply, task := table.Column(idName), table.Column("reply"), table.Column("task")
	var entries []*entry
	for row, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		e := &entry{pos: row.Pos, id: row.Cell(id), task: row.Cell(task)}
		if e.reply.Text = row.Cell(reply); e.id == "" {
			return nil, fmt.Errorf("%s: the row has no %s; fill it in, or remove the row", row.Pos, idName)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// readSubmission reads a file whose first record is no reply.
func (im *importer) readSubmission(file records.File, first line) ([]*entry, error) {
	unknown := fmt.Errorf(`%s: found the keys %s, expected item_id and reply, a batch's result, `+
		`a sample of lmms-eval, or a submission to this release; write {"item_id": ..., "reply": ...} on each line`,
		first.Pos, first.keyNames())
	reader, ok := im.Release.Benchmark.(release.SubmissionReader)
	if !ok {
		return nil, unknown
	}
	var entries []*entry
	for _, key := range im.keys {
		answers, err := reader.ReadSubmission(file.Listed(), key.Task.Name)
		switch {
		case errors.Is(err, release.ErrNoSubmission):
			return nil, unknown
		case err != nil:
			return nil, err
		case im.Gold != "":
			return nil, option.Errorf("%s is a submission, not the results of a pack; leave out %s",
				file.Name, goldOption)
		}
		for i, answer := range answers {
			if i == len(entries) {
				entries = append(entries,
					&entry{pos: answer.Pos, id: answer.ItemID, submitted: map[string]release.Submitted{}})
			}
			entries[i].submitted[key.Task.Name] = answer
		}
	}
	return entries, nil
}
