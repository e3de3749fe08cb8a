package draft

import (
	"maps"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
)

// A picture is an image of a prompt. It is read only when a call is made.
type picture struct {
	id            string // changes when the image does
	before, after string // text around it
	load          func() ([]byte, error)
}

// A prompt is a call's message: texts, with all the pictures between each two.
type prompt struct {
	texts    []string
	pictures []picture
}

var imagesPlaceholder = regexp.MustCompile(`\{(` + framesPlaceholder + `|` + storyPlaceholder + `)\}`)

func newPrompt(template string, values texts, schema string, pictures []picture) prompt {
	all := texts{schemaPlaceholder: schema}
	maps.Copy(all, values)
	p := prompt{pictures: pictures}
	for _, piece := range imagesPlaceholder.Split(template, -1) {
		p.texts = append(p.texts, all.fill(piece))
	}
	return p
}

// walk visits the prompt in order. The last text comes with no picture.
func (p prompt) walk(visit func(text string, next *picture)) {
	text := p.texts[0]
	for _, later := range p.texts[1:] {
		for i := range p.pictures {
			visit(text+p.pictures[i].before, &p.pictures[i])
			text = p.pictures[i].after
		}
		text += later
	}
	visit(text, nil)
}

// identity differs between any two prompts that a model could tell apart.
func (p prompt) identity() string {
	var pieces []string
	p.walk(func(text string, next *picture) {
		if pieces = append(pieces, text); next != nil {
			pieces = append(pieces, next.id)
		}
	})
	return digest(pieces...)
}

// String shows the prompt to a person.
func (p prompt) String() string {
	var shown strings.Builder
	p.walk(func(text string, next *picture) {
		if shown.WriteString(text); next != nil {
			shown.WriteString("[image]")
		}
	})
	return shown.String()
}

func (p prompt) parts() (parts []chat.Part, err error) {
	p.walk(func(text string, next *picture) {
		if text != "" {
			parts = append(parts, chat.TextPart(text))
		}
		if next != nil && err == nil {
			var image []byte
			image, err = next.load()
			parts = append(parts, chat.ImagePart(image))
		}
	})
	return parts, err
}
