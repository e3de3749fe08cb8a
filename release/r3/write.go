package r3

import (
	"bytes"
	"encoding/csv"
	"errors"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A Question is a row of qas.parquet, with R3-FDT's columns first.
type Question struct {
	ID         string   `parquet:"QID"`
	Video      string   `parquet:"video"` // a clip's id
	Text       string   `parquet:"Question"`
	Options    []string `parquet:"Options,list"`
	Answer     int64    `parquet:"Answer_Index"` // from 0
	Type       string   `parquet:"question_type"`
	Provenance string   `parquet:"provenance"`
}

type (
	// A Chain is a line of chains.jsonl.
	Chain = chain[string]
	// A Node is an event or a mental state, with the ids of its EU or MSE questions.
	Node = node[string]
	// A Subchain is a result and its causes, with the ids of its CW and CH/W questions.
	Subchain = subchain[string]
)

// A writtenMapping names the benchmark, and the columns that R3-FDT does not have.
type writtenMapping struct {
	Name    string            `json:"name"`
	Columns map[string]string `json:"columns"`
	Videos  struct {
		Columns map[string]string `json:"columns"`
	} `json:"videos"`
}

// Encode gives the files, by name, of a release in R3-FDT's format.
func Encode(name string, clips []release.Clip, questions []Question, chains []Chain) (map[string][]byte, error) {
	m := writtenMapping{Name: name, Columns: map[string]string{"provenance": "provenance"}}
	m.Videos.Columns = map[string]string{"url": "url", "file": "file", "source": "source"}
	rows := [][]string{{"videoid", "duration", "start_sec", "youtube_id", "url", "file", "source"}}
	for _, c := range clips {
		length, start := release.Seconds(c.End-c.Start), release.Seconds(c.Start)
		rows = append(rows, []string{c.ID, length.String(), start.String(), c.YouTubeID, c.URL, c.LocalFile, c.Source})
	}
	var table, videos bytes.Buffer
	mappingText, mappingErr := jsonfile.Indented(m)
	chainsText, chainsErr := jsonfile.Lines(chains)
	err := errors.Join(mappingErr, chainsErr, parquet.Write(&table, questions), csv.NewWriter(&videos).WriteAll(rows))
	return map[string][]byte{
		"qas.parquet": table.Bytes(), videosName: videos.Bytes(), chainsName: chainsText, mappingName: mappingText,
	}, err
}
