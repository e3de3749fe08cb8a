package pack

import (
	"fmt"
	"hash"
	"html"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// A card is the README.md from which the datasets library learns a folder's files.
type card struct {
	Release  *release.Release
	Category string
	// Digest stands for the rows. The library caches a folder by its base name and its card, and
	// would otherwise give an earlier pack's.
	Digest   hash.Hash
	Splits   []cardSplit
	Features string // as YAML, where the files do not tell them all
	Body     string
}

type cardSplit struct {
	name  string
	paths []string // its files, or patterns of them
}

// writeCard describes a dataset of requests.
func (p *packer) writeCard(splits []string, ext, features string) error {
	rel := p.plans[0].Build.Release
	c := card{Release: rel, Category: "visual-question-answering", Digest: p.rows, Features: features}
	for _, split := range splits {
		c.Splits = append(c.Splits, cardSplit{split, []string{split + "-*-of-*" + ext}})
	}
	c.Body = "Requests rebuilt by benchcut from the benchmark's annotations, one in each row.\n\n"
	for _, plan := range p.plans {
		c.Body += "    " + oneLine(plan.Summary()) + "\n"
	}
	for _, line := range p.undecodableLines() {
		c.Body += "    " + line + "\n"
	}
	c.Body += requestColumns
	return c.write(p.dir)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c card) write(dir *folder) error {
	var text strings.Builder
	fmt.Fprintf(&text, "---\npretty_name: %q\nlicense: other\ntask_categories:\n- %s\n", c.Release.Title, c.Category)
	fmt.Fprintf(&text, "configs:\n- config_name: default\n  description: rows %.8x\n  data_files:\n", c.Digest.Sum(nil))
	for _, split := range c.Splits {
		path := strconv.Quote(split.paths[0])
		if len(split.paths) > 1 {
			path = `["` + strings.Join(split.paths, `", "`) + `"]`
		}
		fmt.Fprintf(&text, "  - split: %q\n    path: %s\n", split.name, path)
	}
	if c.Features != "" {
		fmt.Fprintf(&text, "dataset_info:\n  features:\n%s", c.Features)
	}
	plain := strings.NewReplacer("&#39;", "'", "[", `\[`)
	title := plain.Replace(html.EscapeString(oneLine(c.Release.Title)))
	licence := plain.Replace(html.EscapeString(oneLine(c.Release.Licence)))
	fmt.Fprintf(&text, "---\n\n# %s\n\n%s", title, c.Body)
	if licence != "" {
		fmt.Fprintf(&text, "\n## Licence\n\n%s\n", licence)
	}
	text.WriteString(limitsOfUse)
	return dir.write("README.md", []byte(text.String()))
}

const requestColumns = `
| Field | Holds |
|---|---|
| id | The request's id, which gold.jsonl calls custom_id |
| task, setting, clip_id, item_ids | What it asks about |
| labels, captions | What the dataset says of the clip; labels is a JSON object as text |
| system, prompt | The text of the system message, if any, and of the user's |
| content | The user's text and files as they alternate |
| images, audio, video | In Parquet, those files; each part of type image is the next of images |
| answer | A right reply, with ? for a value that has none. Never show it, or labels and captions, to the model |
`

const limitsOfUse = `
## Limits of use

- The pictures, sound and transcripts come from videos that stay under their owners' terms. Do not
  redistribute them, and so do not make this dataset public.
- The annotations stay under their authors' terms.
- The benchmark measures models. It is not for scoring real people without their knowledge.
`
