package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// A Pipeline is the wording of one method's stages. What they are, and their order, is the method's.
type Pipeline struct {
	Kind   label.Kind
	Name   string        // the benchmark's
	Rubric *label.Rubric // if the Kind has one
	Text   string        // the file that it was read from

	minConfidence float64
	rewrites      int
	stages        map[string]*stage
}

// A method is the code of one kind of pipeline.
type method struct {
	stages []stageSpec
	draft  func(*work) error
}

func methodOf(kind label.Kind) method {
	switch kind {
	case label.Pivots:
		return method{pivotsStages, (*work).draftPairs}
	case label.Chains:
		return method{chainsStages, (*work).draftChains}
	}
	return method{motivationsStages, (*work).draftMotivations}
}

type pipelineFile struct {
	Kind          label.Kind           `yaml:"pipeline"`
	Name          string               `yaml:"name"`
	Rubric        string               `yaml:"rubric"`
	MinConfidence float64              `yaml:"min-confidence"`
	Rewrites      int                  `yaml:"rewrites"`
	Stages        map[string]stageFile `yaml:"stages"`
}

type stageFile struct {
	Prompt string                        `yaml:"prompt"`
	Tasks  map[label.QuestionType]string `yaml:"tasks"`
	Schema *yamlfile.Node                `yaml:"schema"` // in order, since a model writes fields in it
}

var pipelineFormat = yamlfile.Format{Name: "a pipeline", MaxBytes: 256 << 10, FirstDocument: true}

const maxRewrites = 10

// Load reads a built-in pipeline by its name, or else the file at that path.
func Load(name string) (*Pipeline, error) {
	file := records.Named(name)
	if slices.Contains(label.Kinds, label.Kind(name)) {
		file = records.Embedded(data.Pipelines, "pipelines/"+name+".yaml")
	}
	text, err := file.Text()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, option.Errorf("there is no pipeline %s; give %s one of %v, or a file",
			records.Quote(name), PipelineOption, label.Kinds)
	} else if err != nil {
		return nil, err
	}
	root, err := pipelineFormat.Parse(name, text)
	if err != nil {
		return nil, err
	}
	decoded := pipelineFile{MinConfidence: 0.5, Rewrites: 2}
	if err := root.Decode(&decoded); err != nil {
		return nil, err
	}
	p, err := newPipeline(decoded, text, filepath.Dir(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func newPipeline(file pipelineFile, text, dir string) (*Pipeline, error) {
	if err := file.check(); err != nil {
		return nil, err
	}
	p := &Pipeline{
		Kind: file.Kind, Name: file.Name, Text: text,
		minConfidence: file.MinConfidence, rewrites: file.Rewrites, stages: map[string]*stage{},
	}
	var names []string
	lineage := ""
	for _, spec := range methodOf(p.Kind).stages {
		if spec.byCode {
			continue
		}
		s, err := newStage(spec, file.Stages[spec.name], lineage)
		if err != nil {
			return nil, fmt.Errorf("stage %s: %w", spec.name, err)
		}
		p.stages[spec.name], lineage, names = s, s.lineage, append(names, spec.name)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Stages)) {
		if p.stages[name] == nil {
			return nil,
				fmt.Errorf("%s has no stage %s; it has %s", p.Kind, records.Quote(name), strings.Join(names, ", "))
		}
	}
	if file.Rubric == "" {
		p.Rubric = p.Kind.DefaultRubric()
		return p, nil
	}
	if !filepath.IsAbs(file.Rubric) {
		file.Rubric = filepath.Join(dir, file.Rubric)
	}
	return p, p.UseRubric(file.Rubric)
}

func (f *pipelineFile) check() error {
	switch {
	case !slices.Contains(label.Kinds, f.Kind):
		return fmt.Errorf("pipeline is %s, expected one of %v", records.Quote(string(f.Kind)), label.Kinds)
	case !(f.MinConfidence >= 0 && f.MinConfidence <= 1):
		return fmt.Errorf("min-confidence is %v, expected 0 to 1", f.MinConfidence)
	case f.Rewrites < 0 || f.Rewrites > maxRewrites:
		return fmt.Errorf("rewrites is %d, expected 0 to %d", f.Rewrites, maxRewrites)
	}
	return nil
}

// UseRubric has pairs scored on the rubric in a file.
func (p *Pipeline) UseRubric(path string) error {
	rubric, err := p.Kind.ReadRubric(path)
	if err != nil {
		return err
	}
	p.Rubric, p.Name = rubric, cmp.Or(p.Name, rubric.Name)
	return nil
}
