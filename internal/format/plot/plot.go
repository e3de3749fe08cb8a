// Package plot draws small charts as SVG, to be put inside an HTML page. Text and lines take the
// page's own colour, so a chart suits a light page and a dark one.
package plot

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/stat"
)

// Bars is a chart of horizontal bars that start at zero.
type Bars struct {
	Title     string // for screen readers; the page gives the visible heading
	Bars      []Bar
	Reference *Line // drawn across all bars
	// Axis has two values that the axis holds whatever the bars are, such as the ends of a scale.
	Axis     [2]float64
	Decimals int // of the bars' values; 0 means 1
}

// A Bar is one figure.
type Bar struct {
	Label    string
	Value    float64
	Interval *[2]float64
	// Reference is a mark on this bar alone, where bars do not share one.
	Reference *float64
	Marked    bool // drawn in the colour that draws the eye
}

// A Line is a value to judge the bars by, such as chance.
type Line struct {
	Label string
	Value float64
}

// Sizes, in pixels.
const (
	axisWidth    = 420
	valueWidth   = 64
	rowHeight    = 24
	margin       = 20
	letterWidth  = 7
	longestLabel = 44 // in letters
)

// drawing is a chart with its values turned into positions.
type drawing struct {
	Title                         string
	Width, Height, LabelX, Bottom int
	Ticks                         []tick
	Rows                          []row
	Reference                     *tick
}

type tick struct {
	Label string
	X     float64
}

type row struct {
	Label, Short, Value string
	Y                   int
	X, Width            float64
	Interval            *[2]float64
	Reference           *float64
	Marked              bool
}

var svg = template.Must(template.New("bars").Parse(`<svg xmlns="http://www.w3.org/2000/svg" class="plot" role="img"
 aria-label="{{.Title}}" viewBox="0 0 {{.Width}} {{.Height}}" width="{{.Width}}" height="{{.Height}}"
 font-size="12" fill="currentColor">
{{- range .Ticks}}
<path d="M{{.X}} 20V{{$.Bottom}}" stroke="currentColor" opacity=".15"/>
<text x="{{.X}}" y="{{$.Bottom}}" dy="14" text-anchor="middle" opacity=".7">{{.Label}}</text>
{{- end}}
{{- range .Rows}}
<g transform="translate(0 {{.Y}})"><title>{{.Label}}: {{.Value}}</title>
<text x="{{$.LabelX}}" y="4" text-anchor="end">{{.Short}}</text>
<rect x="{{.X}}" y="-8" width="{{.Width}}" height="16" rx="2" fill="{{if .Marked}}#e08a2e{{else}}#7aa5d2{{end}}"/>
{{- with .Interval}}
<path class="interval" d="M{{index . 0}} -4v8m0 -4H{{index . 1}}m0 -4v8" stroke="currentColor" fill="none"/>
{{- end}}
{{- with .Reference}}
<path class="reference" d="M{{.}} -11v22" stroke="currentColor" stroke-dasharray="3 2"/>
{{- end}}
<text x="{{$.Width}}" y="4" dx="-4" text-anchor="end">{{.Value}}</text></g>
{{- end}}
{{- with .Reference}}
<path class="reference" d="M{{.X}} 16V{{$.Bottom}}" stroke="currentColor" stroke-dasharray="4 3"/>
<text x="{{.X}}" y="12" text-anchor="middle">{{.Label}}</text>
{{- end}}
</svg>`))

// SVG draws the chart. Labels are escaped.
func (c Bars) SVG() template.HTML {
	var text strings.Builder
	if err := svg.Execute(&text, c.layOut()); err != nil {
		panic(err) // the template and its data are both ours
	}
	return template.HTML(text.String()) //nolint:gosec // html/template wrote it
}

func (c Bars) layOut() drawing {
	letters := 0
	for _, bar := range c.Bars {
		letters = max(letters, len([]rune(shorten(bar.Label))))
	}
	left := letters*letterWidth + margin
	low, high, step := c.axis()
	x := func(value float64) float64 {
		return math.Round((float64(left)+axisWidth*(value-low)/(high-low))*10) / 10
	}

	d := drawing{Title: c.Title, Width: left + axisWidth + valueWidth, LabelX: left - 8}
	d.Bottom = margin + rowHeight*len(c.Bars)
	d.Height = d.Bottom + margin
	for i := math.Round(low / step); i <= math.Round(high/step); i++ {
		d.Ticks = append(d.Ticks, tick{strconv.FormatFloat(i*step+0, 'g', 6, 64), x(i * step)})
	}
	for i, bar := range c.Bars {
		r := row{
			Label: bar.Label, Short: shorten(bar.Label),
			Value: fmt.Sprintf("%.*f", cmp.Or(c.Decimals, 1), stat.Percent(bar.Value)),
			Y:     margin + rowHeight*i + rowHeight/2, X: x(min(0, bar.Value)), Marked: bar.Marked,
		}
		r.Width = math.Round((x(max(0, bar.Value))-r.X)*10) / 10
		if bar.Interval != nil {
			r.Interval = &[2]float64{x(bar.Interval[0]), x(bar.Interval[1])}
		}
		if bar.Reference != nil {
			r.Reference = new(x(*bar.Reference))
		}
		d.Rows = append(d.Rows, r)
	}
	if c.Reference != nil {
		d.Reference = &tick{c.Reference.Label, x(c.Reference.Value)}
	}
	return d
}

// axis finds round ends that hold zero and all that is drawn, and a round step between ticks.
func (c Bars) axis() (low, high, step float64) {
	hold := func(value float64) { low, high = min(low, value), max(high, value) }
	hold(c.Axis[0])
	hold(c.Axis[1])
	for _, bar := range c.Bars {
		hold(bar.Value)
		if bar.Interval != nil {
			hold(bar.Interval[0])
			hold(bar.Interval[1])
		}
		if bar.Reference != nil {
			hold(*bar.Reference)
		}
	}
	if c.Reference != nil {
		hold(c.Reference.Value)
	}
	if low == high {
		high = 1
	}
	const mostSteps = 6
	power := math.Pow(10, math.Floor(math.Log10((high-low)/mostSteps)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step = factor * power; step*mostSteps >= high-low {
			break
		}
	}
	return math.Floor(low/step) * step, math.Ceil(high/step) * step, step
}

func shorten(label string) string {
	if letters := []rune(label); len(letters) > longestLabel {
		return string(letters[:longestLabel-1]) + "…"
	}
	return label
}
