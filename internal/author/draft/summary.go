package draft

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Summary counts what the drafts file holds, and what this run asked.
type Summary struct {
	Pipeline label.Kind `json:"pipeline"`
	File     string     `json:"file"`
	DryRun   bool       `json:"dry_run,omitempty"`

	Clips    int `json:"clips"` // that are built
	NotBuilt int `json:"not_built"`
	Drafted  int `json:"drafted"`   // clips with labels
	SetAside int `json:"set_aside"` // clips of which the stages kept nothing
	Failed   int `json:"failed"`    // clips that the next run resumes
	Labels   int `json:"labels"`    // pairs, questions or behaviours

	// The clips whose lines a person has corrected or removed, and that were left so.
	Corrected []string `json:"corrected,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	// Changed are the clips that the file had with other drafts.
	Changed []string `json:"changed,omitempty"`

	Stages []*StageCount `json:"stages"`
	Usage  chat.Usage    `json:"usage"`
	// Example is the first prompt that a dry run would send.
	Example string `json:"example,omitempty"`

	mu sync.Mutex
}

// A StageCount is one stage's part of a Summary.
type StageCount struct {
	Stage   string `json:"stage"`
	Unit    string `json:"unit"`
	Kept    int    `json:"kept"`
	Dropped int    `json:"dropped"`
	// FirstDropped says what was dropped first, and why.
	FirstDropped string `json:"first_dropped,omitempty"`
	Requests     int    `json:"requests"` // of this run, Repairs among them
	Repairs      int    `json:"repairs"`
	Due          int    `json:"due,omitempty"` // in a dry run, the requests that could be sent now
}

func newSummary(opts Options) *Summary {
	s := &Summary{Pipeline: opts.Pipeline.Kind, File: opts.Out, DryRun: opts.DryRun}
	for _, spec := range methods[s.Pipeline] {
		if spec.role != filterer || opts.Filter.Name != "" {
			s.Stages = append(s.Stages, &StageCount{Stage: spec.name, Unit: spec.unit})
		}
	}
	return s
}

// Stage finds a stage's counts, or returns nil.
func (s *Summary) Stage(name string) *StageCount {
	for _, count := range s.Stages {
		if count.Stage == name {
			return count
		}
	}
	return nil
}

func (s *Summary) asked(stage string, repair bool, usage chat.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Usage.Add(usage)
	count := s.Stage(stage)
	count.Requests++
	if repair {
		count.Repairs++
	}
}

func (s *Summary) plan(stage, clipID string, p prompt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Stage(stage).Due++
	if s.Example == "" {
		s.Example = fmt.Sprintf("Stage %s, clip %s:\n\n%s", stage, clipID, p)
	}
}

func (s *Summary) add(clip *label.Clip, kept map[string]int) {
	if clip.Empty() {
		s.SetAside++
	} else {
		s.Drafted++
	}
	s.Labels += clip.Count()
	for stage, n := range kept {
		s.Stage(stage).Kept += n
	}
	for _, d := range clip.Dropped {
		count := s.Stage(d.Stage)
		if count.Dropped++; count.Dropped == 1 {
			count.FirstDropped = fmt.Sprintf("%s, %s: %s", clip.ID, d.What, d.Reason)
		}
	}
}

// Print writes the summary for a person.
func (s *Summary) Print(w io.Writer) error {
	var text strings.Builder
	if s.DryRun {
		s.printPlan(&text)
	} else {
		s.printCounts(&text)
	}
	listClips := func(what string, ids []string) {
		if len(ids) > 0 {
			fmt.Fprintf(&text, "%s: %s (%s).\n",
				what, plural.Count(len(ids), "clip"), release.Printable(plural.List(ids, 10)))
		}
	}
	listClips("Drafted differently than before, since an option, a prompt or the build has changed", s.Changed)
	listClips("Kept as corrected by hand", s.Corrected)
	listClips("Left out because removed by hand", s.Removed)
	if s.NotBuilt > 0 {
		fmt.Fprintf(&text, "Left out because not built: %s.\n", plural.Count(s.NotBuilt, "clip"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (s *Summary) printPlan(text *strings.Builder) {
	for line := range strings.Lines(s.Example) {
		text.WriteString(release.Printable(strings.TrimSuffix(line, "\n")) + "\n")
	}
	if s.Example != "" {
		text.WriteString("\n")
	}
	fmt.Fprintf(text, "Nothing was sent or written. Finished already: %d of %s.\n",
		s.Drafted+s.SetAside, plural.Count(s.Clips, "clip"))
	for _, c := range s.Stages {
		if c.Due > 0 {
			fmt.Fprintf(text, "Stage %s would send %s.\n", c.Stage, plural.Count(c.Due, "request"))
		}
	}
	if s.Example != "" {
		text.WriteString("Later requests depend on the replies to these.\n")
	}
}

func (s *Summary) printCounts(text *strings.Builder) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "stage\tof\tkept\tdropped\trequests\trepairs")
	for _, c := range s.Stages {
		fmt.Fprintf(table, "%s\t%ss\t%d\t%d\t%d\t%d\n", c.Stage, c.Unit, c.Kept, c.Dropped, c.Requests, c.Repairs)
	}
	_ = table.Flush() // into memory
	for _, c := range s.Stages {
		if c.Dropped > 0 {
			fmt.Fprintf(text, "First dropped by %s: %s\n", c.Stage, release.Printable(truncated(c.FirstDropped, 240)))
		}
	}
	if s.Usage != (chat.Usage{}) {
		fmt.Fprintf(text, "Tokens: %d in, %d out.\n", s.Usage.Prompt, s.Usage.Completion)
	}
	if s.Drafted+s.SetAside == 0 {
		fmt.Fprintf(text, "No clip is finished, so %s was not written.\n", s.File)
		return
	}
	fmt.Fprintf(text, "%s: %s on %d of %s", s.File,
		plural.Count(s.Labels, s.Stages[len(s.Stages)-1].Unit), s.Drafted, plural.Count(s.Clips, "clip"))
	if len(s.Corrected) == 0 {
		text.WriteString(", all model-labelled")
	}
	if s.SetAside > 0 {
		fmt.Fprintf(text, "; %d set aside", s.SetAside)
	}
	if left := s.Clips - s.Drafted - s.SetAside - len(s.Removed); left > 0 {
		fmt.Fprintf(text, "; %d still to do", left)
	}
	text.WriteString(".\n")
}
