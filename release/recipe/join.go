package recipe

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

// A Join reads several tables into one release, each by a TableRecipe. Rows with the same clip id
// describe one clip, and each may give a part of that description.
type Join struct {
	release *release.Release
	clips   map[string]*joinedClip
	items   map[[2]string]release.Position // by task and id
}

type joinedClip struct {
	release.Clip                  // Pos is that of the first row that describes it
	asked        release.Position // its first question, if it has one
}

// NewJoin returns a Join that adds the faults of rows to rel's Findings and Unread.
func NewJoin(rel *release.Release) *Join {
	return &Join{rel, map[string]*joinedClip{}, map[[2]string]release.Position{}}
}

// ReadClips reads a table that describes clips. A bad row keeps its clip from being built, which
// would otherwise be the whole video, or one of two spans.
func (j *Join) ReadClips(table *Table, by TableRecipe) error {
	rows, _, err := by.read(table)
	for _, row := range rows {
		if row.err == nil {
			row.err = j.addClip(row.clip)
		}
		if row.err != nil {
			finding := records.Finding(row.err)
			finding.Clip = row.clip.ID
			j.release.Findings = append(j.release.Findings, finding)
		}
	}
	return err
}

// ReadQuestions reads a table of one task's multiple-choice questions. A bad row gives no item, and
// its groups are among the incomplete ones.
func (j *Join) ReadQuestions(table *Table, by TableRecipe, task string) (
	items []release.Item, incomplete []release.Group, err error,
) {
	rows, findings, err := by.read(table)
	if err != nil {
		return nil, nil, err
	}
	if len(rows) == 0 {
		findings = append(findings,
			table.Header.Pos.Errorf(records.RuleBadValue, "", "the table has a header and no questions"))
	}
	j.release.Findings = append(j.release.Findings, findings...)
	items = make([]release.Item, 0, len(rows))
	for _, row := range rows {
		if row.item.Task = task; row.err == nil {
			row.err = j.addQuestion(row)
		}
		if row.err == nil {
			items = append(items, row.item)
			continue
		}
		finding := records.Finding(row.err)
		j.release.Findings = append(j.release.Findings, finding)
		j.release.Unread = append(j.release.Unread, release.UnreadItem{Task: task, Pos: finding.Position})
		incomplete = append(incomplete, row.item.Groups...)
	}
	return items, incomplete, nil
}

func (j *Join) addQuestion(row *joinedRow) error {
	key := [2]string{row.item.Task, row.item.ID}
	if first, taken := j.items[key]; taken {
		return atRow(row.item.Pos, repeatedID(row.idProgram, row.item.ID, first))
	}
	if err := j.addClip(row.clip); err != nil {
		return err
	}
	clip := j.clips[row.clip.ID]
	j.items[key], clip.asked = row.item.Pos, cmp.Or(clip.asked, row.item.Pos)
	return nil
}

// addClip adds what a row says of a clip, which must agree with what earlier rows said.
func (j *Join) addClip(part release.Clip) error {
	known := j.clips[part.ID]
	if known == nil {
		j.clips[part.ID] = &joinedClip{Clip: part}
		return nil
	}
	merged := known.Clip
	agrees := fill(&merged.YouTubeID, part.YouTubeID) && fill(&merged.URL, part.URL) &&
		fill(&merged.LocalFile, part.LocalFile) && fill(&merged.Source, part.Source) &&
		fill(&merged.Start, part.Start) && fill(&merged.End, part.End)
	// A row that gives an end and no start says that the clip starts at 0.
	if !agrees || known.End != 0 && part.End != 0 && known.Start != part.Start {
		return failure(part.Pos, ruleClipConflict, "",
			"clip %s has another video or span at %s; give each clip a name of its own",
			records.Quote(part.ID), known.Pos)
	}
	known.Clip = merged
	return nil
}

// fill sets a field that is empty, and reports whether the two values agree.
func fill[T string | time.Duration](field *T, value T) bool {
	*field = cmp.Or(*field, value)
	return *field == cmp.Or(value, *field)
}

// Clips lists the clips that have a question, by id. One with no reference is a local file of its name.
func (j *Join) Clips() (clips []release.Clip) {
	for _, id := range slices.Sorted(maps.Keys(j.clips)) {
		clip := j.clips[id].Clip
		if clip.Pos = j.clips[id].asked; clip.Pos.File == "" {
			continue
		}
		if clip.YouTubeID != "" {
			clip.Source, clip.URL = cmp.Or(clip.Source, "youtube"), ""
		}
		clip.Source = cmp.Or(clip.Source, "local")
		clip.FromCut = clip.Source == clipset.ExcerptSource
		if clip.End == 0 {
			clip.End, clip.EndIsLimit = release.NoEnd, true
		}
		clips = append(clips, clip)
	}
	return clips
}
