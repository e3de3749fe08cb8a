package publish

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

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
	}
	var words strings.Builder
	for _, part := range prompt.Parts {
		if part.Kind == release.Text {
			words.WriteString(part.Text)
		} else {
			words.WriteString(part.Before + placeholders[part.Kind] + part.After)
		}
	}
	return words.String() + "\n"
}
