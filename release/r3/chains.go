package r3

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A chain is a line of chains.jsonl, which schemas/r3-chain.schema.json describes. Its ids are
// written as strings, and read from strings or numbers.
type chain[ID ~string] struct {
	ID         ID             `json:"id"`
	Task       string         `json:"task,omitempty"`
	Video      string         `json:"video"`
	Nodes      []node[ID]     `json:"nodes"`
	Subchains  []subchain[ID] `json:"subchains"`
	Provenance string         `json:"provenance,omitempty"`
}

type node[ID ~string] struct {
	ID        ID     `json:"id"`
	Kind      string `json:"kind"`
	Text      string `json:"text"`
	Questions []ID   `json:"questions,omitempty"`
}

type subchain[ID ~string] struct {
	ID     ID   `json:"id"`
	Causes []ID `json:"causes"`
	Result ID   `json:"result"`
	Why    []ID `json:"why,omitempty"`
	How    []ID `json:"how,omitempty"`
}

const ruleDangling = "dangling-reference"

func (r *reader) readChains(file records.File) {
	r.list(file)
	schema := records.OwnSchema("r3-chain.schema.json")
	seen := map[*set]map[records.ID]release.Position{}
	for record, err := range file.Rows() {
		if err != nil {
			r.unreadable(err)
			return
		}
		l := linker{pos: record.Pos}
		if findings := schema.Decode(record, &l.chain); len(findings) > 0 {
			r.release.Findings = append(r.release.Findings, findings...)
			continue
		}
		if l.set = r.set(l.Task); l.Task == "" {
			l.set = cmp.Or(r.set("dx"), r.sets[0])
		}
		if l.set == nil {
			r.findings = append(r.findings,
				l.pos.Errorf(ruleDangling, "task", "no table has the task %s", records.Quote(l.Task)))
			continue
		}
		if seen[l.set] == nil { // the chains replace what the table's columns say
			seen[l.set] = map[records.ID]release.Position{}
			for _, q := range l.set.questions {
				q.Groups = nil
			}
		}
		if first, repeated := seen[l.set][l.ID]; repeated {
			r.findings = append(r.findings,
				l.pos.Errorf("repeated-id", "id", "%s is also the id on line %d", quote(l.ID), first.Line))
			continue
		}
		seen[l.set][l.ID] = l.pos
		l.link()
		r.findings = append(r.findings, l.findings...)
	}
	for _, s := range r.sets {
		for _, q := range s.questions {
			if seen[s] != nil && len(q.Groups) == 0 {
				r.findings = append(r.findings, q.Pos.Warnf("unchained", "",
					"no chain has question %s, so it counts for accuracy alone", records.Quote(q.ID)))
			}
		}
	}
}

func quote(id records.ID) string { return records.Quote(string(id)) }

// A linker checks one chain and puts its questions into their groups.
type linker struct {
	chain[records.ID]
	set      *set
	pos      release.Position
	findings []release.Finding
}

func (l *linker) errorf(rule, field, format string, args ...any) {
	l.findings = append(l.findings, l.pos.Errorf(rule, field, format, args...))
}

// link gives a subchain its own questions and those of its nodes, and the chain all of them.
func (l *linker) link() {
	whole := release.Group{By: byChain, Name: string(l.ID)}
	nodes := map[records.ID]node[records.ID]{}
	for i, n := range l.Nodes {
		field := fmt.Sprintf("nodes[%d]", i)
		if _, repeated := nodes[n.ID]; repeated {
			l.errorf("repeated-id", field+".id", "two nodes have the id %s", quote(n.ID))
		}
		nodes[n.ID] = n
		kind := typeMind
		if n.Kind == "event" {
			kind = typeEvent
		}
		l.checkQuestions(field+".questions", n.Questions, kind)
		l.join(whole, n.Questions)
	}
	seen := map[records.ID]bool{}
	for i, sub := range l.Subchains {
		field := fmt.Sprintf("subchains[%d]", i)
		if seen[sub.ID] {
			l.errorf("repeated-id", field+".id", "two subchains have the id %s", quote(sub.ID))
		}
		seen[sub.ID] = true
		l.checkQuestions(field+".why", sub.Why, typeWhy)
		l.checkQuestions(field+".how", sub.How, typeHow)
		part := release.Group{By: bySubchain, Name: string(l.ID + "/" + sub.ID)}
		own := slices.Concat(sub.Why, sub.How)
		l.join(whole, own)
		l.join(part, own)
		for _, id := range append([]records.ID{sub.Result}, sub.Causes...) {
			n, found := nodes[id]
			if !found {
				l.errorf(ruleDangling, field, "the chain has no node %s", quote(id))
				l.set.incomplete[whole], l.set.incomplete[part] = true, true
			}
			l.join(part, n.Questions)
		}
	}
	if cycle := l.findCycle(); cycle != nil {
		l.errorf("cycle", "subchains", "a node is among its own causes: %s",
			records.Quote(strings.Join(cycle, " -> ")))
	}
}

func (l *linker) join(group release.Group, ids []records.ID) {
	for _, id := range ids {
		if q := l.set.byID[string(id)]; q == nil {
			l.set.incomplete[group] = true
		} else {
			q.Groups = withGroup(q.Groups, group)
		}
	}
}

// checkQuestions also gives a question the type of its place, where its table gives none.
func (l *linker) checkQuestions(field string, ids []records.ID, kind string) {
	for _, id := range ids {
		q := l.set.byID[string(id)]
		if q == nil {
			l.errorf(ruleDangling, field, "task %s has no readable question %s", l.set.task, quote(id))
			continue
		}
		if l.Video != "" && q.ClipID != stem(l.Video) {
			l.errorf("chain-mismatch", field, "question %s (%s) is on video %s, and the chain on %s",
				quote(id), q.Pos, records.Quote(q.ClipID), records.Quote(l.Video))
		}
		if q.kind = cmp.Or(q.kind, kind); q.kind != kind {
			l.errorf("chain-mismatch", field, "question %s (%s) is of type %s, expected %s here",
				quote(id), q.Pos, records.Quote(q.kind), kind)
		}
	}
}

// findCycle gives a path from cause to result that ends where it began, or nil.
func (l *linker) findCycle() []string {
	results := map[records.ID][]records.ID{}
	for _, sub := range l.Subchains {
		for _, cause := range sub.Causes {
			results[cause] = append(results[cause], sub.Result)
		}
	}
	var path []string
	onPath, done := map[records.ID]bool{}, map[records.ID]bool{}
	var visit func(id records.ID) []string
	visit = func(id records.ID) []string {
		if onPath[id] {
			return append(path[slices.Index(path, string(id)):], string(id))
		}
		if done[id] {
			return nil
		}
		path, onPath[id] = append(path, string(id)), true
		for _, result := range results[id] {
			if cycle := visit(result); cycle != nil {
				return cycle
			}
		}
		path, onPath[id], done[id] = path[:len(path)-1], false, true
		return nil
	}
	for _, n := range l.Nodes {
		if cycle := visit(n.ID); cycle != nil {
			return cycle
		}
	}
	return nil
}
