package release

import (
	"errors"
	"io"
)

// A Submitter is a Benchmark that withholds some gold answers and takes a file of a model's
// answers to them. Only such a benchmark has its items without Gold asked.
type Submitter interface {
	// Submit writes that file. answers holds option letters, in the release's own order of
	// options, by item id; an unreadable reply has none, and an item not asked is absent.
	Submit(w io.Writer, task string, answers map[string][]string) error
}

// A ShapedSubmitter is a Submitter whose tasks can have submissions in several formats, and for questions whose
// gold is public too.
type ShapedSubmitter interface {
	// HasSubmission reports whether the benchmark states a shape for the task's submissions.
	HasSubmission(task string) bool
	// Submission gives the file in the format that its name has, with an entry for each item in answers.
	Submission(name, task string, answers map[string][]string) ([]byte, error)
}

// A SubmissionReader is a Submitter that can read its own files, so that whoever holds the gold can
// score them.
type SubmissionReader interface {
	// ReadSubmission reads every answer in a file as an answer to the task. Those to questions that the
	// task lacks have an ItemID and no Answer. The error is ErrNoSubmission for a file of another form.
	ReadSubmission(file File, task string) ([]Submitted, error)
}

// ErrNoSubmission says that a file does not have the form of a benchmark's submissions.
var ErrNoSubmission = errors.New("the file is not a submission")

// Submitted is one answer of a submission.
type Submitted struct {
	ItemID string
	// Answer has option letters, in the release's own order of options, or an open answer's text.
	// An unreadable reply has none.
	Answer []string
	// Changed says that the submission has another text of the question than the release.
	Changed bool
	// Err says why the value is no answer to the task's item. It may be one to another task's with that id.
	Err error
	Pos Position
}
