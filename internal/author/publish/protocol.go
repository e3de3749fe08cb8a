package publish

import (
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/schemas"
)

// writeSchemas adds the lock's schema and, where the release brings none, those that it was checked by.
func (p *publication) writeSchemas() error {
	names := []string{"lock.schema.json"}
	if !slices.ContainsFunc(p.names(), func(name string) bool { return strings.HasSuffix(name, ".schema.json") }) {
		own, _ := fs.Glob(schemas.Files, p.release.Kind+"[.-]*json") // a kind has no wildcard in it
		if len(own) == 0 {
			own, _ = fs.Glob(schemas.Files, "recipe.*")
		}
		names = append(names, own...)
	}
	for _, name := range names {
		content, err := schemas.Files.ReadFile(name)
		if err == nil {
			err = p.writeText("schemas/"+name, string(content))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkSameRequests fails unless a release that was written afresh shows, asks and scores as the author's does.
func (p *publication) checkSameRequests(rel *release.Release) error {
	if _, rewrites := rel.Benchmark.(release.Rewriter); !rewrites {
		return nil
	}
	for _, task := range p.tasks {
		want, err := protocolOf(rel, task.Name, len(p.WithholdGold) == 0)
		if err != nil {
			return err
		}
		got, err := protocolOf(p.release, task.Name, len(p.WithholdGold) == 0)
		if err != nil {
			return fmt.Errorf("the published copy of the release cannot be asked: %w", err)
		}
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("nothing was published: task %s would be asked or scored differently in the published folder",
				release.Printable(task.Name))
		}
	}
	return nil
}

// protocolOf gathers what a task's requests are made of. Its metrics may be over groups that withheld items lose.
func protocolOf(rel *release.Release, name string, withMetrics bool) (all []any, err error) {
	task, err := gold.FindTask(rel, name)
	if err != nil {
		return nil, err
	}
	if task.Wording = ""; !withMetrics {
		task.Metrics, task.Breakdowns = nil, nil
	}
	all = append(all, task)
	items := slices.DeleteFunc(slices.Collect(rel.Items()), func(item release.Item) bool { return item.Task != name })
	for _, setting := range task.Settings {
		prompts, err := rel.Prompts(name, setting, items)
		if err != nil {
			return nil, err
		}
		for _, prompt := range prompts {
			all = append(all, prompt.ID, prompt.ClipID, prompt.System, prompt.Parts)
		}
	}
	return all, nil
}

// writePrompts shows one request of each task and setting, where the release has no files of prompts.
func (p *publication) writePrompts() error {
	if slices.ContainsFunc(p.names(), func(name string) bool { return strings.HasPrefix(name, "prompts/") }) {
		return nil
	}
	first := map[string]release.Item{}
	for item := range p.release.Items() {
		if _, seen := first[item.Task]; !seen {
			first[item.Task] = item
		}
	}
	for _, task := range p.release.Tasks() {
		item, has := first[task.Name]
		for i := 0; has && i < len(task.Settings); i++ {
			prompts, err := p.release.Prompts(task.Name, task.Settings[i], []release.Item{item})
			if err == nil && len(prompts) > 0 {
				name := fmt.Sprintf("prompts/%s-%s.txt", slug(task.Name), slug(task.Settings[i]))
				err = p.writeText(name, promptText(prompts[0]))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// promptText is a prompt with a placeholder for whatever comes from the clip.
func promptText(prompt release.Prompt) string {
	placeholders := map[release.PartKind]string{
		release.Transcript: "{transcript}", release.TimedTranscript: "{timed transcript}", release.Still: "{frame}",
		release.Context: "{frames}", release.AssetText: "{text}", release.AssetImage: "{image}",
		release.SampledTranscript: "{transcript at the frames}", release.InterleavedTranscript: "{transcript between the frames}",
	}
	var words strings.Builder
	if prompt.System != "" {
		fmt.Fprintf(&words, "[system]\n%s\n[user]\n", prompt.System)
	}
	for _, part := range prompt.Parts {
		if part.Kind == release.Text {
			words.WriteString(part.Text)
		} else {
			words.WriteString(part.Before + placeholders[part.Kind] + part.After)
		}
	}
	return words.String() + "\n"
}
