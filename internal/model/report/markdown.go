package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/sys/progress"
)

// markup matches what Markdown could act on. An underscore inside a word does nothing, and is
// too common in names to be escaped there.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|&~$]|\\b_|_\\b")

func markdown(text string) string { return markup.ReplaceAllString(progress.Plain(text), `\$0`) }

func (r *Report) writeMarkdown(w io.Writer) error {
	d, out := r.document(), bufio.NewWriter(w)
	fmt.Fprintf(out, "# %s\n", markdown(d.Title))
	for _, s := range d.Sections {
		fmt.Fprintf(out, "\n## %s\n", markdown(s.Heading))
		for _, g := range s.Grids {
			fmt.Fprintf(out, "\n### %s\n\n", markdown(g.Caption))
			g.writeMarkdown(out)
		}
	}
	fmt.Fprintf(out, "\n%s\n\n## Methods\n", d.Legend)
	for _, paragraph := range d.Methods {
		fmt.Fprintf(out, "\n%s\n", markdown(paragraph))
	}
	return out.Flush()
}

// WriteHeadlines writes, as Markdown, only each task's first table and its column of all items,
// which fit a terminal.
func (r *Report) WriteHeadlines(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, s := range r.document().Sections {
		shown := map[string]bool{}
		for i, g := range s.Grids {
			if hasNewModel := g.markModels(shown); i > 0 && (g.tables != nil && !hasNewModel || g.Detail) {
				continue
			}
			fmt.Fprintf(out, "%s. %s\n\n", markdown(s.Heading), markdown(g.Caption))
			g.narrowed().writeMarkdown(out)
			fmt.Fprintln(out)
		}
	}
	return out.Flush()
}

// markModels adds the models of a table of scores to shown, and reports whether any was not there.
func (g *grid) markModels(shown map[string]bool) bool {
	before := len(shown)
	for _, t := range g.tables {
		for _, r := range t.rows {
			if r.kind == modelRow {
				shown[r.run().Model] = true
			}
		}
	}
	return len(shown) > before
}

func (g *grid) narrowed() *grid {
	narrow := *g
	if len(g.tables) > 1 { // an overview has no other column
		narrow.Notes = g.Caveats
		return &narrow
	}
	narrow.Labels, narrow.Blocks, narrow.Notes = g.Labels[:g.Names+1], [][]line{nil}, g.Caveats
	for _, cells := range slices.Concat(g.Blocks...) {
		if cells[g.Names].Text != none {
			narrow.Blocks[0] = append(narrow.Blocks[0], cells[:g.Names+1])
		}
	}
	return &narrow
}

// writeMarkdown pads the cells, so that the table can be read as it is.
func (g *grid) writeMarkdown(out *bufio.Writer) {
	var labels []string
	for i, label := range g.Labels {
		if g.above[i] != "" { // Markdown has one row for headings and labels
			label = g.above[i] + ": " + label
		}
		labels = append(labels, markdown(label))
	}
	rows := [][]string{labels}
	for _, cells := range slices.Concat(g.Blocks...) {
		var texts []string
		for i, c := range cells {
			text := c.Text // figures are ours, and need no escape
			if i < g.Names {
				text = markdown(text)
			}
			if c.Bold {
				text = "**" + text + "**"
			}
			texts = append(texts, strings.Join(append([]string{text}, c.Detail...), " "))
		}
		rows = append(rows, texts)
	}
	widths := make([]int, len(g.Labels))
	for _, texts := range rows {
		for i, text := range texts {
			widths[i] = max(widths[i], utf8.RuneCountInString(text), 3)
		}
	}
	var rule []string
	for _, width := range widths {
		rule = append(rule, strings.Repeat("-", width))
	}
	for _, texts := range slices.Insert(rows, 1, rule) {
		for i, text := range texts {
			fmt.Fprintf(out, "| %-*s ", widths[i], text)
		}
		fmt.Fprintln(out, "|")
	}
	if len(g.Notes) > 0 {
		fmt.Fprintf(out, "\n%s\n", markdown(strings.Join(g.Notes, " ")))
	}
}
