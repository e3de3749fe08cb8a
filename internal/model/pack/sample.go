package pack

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
)

// About is what the formats for datasets say of a request, besides its message.
type About struct {
	ID      string   `json:"id" parquet:"id"`
	Task    string   `json:"task" parquet:"task"`
	Setting string   `json:"setting" parquet:"setting"`
	ClipID  string   `json:"clip_id" parquet:"clip_id"`
	ItemIDs []string `json:"item_ids" parquet:"item_ids,list"`
	// Answer is the right reply: values between commas, with unknown for one that has no gold.
	Answer string `json:"answer" parquet:"answer"`
}

const unknown = "?"

func about(r *request.Request) About {
	a := About{ID: r.ID, Task: r.Plan.Run.Task.Name, Setting: r.Plan.Run.Setting, ClipID: r.Clip.ID}
	answers := slices.Repeat([]string{unknown}, r.Records[0].Slots)
	for _, record := range r.Records {
		a.ItemIDs = append(a.ItemIDs, record.ItemID)
		answers[record.Slot] = cmp.Or(strings.Join(record.Gold, ","), unknown)
	}
	a.Answer = strings.Join(answers, ",")
	return a
}

// A content is a part of a message as chat templates take it. An image stands for the next of
// the sample's images.
type content struct {
	Type  string `json:"type" parquet:"type"`
	Text  string `json:"text,omitempty" parquet:"text"`
	Image string `json:"image,omitempty" parquet:"-"` // its name, where it is a file
}

// An image is laid out as the datasets library stores one. It takes a column for images only if
// every level of it is optional.
type image struct {
	Bytes []byte `parquet:"bytes,optional"`
	Path  string `parquet:"path,optional"`
}

// A sample is a request with its images read.
type sample struct {
	About
	Prompt  string    `json:"prompt" parquet:"prompt"` // the text alone
	Content []content `json:"content" parquet:"content,list"`
	Images  []image   `json:"-" parquet:"images,list,optional" parquet-element:",optional"`
}

func load(r *request.Request) (s sample, size int64, err error) {
	s.About, s.Images = about(r), []image{} // nil would be null
	for _, part := range r.Parts {
		if part.File == nil {
			s.Prompt += part.Text
			s.Content = append(s.Content, content{Type: "text", Text: part.Text})
			continue
		}
		data, err := r.Plan.Build.Read(*part.File)
		if err != nil {
			return s, 0, err
		}
		s.Content = append(s.Content, content{Type: "image"})
		s.Images = append(s.Images, image{data, filepath.Base(part.File.Path)})
		size += part.File.Size
	}
	return s, size + 2*int64(len(s.Prompt)), nil
}

var notInName = regexp.MustCompile(`\W+`)

// splitName is a request's split, fit for a file's name. A benchmark without splits is a test set.
func splitName(r *request.Request) string {
	return notInName.ReplaceAllString(cmp.Or(r.Split, "test"), "_")
}

// copyIn copies a file of the build below a folder of the pack, once, and returns its name there.
func (f *folder) copyIn(r *request.Request, file manifest.File, below string) (string, error) {
	_, rest, _ := strings.Cut(file.Path, "/")
	name := below + "/" + rest
	if _, err := os.Stat(f.path(name)); err == nil {
		return name, nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o777); err != nil {
		return "", err
	}
	to, err := os.Create(f.path(name))
	if err != nil {
		return "", err
	}
	return name, cmp.Or(r.Plan.Build.Copy(to, file), to.Close())
}

func writeLine(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
