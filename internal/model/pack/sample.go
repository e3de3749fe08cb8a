package pack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// About is a request's metadata in the dataset formats.
type About struct {
	ID      string   `json:"id" parquet:"id"`
	Task    string   `json:"task" parquet:"task"`
	Setting string   `json:"setting" parquet:"setting"`
	ClipID  string   `json:"clip_id" parquet:"clip_id"`
	ItemIDs []string `json:"item_ids" parquet:"item_ids,list"`
	// Answer is the gold answers, separated by commas, with unknown for an item that has none. Each is
	// written as a reply would be, and is the first of those that count as right.
	Answer string `json:"answer" parquet:"answer"`
	// Labels is the clip's, as the text of a JSON object: each dataset has others, and a column has one type.
	Labels   string   `json:"labels,omitempty" parquet:"labels"`
	Captions []string `json:"captions,omitempty" parquet:"captions,list"`
}

const unknown = "?"

func about(r *request.Request) About {
	run := r.Plan.Run
	a := About{
		ID: r.ID, Task: run.Task.Name, Setting: run.Setting, ClipID: r.Clip.ID,
		Labels: string(r.Clip.Labels), Captions: r.Clip.Captions,
	}
	answers := slices.Repeat([]string{unknown}, r.Records[0].Slots)
	for _, record := range r.Records {
		a.ItemIDs = append(a.ItemIDs, record.ItemID)
		if right := rightAnswers(record); right != nil {
			answers[record.Slot] = written(record, right[0])
		}
	}
	a.Answer = strings.Join(answers, ",")
	return a
}

// A content is a part of a message as chat templates take it. In Parquet, an image stands for the
// next of the sample's images. Elsewhere a part names its file, under the key that is its type.
type content struct {
	Type   string `json:"type" parquet:"type"`
	Text   string `json:"text,omitempty" parquet:"text"`
	Image  string `json:"image,omitempty" parquet:"-"`
	Audio  string `json:"audio,omitempty" parquet:"-"`
	Video  string `json:"video,omitempty" parquet:"-"`
	Format string `json:"format,omitempty" parquet:"-"` // of audio or video, for Inspect
	Detail string `json:"detail,omitempty" parquet:"-"` // of an image, for Inspect
}

// typeOf is a kind of part as other tools call it.
func typeOf(kind chat.Kind) string {
	if kind == chat.Audio {
		return "audio"
	}
	return string(kind)
}

// contentOf describes a part whose file, if it has one, goes by name.
func contentOf(part request.Part, name string) content {
	c := content{Type: typeOf(part.Kind), Text: part.Text}
	switch part.Kind {
	case chat.Image:
		c.Image = name
	case chat.Audio:
		c.Audio = name
	case chat.Video:
		c.Video = name
	}
	return c
}

// A blob is a file as the datasets library stores one. It takes a column for images only if every
// level of it is optional.
type blob struct {
	Bytes []byte `parquet:"bytes,optional"`
	Path  string `parquet:"path,optional"`
}

// A sample is a request as a row of a dataset.
type sample struct {
	About
	System  string    `json:"system,omitempty" parquet:"system"`
	Detail  string    `json:"detail,omitempty" parquet:"detail"`
	Prompt  string    `json:"prompt" parquet:"prompt"` // the text alone
	Content []content `json:"content" parquet:"content,list"`
	Images  []blob    `json:"-" parquet:"images,list,optional" parquet-element:",optional"`
	Audio   *blob     `json:"-" parquet:"audio,optional"`
	Video   *blob     `json:"-" parquet:"video,optional"`
}

// sampleOf describes a request without reading its files, and adds it to the digest of the rows.
func (p *packer) sampleOf(r *request.Request) sample {
	s := sample{About: about(r), System: r.System, Detail: r.Plan.Run.Detail, Images: []blob{}} // nil would be null
	for _, part := range r.Parts {
		s.Prompt += part.Text
		s.Content = append(s.Content, contentOf(part, ""))
	}
	fmt.Fprintln(p.rows, s.About, s.System, r.Records[0].Digest)
	return s
}

// readFiles adds the request's files to its sample, and returns about how large that is.
func (s *sample) readFiles(r *request.Request) (size int64, err error) {
	for _, part := range r.Parts {
		if part.File == nil {
			continue
		}
		data, err := r.Plan.Build.Read(*part.File)
		if err != nil {
			return 0, err
		}
		switch file := (blob{data, path.Base(part.File.Path)}); part.Kind {
		case chat.Audio:
			s.Audio = &file
		case chat.Video:
			s.Video = &file
		default:
			s.Images = append(s.Images, file)
		}
		size += part.File.Size
	}
	return size + 2*int64(len(s.Prompt)), nil
}

var notInName = regexp.MustCompile(`\W+`)

// splitName is a request's split, fit for a file's name. A benchmark without splits is a test set.
func splitName(r *request.Request) string {
	return notInName.ReplaceAllString(cmp.Or(r.Split, "test"), "_")
}

// copyIn copies a part's file into the pack's folder for its kind, once, and returns its name there.
// Text has none.
func (f *folder) copyIn(r *request.Request, part request.Part) (string, error) {
	if part.File == nil {
		return "", nil
	}
	_, rest, _ := strings.Cut(part.File.Path, "/")
	name := typeOf(part.Kind) + "s/" + rest
	if _, err := os.Stat(f.path(name)); err == nil {
		return name, nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o777); err != nil {
		return "", err
	}
	return name, atomicfile.Fill(f.path(name), func(w io.Writer) error { return r.Plan.Build.Copy(w, *part.File) })
}

// A message is one turn, whose parts name files of the pack.
type message struct {
	Role    string    `json:"role"`
	Content []content `json:"content"`
}

// messages copies a request's files into the pack. The user's message comes last.
func (f *folder) messages(r *request.Request) ([]message, error) {
	var messages []message
	if r.System != "" {
		messages = append(messages, message{"system", []content{{Type: "text", Text: r.System}}})
	}
	user := message{Role: "user"}
	for _, part := range r.Parts {
		name, err := f.copyIn(r, part)
		if err != nil {
			return nil, err
		}
		user.Content = append(user.Content, contentOf(part, name))
	}
	return append(messages, user), nil
}

func writeLine(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
