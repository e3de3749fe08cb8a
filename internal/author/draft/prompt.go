package draft

import (
	"regexp"

	"github.com/benchcut/benchcut/internal/model/chat"
)

// A picture is an image of a prompt. It is read only when a call is made.
type picture struct {
	id            string // changes when the image does
	before, after string // text around it
	load          func() ([]byte, error)
}

// A prompt is a call's message, in which texts and pictures alternate.
type prompt []piece

// A piece is a text or, if it can be loaded, a picture with its id.
type piece struct {
	text string
	load func() ([]byte, error)
}

var imagesPlaceholder = regexp.MustCompile(`\{(` + framesPlaceholder + `|` + storyPlaceholder + `)\}`)

// newPrompt puts all the pictures wherever the template has {frames} or {story}.
func newPrompt(template string, values texts, pictures []picture) (p prompt) {
	sections := imagesPlaceholder.Split(template, -1)
	text := values.fill(sections[0])
	for _, section := range sections[1:] {
		for _, picture := range pictures {
			p = append(p, piece{text: text + picture.before}, piece{picture.id, picture.load})
			text = picture.after
		}
		text += values.fill(section)
	}
	return append(p, piece{text: text})
}

// identity differs between any two prompts that a model could tell apart.
func (p prompt) identity() string {
	var all []string
	for _, piece := range p {
		all = append(all, piece.text)
	}
	return digest(all...)
}

// String shows the prompt to a person.
func (p prompt) String() (shown string) {
	for _, piece := range p {
		if piece.load != nil {
			piece.text = "[image]"
		}
		shown += piece.text
	}
	return shown
}

func (p prompt) parts() (parts []chat.Part, err error) {
	for _, piece := range p {
		if piece.load != nil {
			image, err := piece.load()
			if err != nil {
				return nil, err
			}
			parts = append(parts, chat.ImagePart(image))
		} else if piece.text != "" {
			parts = append(parts, chat.TextPart(piece.text))
		}
	}
	return parts, nil
}
