package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// assign gives each of one file's entries to the run that it belongs to.
func (im *importer) assign(entries []*entry) error {
	var withoutTask []*entry // they name no task
	tasks := im.Release.Tasks()
	for _, e := range entries {
		task, conditions, isRequest := parseRequestID(e.id, tasks)
		if !isRequest && e.task == "" {
			withoutTask = append(withoutTask, e)
			continue
		}
		if !isRequest {
			named, err := gold.FindTask(im.Release, e.task)
			if err != nil {
				return fmt.Errorf("%s: the release has no task %s, only %s; correct or remove the line's task",
					e.pos, records.Quote(e.task), gold.TaskNames(tasks))
			}
			task = named.Name
		}
		var err error
		switch key := im.key(task); {
		case key == nil:
			im.skipped.add(otherTask, e)
		case !isRequest:
			e.item = itemID(key, e.id)
			err = im.addItem(key, e)
		case im.Setting != "" && im.Setting != conditions.Setting:
			err = option.Errorf("%s: the request %s was asked in the setting %s; leave out %s",
				e.pos, e.name(), conditions.Setting, config.Setting)
		default:
			e.request = e.id
			im.add(key, conditions, e)
		}
		if err != nil {
			return err
		}
	}
	return im.inferTasks(withoutTask)
}

// An itemMatch is the item of one task that an entry answers, or else the reason why there is none.
type itemMatch struct{ item, reason string }

// inferTasks finds the task of entries that name none from their items, if that is unambiguous.
func (im *importer) inferTasks(entries []*entry) error {
	keys := slices.DeleteFunc(slices.Clone(im.keys), func(key *gold.Key) bool {
		return im.pack != nil && im.packed(key.Task.Name) == nil
	})
	matches := map[*gold.Key][]itemMatch{}
	for _, key := range keys {
		matches[key] = im.matchItems(key, entries)
	}
	candidates := make([][]*gold.Key, len(entries)) // the tasks that have each entry's item
	common := slices.Clone(keys)                    // those that have all
	for i := range entries {
		lacks := func(key *gold.Key) bool { return matches[key][i].item == "" }
		if candidates[i] = slices.DeleteFunc(slices.Clone(keys), lacks); len(candidates[i]) > 0 {
			common = slices.DeleteFunc(common, lacks)
		}
	}
	likeliest, why := im.likeliest(common, entries)
	for i, e := range entries {
		if len(candidates[i]) == 0 {
			reason := ""
			for _, key := range keys {
				if reason == "" || reason == unknownID || reason == unknownText {
					reason = matches[key][i].reason
				}
			}
			im.skipped.add(cmp.Or(reason, notInPack), e)
			continue
		}
		key := candidates[i][0]
		if len(candidates[i]) > 1 {
			if likeliest == nil {
				var tasks []release.Task
				for _, key := range candidates[i] {
					tasks = append(tasks, key.Task)
				}
				return option.Errorf("%s: %s is an item of several tasks; choose one with %s: %s",
					e.pos, e.name(), option.Task, gold.TaskNames(tasks))
			}
			key = likeliest
			im.note("Assumed task %s, the %s one that has all the items of %s.", key.Task.Name, why, e.pos.File)
		}
		if err := e.submitted[key.Task.Name].Err; err != nil {
			return err
		}
		e.item, e.answer = matches[key][i].item, e.submitted[key.Task.Name].Answer
		if err := im.addItem(key, e); err != nil {
			return err
		}
	}
	return nil
}

// likeliest chooses among the tasks that have all of a file's items, and says how. It is nil where none stands out.
func (im *importer) likeliest(keys []*gold.Key, entries []*entry) (_ *gold.Key, why string) {
	// A submission's values tell its answer type, even if some are bad.
	fitting := slices.DeleteFunc(slices.Clone(keys), func(key *gold.Key) bool {
		fits, fails := 0, 0
		for _, e := range entries {
			if answer := e.submitted[key.Task.Name]; answer.Err != nil {
				fails++
			} else if answer.Answer != nil {
				fits++
			}
		}
		return fails > fits
	})
	if len(fitting) > 0 {
		keys = fitting
	}
	if len(keys) == 1 {
		return keys[0], "only"
	}
	usual := gold.UsualTasks(im.Release)
	keys = slices.DeleteFunc(slices.Clone(keys), func(key *gold.Key) bool {
		return !slices.ContainsFunc(usual, func(task release.Task) bool { return task.Name == key.Task.Name })
	})
	if len(keys) == 1 {
		return keys[0], "usual"
	}
	return nil, ""
}

func (im *importer) matchItems(key *gold.Key, entries []*entry) []itemMatch {
	inPack := set{} // a pack may have asked what the release now has under another id
	if packed := im.packed(key.Task.Name); packed != nil {
		for _, record := range packed.Records {
			inPack[record.ItemID] = true
		}
	}
	matches := make([]itemMatch, len(entries))
	var samples *matcher
	for i, e := range entries {
		submitted := e.submitted[key.Task.Name]
		id := itemID(key, cmp.Or(submitted.ItemID, e.id))
		switch _, found := key.Item(id); {
		case e.sample != nil:
			if samples == nil {
				samples = newMatcher(key, len(im.keys) == 1)
			}
			matches[i].item, matches[i].reason = samples.match(e.sample)
		case submitted.Changed:
			matches[i].reason = changed
		case found || inPack[id]:
			matches[i].item = id
		case im.Task != "" && len(im.Release.Tasks()) > 1:
			matches[i].reason = "whose id is not in task " + im.Task + " of the release"
		default:
			matches[i].reason = unknownID
		}
	}
	return matches
}

// itemID removes the ".0" that a data frame adds to a whole number, unless the release has that exact id.
func itemID(key *gold.Key, id string) string {
	whole := strings.TrimSuffix(id, ".0")
	if _, found := key.Item(id); found || strings.Trim(whole, "0123456789") != "" {
		return id
	}
	return whole
}

// packed is nil where there is no pack, or it lacks the task.
func (im *importer) packed(task string) *prediction.Set {
	if i := slices.IndexFunc(im.pack, func(s *prediction.Set) bool { return s.Run.Task.Name == task }); i >= 0 {
		return im.pack[i]
	}
	return nil
}

// addItem adds an entry that does not say how its item was asked.
func (im *importer) addItem(key *gold.Key, e *entry) error {
	task := key.Task
	var conditions prediction.Conditions
	conditions.Setting = cmp.Or(im.Setting, task.Settings[0])
	switch packed := im.packed(task.Name); {
	case packed != nil && packed.Run.Circular:
		return fmt.Errorf("%s: the pack asks %s once for each rotation; give the request's id as custom_id",
			e.pos, e.name())
	case packed != nil && im.Setting != "" && im.Setting != packed.Run.Setting:
		return option.Errorf("the pack has the setting %s; leave out %s", packed.Run.Setting, config.Setting)
	case packed != nil:
		conditions = packed.Run.Conditions
	case im.Setting == "" && len(task.Settings) > 1 && im.find(key, conditions) == nil:
		im.note("Assumed the setting %s for task %s; %s selects another: %s.", conditions.Setting, task.Name,
			config.Setting, strings.Join(task.Settings[1:], ", "))
	}
	im.add(key, conditions, e)
	return nil
}

func (im *importer) find(key *gold.Key, c prediction.Conditions) *run {
	for _, r := range im.runs {
		if r.key == key && prediction.SameVariant(r.conditions, c) {
			return r
		}
	}
	return nil
}

func (im *importer) add(key *gold.Key, c prediction.Conditions, e *entry) {
	r := im.find(key, c)
	if r == nil {
		r = &run{key: key, conditions: c}
		im.runs = append(im.runs, r)
	}
	r.entries = append(r.entries, e)
}
