package pack

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/request"
)

// The limits of one input file of OpenAI's Batch API.
const (
	batchMaxBytes    = 200_000_000
	batchMaxRequests = 50_000
)

// batch writes input files for the Batch API.
type batch struct{ shards[plain] }

// plain is the writer of a format that has no trailer.
type plain struct{ io.Writer }

func (plain) Close() error { return nil }

func newBatch(p *packer) format {
	return &batch{shards: shards[plain]{
		dir: p.dir, ext: ".jsonl", maxBytes: min(p.ShardBytes, batchMaxBytes), maxRecords: batchMaxRequests,
		begin: func(w io.Writer) plain { return plain{w} },
	}}
}

func (b *batch) add(r *request.Request) error {
	body, err := r.Body()
	if err != nil {
		return err
	}
	id, _ := json.Marshal(r.ID) // a string always can be
	opening, closing := fmt.Sprintf(`{"custom_id":%s,"method":"POST","url":"/v1/chat/completions","body":`, id), "}\n"
	size := int64(len(opening)+len(closing)) + body.Size()
	if size > b.maxBytes {
		return fmt.Errorf("this request alone has %d bytes, and a file may have %d; "+
			"raise %s, or scale its frames down with %s", size, b.maxBytes, shardSizeOption, config.MaxSide)
	}
	w, err := b.next("batch", size)
	if err == nil {
		_, err = io.WriteString(w, opening)
	}
	if err == nil {
		err = body.Copy(w)
	}
	if err == nil {
		_, err = io.WriteString(w, closing)
	}
	return err
}
