package multivation

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Restore gives the text of each of a story's points, and the images that any of them shows.
func (b *benchmark) Restore(clip release.Clip, folders []string) ([]release.Asset, error) {
	s := b.byID[clip.ID]
	if s == nil {
		return nil, fmt.Errorf("there is no story %q", clip.ID)
	}
	// One story at a time: a row of StoryReasoning comes with its whole page of images.
	b.datasets.Lock()
	defer b.datasets.Unlock()
	b.datasets.search(folders)

	var source sourceStory
	var err error
	if slices.ContainsFunc(s.points, func(p *point) bool { return p.context == nil }) {
		if s.dataset == ssid {
			source, err = b.datasets.ssidStory(s.mapping)
		} else {
			source, err = b.datasets.reasoningStory(s.mapping)
		}
		if err != nil {
			return nil, err
		}
	}
	var assets []release.Asset
	var shown []int
	for _, p := range s.points {
		text := p.context
		if text == nil {
			text = new(s.mapping.context(p, source.passages))
		}
		assets = append(assets, release.Asset{Name: p.contextAsset(), Data: append([]byte{}, *text...)})
		shown = append(shown, p.images...)
	}
	for place, text := range s.texts {
		assets = append(assets,
			release.Asset{Name: fmt.Sprintf("text-%02d.txt", place+1), Data: append([]byte{}, text...)})
		shown = append(shown, place)
	}
	slices.Sort(shown)
	for _, place := range slices.Compact(shown) {
		asset := release.Asset{Name: imageAsset(place)}
		if source.images != nil {
			asset.Data = []byte(source.images[place])
		} else if asset.Data, asset.Video, err = b.image(s.dataset, s.images[place]); err != nil {
			return nil, err
		}
		if asset.Video == "" {
			if asset.Data, err = asJPEG(asset.Data); err != nil {
				return nil, fmt.Errorf("the image %s is neither a complete JPEG nor a PNG: %w", s.images[place], err)
			}
		}
		assets = append(assets, asset)
	}
	return assets, nil
}

// A sourceStory is what a dataset has for each of a story's images.
type sourceStory struct {
	passages []passage
	images   []string // their bytes; nil where they are files of their own
}

// A missingError says which source the user has to download.
type missingError string

func (e missingError) Error() string { return string(e) }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

func missingf(format string, args ...any) error { return missingError(fmt.Sprintf(format, args...)) }

// datasets are the user's copies of the datasets, and what has been read of them.
type datasets struct {
	sync.Mutex
	folders []string
	files   map[string][]string // paths, by base name

	ssid      map[string]ssidSplit
	reasoning *reasoningIndex
}

// searchDepth reaches a dataset's files in Hugging Face's cache from that cache's top.
const searchDepth = 6

func (c *datasets) search(folders []string) {
	if c.files != nil && slices.Equal(folders, c.folders) {
		return
	}
	c.folders, c.files = slices.Clone(folders), map[string][]string{}
	c.ssid, c.reasoning = map[string]ssidSplit{}, nil
	visited := map[string]bool{}
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		target, err := filepath.EvalSymlinks(dir)
		if err != nil || visited[target] || depth > searchDepth {
			return
		}
		visited[target] = true
		entries, _ := os.ReadDir(dir) // what cannot be listed is reported as missing
		for _, entry := range entries {
			path, mode := filepath.Join(dir, entry.Name()), entry.Type()
			if mode&fs.ModeSymlink != 0 { // large datasets are often linked into place
				if info, err := os.Stat(path); err == nil {
					mode = info.Mode()
				}
			}
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case mode.IsDir():
				walk(path, depth+1)
			case mode.IsRegular():
				c.files[entry.Name()] = append(c.files[entry.Name()], path)
			}
		}
	}
	for _, folder := range folders {
		if abs, err := filepath.Abs(folder); err == nil {
			walk(abs, 0)
		}
	}
}

// image finds an image that is a file of its own or, for MovieBench, the clip that it is from.
func (c *datasets) image(dataset, name string) (data []byte, video string, err error) {
	for _, path := range c.files[name] {
		// SSID's images have bare numbers for names, as those of many datasets do.
		if dataset != ssid || strings.Contains(filepath.Dir(path), ssidImages) {
			data, err = os.ReadFile(path)
			return data, "", err
		}
	}
	switch dataset {
	case ssid:
		return nil, "", missingf("SSID's %s/%s was not found; download SSID's images and name their folder with %s",
			ssidImages, name, option.Media)
	case storyReasoning:
		return nil, "", missingf(
			"StoryReasoning's image %s was not found; name the folder storyreasoning_images with %s", name, option.Media)
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	for _, ext := range []string{".avi", ".mp4", ".mkv"} {
		if paths := c.files[stem+ext]; len(paths) > 0 {
			return nil, paths[0], nil
		}
	}
	return nil, "", missingf("neither MovieBench's image %s nor its clip %s.avi was found; "+
		"get the clips from LSMDC, which needs an account, and name their folder with %s", name, stem, option.Media)
}

const maxPixels = 50_000_000

// asJPEG leaves a JPEG's bytes as they are, and converts a PNG.
func asJPEG(data []byte) ([]byte, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || format == "jpeg" {
		return data, err
	}
	if config.Width*config.Height > maxPixels {
		return nil, fmt.Errorf("it has more than the limit of %d pixels", maxPixels)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var converted bytes.Buffer
	err = jpeg.Encode(&converted, decoded, &jpeg.Options{Quality: 95})
	return converted.Bytes(), err
}
