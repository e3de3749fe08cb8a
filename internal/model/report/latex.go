package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// latexOpening lets the file be compiled alone, or be \input into a paper: \@nodocument is \relax
// once a document has begun.
const latexOpening = `% Compile this file alone, or \input it into a paper that uses booktabs and graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\benchcutbegin{}\def\benchcutend{}\def\benchcutpage{}
\else
  \def\benchcutbegin{\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=2cm]{geometry}\begin{document}}
  \def\benchcutend{\end{document}}\def\benchcutpage{\clearpage}
\fi
\benchcutbegin
`

const (
	// latexLines is how many rows fit on a page. A longer table is continued in another.
	latexLines = 24
	// latexFloats is how many tables LaTeX can be trusted to hold back for a later page.
	latexFloats = 12
	// latexColumns is how many columns of figures can be read once they are scaled to the page.
	latexColumns = 16
)

func (r *Report) writeLaTeX(w io.Writer) error {
	d, out := r.document(), bufio.NewWriter(w)
	fmt.Fprint(out, latexOpening)
	floats := 0
	for _, s := range d.Sections {
		for _, g := range s.Grids {
			for i, part := range g.parts() {
				caption := s.Heading + ". " + g.Caption + "."
				if i > 0 {
					caption += " Continued."
				} else if len(g.Notes) > 0 {
					caption += " " + strings.Join(g.Notes, " ")
				}
				part.writeLaTeX(out, caption)
				if floats++; floats%latexFloats == 0 {
					fmt.Fprintln(out, `\clearpage`)
				}
			}
		}
	}
	fmt.Fprintf(out, "\n\\benchcutpage\n%s\n", latex(d.Legend))
	for _, paragraph := range d.Methods {
		fmt.Fprintf(out, "\n\\paragraph{Methods.} %s\n", latex(paragraph))
	}
	fmt.Fprintln(out, "\n\\benchcutend")
	return out.Flush()
}

// parts cuts a grid into tables that each fit a page.
func (g *grid) parts() []*grid {
	var parts []*grid
	for from := g.Names; from < len(g.Labels); from += latexColumns {
		to := min(from+latexColumns, len(g.Labels))
		var part *grid
		lines := latexLines
		for _, block := range g.Blocks {
			for chunk := range slices.Chunk(block, latexLines) {
				if lines += len(chunk); lines > latexLines {
					part = &grid{Names: g.Names}
					part.Labels = slices.Concat(g.Labels[:g.Names], g.Labels[from:to])
					part.above = slices.Concat(g.above[:g.Names], g.above[from:to])
					parts, lines = append(parts, part), len(chunk)
				}
				var cut []line
				for _, cells := range chunk {
					cut = append(cut, slices.Concat(cells[:g.Names], cells[from:to]))
				}
				part.Blocks = append(part.Blocks, cut)
			}
		}
	}
	return parts
}

func (g *grid) writeLaTeX(out *bufio.Writer, caption string) {
	fmt.Fprintf(out, "\n\\begin{table*}[tp]\n\\centering\\small\n\\caption{%s}\\smallskip\n", latex(caption))
	fmt.Fprintln(out, `\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%`)
	fmt.Fprintf(out, "\\begin{tabular}{%s%s}\n\\toprule\n",
		strings.Repeat("l", g.Names), strings.Repeat("c", len(g.Labels)-g.Names))
	row := func(texts []string) { fmt.Fprintf(out, "%s \\\\\n", strings.Join(texts, " & ")) }
	if g.Headings() != nil {
		var texts []string
		var rules string
		at := 0
		for _, h := range append([]heading{{Span: g.Names}}, spansOf(g.above[g.Names:])...) {
			texts = append(texts, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, h.Span, latex(h.Text)))
			if h.Text != "" {
				rules += fmt.Sprintf(`\cmidrule(lr){%d-%d}`, at+1, at+h.Span)
			}
			at += h.Span
		}
		row(texts)
		fmt.Fprintln(out, rules)
	}
	var labels []string
	for _, label := range g.Labels {
		labels = append(labels, latex(label))
	}
	row(labels)
	for _, block := range g.Blocks {
		fmt.Fprintln(out, `\midrule`)
		for _, cells := range block {
			var texts []string
			for i, c := range cells {
				texts = append(texts, c.latex(i >= g.Names))
			}
			row(texts)
		}
	}
	fmt.Fprint(out, "\\bottomrule\n\\end{tabular}}\n\\end{table*}\n")
}

func (c cell) latex(isFigure bool) string {
	word := latex
	if isFigure {
		word = func(text string) string { return strings.ReplaceAll(latex(text), "-{}", "$-$") }
	}
	text := word(c.Text)
	if c.Bold {
		text = `\textbf{` + text + `}`
	}
	if len(c.Detail) == 0 {
		return text
	}
	return `\begin{tabular}[t]{@{}c@{}}` + text + `\\[-3pt]{\tiny ` + word(strings.Join(c.Detail, " ")) +
		`}\end{tabular}`
}

var latexSigns = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{"}`, '`': `\textasciigrave{}`, '±': `$\pm$`, '–': `\textendash{}`, '’': `'`, 'ß': `\ss{}`,
	// These would be taken for arguments of the \\ or the rule before them, or would join into a dash.
	'[': `{[}`, ']': `{]}`, '*': `{*}`, '-': `-{}`,
}

var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0308': `"`, '\u030a': "r", '\u030c': "v",
	'\u0327': "c",
}

// latex escapes text for any LaTeX. A letter that its usual fonts lack is given by its number.
func latex(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		parts := []rune(norm.NFD.String(string(r)))
		switch sign, special := latexSigns[r]; {
		case special:
			out.WriteString(sign)
		case unicode.IsControl(r) || unicode.IsSpace(r):
			out.WriteByte(' ')
		case r < unicode.MaxASCII:
			out.WriteRune(r)
		case len(parts) == 2 && parts[0] < unicode.MaxASCII && unicode.IsLetter(parts[0]) &&
			latexAccents[parts[1]] != "":
			fmt.Fprintf(&out, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&out, `{[}U+%04X{]}`, r)
		}
	}
	return out.String()
}
