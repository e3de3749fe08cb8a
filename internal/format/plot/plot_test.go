package plot

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestBarsAreDrawnToScale(t *testing.T) {
	d := Bars{
		Bars: []Bar{
			{Label: "up", Value: 30, Interval: &[2]float64{20, 40}},
			{Label: "down", Value: -10},
		},
		Reference: &Line{"chance", 20},
	}.layOut()
	at := map[string]float64{}
	for _, tick := range d.Ticks {
		at[tick.Label] = tick.X
	}
	up, down := d.Rows[0], d.Rows[1]
	if len(at) != 6 || up.X != at["0"] || up.X+up.Width != at["30"] || *up.Interval != [2]float64{at["20"], at["40"]} {
		t.Errorf("the bar %+v does not fit the axis %v", up, at)
	}
	if down.X != at["-10"] || down.X+down.Width != at["0"] || d.Reference.X != at["20"] {
		t.Errorf("the bar %+v or the line %+v does not fit the axis %v", down, d.Reference, at)
	}
}

func TestAScaleHasItsOwnAxisAndDecimals(t *testing.T) {
	d := Bars{Bars: []Bar{{Value: 1.25}}, Axis: [2]float64{0, 5}, Decimals: 2}.layOut()
	if last := d.Ticks[len(d.Ticks)-1].Label; last != "5" || d.Rows[0].Value != "1.25" {
		t.Errorf("the axis ends at %s, and the value is %s", last, d.Rows[0].Value)
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `<script>"&`
	chart := Bars{Title: label, Bars: []Bar{{Label: label, Reference: new(0.0)}}}
	var parsed struct {
		Title string   `xml:"aria-label,attr"`
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(chart.SVG()), &parsed); err != nil {
		t.Fatal(err)
	}
	if parsed.Title != label || strings.Join(parsed.Texts, " ") != label+" 0.0" {
		t.Errorf("read back %+v", parsed)
	}
}
