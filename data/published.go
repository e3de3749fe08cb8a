package data

import (
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"
	"sync"
)

//go:embed published.csv
var published string

// A Figure is a score that a benchmark's authors have published.
type Figure struct {
	Benchmark, Title string // a release's Kind and Title
	Task, Setting    string
	Variation        string // such as "no-video+redact", or empty
	Model            string
	Group            string // "all", or such as "source=youtube,dimension=P"
	Metric           string
	Value            float64 // in percent
}

// PublishedFigures lists those that reports show beside a user's own. The caller must not change them.
func PublishedFigures() []Figure { return publishedFigures() }

var publishedFigures = sync.OnceValue(func() []Figure {
	table := csv.NewReader(strings.NewReader(published))
	table.Comment = '#'
	rows, err := table.ReadAll()
	if err != nil {
		panic(err)
	}
	var figures []Figure
	for _, row := range rows[1:] {
		value, err := strconv.ParseFloat(row[8], 64)
		if err != nil {
			panic(err)
		}
		figures = append(figures, Figure{row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], value})
	}
	return figures
})
