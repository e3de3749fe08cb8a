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
	pipelineFile
	Rubric *label.Rubric // if the Kind has one
	Text   string        // the file that it was read from

	stages map[string]*stage
}

// methods has the stages of each kind of pipeline, in their order.
var methods = map[label.Kind][]stageSpec{
	label.Pivots:      pivotsStages,
	label.Chains:      chainsStages,
	label.Motivations: motivationsStages,
}

type pipelineFile struct {
	Kind          label.Kind           `yaml:"pipeline"`
	Name          string               `yaml:"name"` // the benchmark's
	RubricFile    string               `yaml:"rubric"`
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
	p := &Pipeline{pipelineFile: pipelineFile{MinConfidence: 0.5, Rewrites: 2}, Text: text, stages: map[string]*stage{}}
	if err := root.Decode(&p.pipelineFile); err != nil {
		return nil, err
	}
	if err := p.prepare(filepath.Dir(name)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// prepare checks what a file in dir gave, and makes the stages and the rubric from it.
func (p *Pipeline) prepare(dir string) error {
	switch {
	case !slices.Contains(label.Kinds, p.Kind):
		return fmt.Errorf("pipeline is %s, expected one of %v", records.Quote(string(p.Kind)), label.Kinds)
	case !(p.MinConfidence >= 0 && p.MinConfidence <= 1):
		return fmt.Errorf("min-confidence is %v, expected 0 to 1", p.MinConfidence)
	case p.Rewrites < 0 || p.Rewrites > maxRewrites:
		return fmt.Errorf("rewrites is %d, expected 0 to %d", p.Rewrites, maxRewrites)
	}
	var names []string
	lineage := ""
	for _, spec := range methods[p.Kind] {
		if spec.byCode {
			continue
		}
		s, err := newStage(spec, p.Stages[spec.name], lineage)
		if err != nil {
			return fmt.Errorf("stage %s: %w", spec.name, err)
		}
		p.stages[spec.name], lineage, names = s, s.lineage, append(names, spec.name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Stages)) {
		if p.stages[name] == nil {
			return fmt.Errorf("%s has no stage %s; it has %s", p.Kind, records.Quote(name), strings.Join(names, ", "))
		}
	}
	if p.RubricFile == "" {
		p.Rubric = p.Kind.DefaultRubric()
		return nil
	}
	if !filepath.IsAbs(p.RubricFile) {
		p.RubricFile = filepath.Join(dir, p.RubricFile)
	}
	return p.UseRubric(p.RubricFile)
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
