package recipe

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// An input is a file that a recipe has read.
type input struct {
	source *source
	file   records.File
}

// UnreadFields lists the rows' fields that no program mentions. It reads the files again, so that
// other commands do not pay for it.
func (b *benchmark) UnreadFields() map[string][]string {
	r, named := b.recipe, map[string]bool{}
	var texts strings.Builder
	for _, p := range r.programs {
		texts.WriteString(p.text)
		for _, name := range trackFields(p).fields {
			named[plainName(name)] = true
		}
	}
	unread := map[string][]string{}
	for _, in := range b.inputs {
		names := map[string]bool{}
		for row := range in.source.rows(in.file, r.columnNames(), nil) {
			if cells, isList := row.value.([]any); isList && !in.source.hasHeader() {
				for i := range cells {
					if !strings.Contains(texts.String(), "["+strconv.Itoa(i)+"]") {
						names["column "+strconv.Itoa(i+1)] = true
					}
				}
			}
			if row.pos.Line == 0 {
				continue // the keys of a whole file are as likely to be ids as fields
			}
			eachKey(row.value, 1, func(key string) {
				if !named[plainName(key)] {
					names[key] = true
				}
			})
		}
		unread[in.file.Name] = slices.Sorted(maps.Keys(names))
	}
	return unread
}
