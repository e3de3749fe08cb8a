package pack

import "github.com/benchcut/benchcut/internal/model/request"

// inspect writes a dataset for Inspect's json_dataset, which finds images from the file's folder.
type inspect struct {
	dir *folder
	out *file
}

func newInspect(dir *folder, _ []*request.Plan, _ Options) format { return &inspect{dir: dir} }

func (d *inspect) add(r *request.Request) (err error) {
	if d.out == nil {
		if d.out, err = d.dir.create("dataset.jsonl"); err != nil {
			return err
		}
	}
	type message struct {
		Role    string    `json:"role"`
		Content []content `json:"content"`
	}
	user := message{Role: "user"}
	for _, part := range r.Parts {
		c := content{Type: "text", Text: part.Text}
		if part.File != nil {
			name, err := d.dir.copyIn(r, *part.File, "images")
			if err != nil {
				return err
			}
			c = content{Type: "image", Image: name}
		}
		user.Content = append(user.Content, c)
	}
	// The target is one string: Inspect takes a list to mean that any of its entries is right.
	a := about(r)
	return writeLine(d.out, struct {
		ID       string    `json:"id"`
		Input    []message `json:"input"`
		Target   string    `json:"target"`
		Metadata About     `json:"metadata"`
	}{r.ID, []message{user}, a.Answer, a})
}

func (*inspect) finish() error { return nil }
