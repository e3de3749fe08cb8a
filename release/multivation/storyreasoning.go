package multivation

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release/internal/parquetfile"
)

// The columns of StoryReasoning's Parquet files. Hugging Face stores an image as a struct.
const (
	idColumn     = "story_id"
	storyColumn  = "story"
	imagesColumn = "images.bytes"
)

// A reasoningIndex says where each story is among the files of both splits.
type reasoningIndex struct {
	rows    map[records.ID]reasoningRow
	damaged error // of the first file that could not be read
}

type reasoningRow struct {
	path string
	row  int
}

var errOtherDataset = errors.New("not StoryReasoning")

// readColumns reads rows of one file, up to end or to its last.
func readColumns(path string, first, end int, names ...string) (columns [][][]string, err error) {
	f, err := os.Open(path)
	if err != nil {
		//nolint:errorlint // the lock must not get the path
		return nil, fmt.Errorf("%s: %v", filepath.Base(path), errors.Unwrap(err))
	}
	defer f.Close()
	file, err := parquetfile.Open(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	for _, name := range []string{idColumn, storyColumn, imagesColumn} {
		if column, found := file.Column(name); !found || column.IsList != (name == imagesColumn) {
			return nil, errOtherDataset
		}
	}
	for _, name := range names {
		column, _ := file.Column(name)
		rows, err := file.Read(column, first, min(end, file.Rows))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		columns = append(columns, rows)
	}
	return columns, nil
}

func (c *datasets) indexReasoning() *reasoningIndex {
	index := &reasoningIndex{rows: map[records.ID]reasoningRow{}}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if filepath.Ext(name) != ".parquet" {
			continue
		}
		for _, path := range c.files[name] {
			columns, err := readColumns(path, 0, 1<<30, idColumn)
			if errors.Is(err, errOtherDataset) {
				continue
			} else if err != nil {
				index.damaged = cmp.Or(index.damaged, err)
				continue
			}
			for row, id := range columns[0] {
				index.rows[records.ID(id[0])] = cmp.Or(index.rows[records.ID(id[0])], reasoningRow{path, row})
			}
		}
	}
	return index
}

func (c *datasets) reasoningStory(o *storyMapping) (story sourceStory, err error) {
	if c.reasoning == nil {
		c.reasoning = c.indexReasoning()
	}
	at, found := c.reasoning.rows[o.StoryID]
	switch {
	case !found && c.reasoning.damaged != nil:
		return story, missingf("StoryReasoning's story %s was not found, and may be in %v",
			o.StoryID, c.reasoning.damaged)
	case !found:
		return story, missingf(
			"StoryReasoning's story %s was not found; download the Parquet files of daniel3303/StoryReasoning "+
				"from Hugging Face, train and test, and name their folder with %s", o.StoryID, option.Media)
	}
	columns, err := readColumns(at.path, at.row, at.row+1, storyColumn, imagesColumn)
	if err != nil {
		return story, err
	}
	texts, images := splitStory(columns[0][0][0]), columns[1][0]
	for _, number := range o.Numbers {
		if number > len(images) {
			return story, fmt.Errorf("story %s has %d images, and the mapping expects an image %d; "+
				"this is another version of StoryReasoning", o.StoryID, len(images), number)
		}
		story.passages = append(story.passages, passage{number, texts[number]})
		story.images = append(story.images, images[number-1])
	}
	return story, nil
}

var (
	imageSpan    = regexp.MustCompile(`(?s)<gdi image(\d+)>(.*?)</gdi>`)
	groundingTag = regexp.MustCompile(`<gdi image\d+>|<gd[oal][^>]*>|</gd[oal]>`)
	blankLines   = regexp.MustCompile(`\n{3,}`)
)

// splitStory gives the plain text of each image, by its number.
func splitStory(tagged string) map[int]string {
	texts := map[int]string{}
	for _, span := range imageSpan.FindAllStringSubmatch(tagged, -1) {
		if number, err := strconv.Atoi(span[1]); err == nil {
			texts[number] = strings.TrimSpace(blankLines.ReplaceAllString(groundingTag.ReplaceAllString(span[2], ""),
				"\n\n"))
		}
	}
	return texts
}
