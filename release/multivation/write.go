package multivation

import (
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A Story is one story of a release that is to be written.
type Story struct {
	Clip   string // the clip that it was made from
	Images []Image
	Points []Point
}

// An Image is one of a Story's images, and its text.
type Image struct {
	JPEG []byte
	Text string
}

// A Point is a behaviour and its four questions.
type Point struct {
	Character, Behaviour string
	Images               int // how many of the story's images lead up to it
	// The options of each task, in the order in which they are lettered.
	MaslowDefinition, MaslowPractical, ReissDefinition, ReissPractical []Choice
	Provenance                                                         string
}

// A Choice is one option.
type Choice struct {
	Text  string
	Right bool
}

type writtenStory struct {
	storyRecord
	Clip   string                 `json:"source_clip"`
	Points map[string]pointRecord `json:"questions"`
}

// WrittenImages is a pattern for the names that Encode gives to pictures.
const WrittenImages = "data/" + imagesFolder + "/story_*_image_*.jpg"

// Encode gives the files, by slash-separated name, of a release with these stories, numbered from 1.
func Encode(name string, stories []Story) (map[string][]byte, error) {
	files := map[string][]byte{}
	written := make([]writtenStory, len(stories))
	for i, s := range stories {
		w := writtenStory{storyRecord{ID: i + 1, Dataset: "own"}, s.Clip, map[string]pointRecord{}}
		for n, picture := range s.Images {
			path := fmt.Sprintf("%s/story_%d_image_%d.jpg", imagesFolder, w.ID, n+1)
			files["data/"+path] = picture.JPEG
			w.Frames = append(w.Frames, frameRecord{Order: n + 1, Path: path, Text: picture.Text})
		}
		for n, p := range s.Points {
			w.Points[fmt.Sprintf("%d_%d", w.ID, n+1)] = p.record(w.Frames[:p.Images])
		}
		written[i] = w
	}
	var err error
	if files["data/"+ownName], err = jsonfile.Indented(ownBenchmark{Name: name}); err != nil {
		return nil, err
	}
	files["data/"+mainName], err = jsonfile.Indented(written)
	return files, err
}

func (p Point) record(frames []frameRecord) pointRecord {
	behaviour := fmt.Sprintf("Behaviour of %s: %s", p.Character, strings.TrimRight(p.Behaviour, ". ")+". ")
	r := pointRecord{
		Character: p.Character, Provenance: p.Provenance,
		Stem:      behaviour + "Why do they do this?",
		MaslowStd: behaviour + "Which of Maslow's needs move them to it?",
		ReissStd:  behaviour + "Which of Reiss's basic desires move them to it?",
	}
	var texts []string
	for _, frame := range frames {
		r.Paths = append(r.Paths, frame.Path)
		if frame.Text != "" {
			texts = append(texts, frame.Text)
		}
	}
	r.Context = new(strings.Join(texts, " "))
	r.MaslowOptions, r.MaslowAnswer = lettered(p.MaslowPractical)
	r.ReissOptions, r.ReissAnswer = lettered(p.ReissPractical)
	r.MaslowStdOptions, r.MaslowStdAnswer = lettered(p.MaslowDefinition)
	r.ReissStdOptions, r.ReissStdAnswer = lettered(p.ReissDefinition)
	return r
}

func lettered(choices []Choice) (options, answer []string) {
	for i, choice := range choices {
		options = append(options, release.Letter(i)+": "+choice.Text)
		if choice.Right {
			answer = append(answer, release.Letter(i))
		}
	}
	return options, answer
}
