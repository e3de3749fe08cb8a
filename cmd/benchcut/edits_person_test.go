package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/release"
)

const personFile = "person.jsonl"

// A sitter remembers each answer that a person ever gave, by what was shown and the item's key.
type sitter map[string][]string

// compareBaseline has the person find their answers and give some more. Then they give the same ones in
// the fresh folder, for the same score.
func (s *sequence) compareBaseline(fresh *folder, d design) {
	s.Helper()
	s.sit(s.kept, d.single, func(view annotate.View, key label.Key, shown string) []string {
		if got, want := view.Answers[key].Reply, s.person[shown]; !slices.Equal(got, want) {
			s.Fatalf("the person's answer to %s, %s, is %q; they gave %q to what it shows", view.ID, key, got, want)
		}
		if s.person[shown] != nil || s.rng.IntN(3) == 0 {
			return nil
		}
		s.person[shown] = []string{release.Letter(s.rng.IntN(3))}
		if view.Items[key].Kind == release.Rating {
			s.person[shown] = []string{strconv.Itoa(s.rng.IntN(5) - 2)}
		}
		return s.person[shown]
	})
	s.sit(fresh, d.single, func(_ annotate.View, _ label.Key, shown string) []string { return s.person[shown] })
	if fresh.glob(personFile) != nil {
		args := []string{"score", "--json", personFile}
		s.same("the person's score", s.kept.try(args...), fresh.try(args...))
	}
}

// sit opens each request of a baseline as the page does, and saves the answers that are not nil.
func (s *sequence) sit(
	f *folder, c condition, answer func(view annotate.View, key label.Key, shown string) []string,
) {
	s.Helper()
	build, err := manifest.Open(f.path("out"))
	if err != nil {
		s.Fatal(err)
	}
	opts := request.Options{Task: c.task, Setting: c.setting, Circular: c.circular}
	if c.shuffle {
		opts.Shuffle = new(uint64(7))
	}
	session, err := annotate.Baseline(annotate.Person{Build: build, Name: "pat", Out: f.path(personFile)}, opts)
	if err != nil {
		s.Fatal(err)
	}
	page := annotatetest.Serve(s, session)
	for id := "1"; id != ""; {
		view, hash := page.View(id), sha256.New()
		for _, part := range view.Parts {
			if fmt.Fprintln(hash, part.Text); part.Path != "" {
				fmt.Fprintln(hash, f.read("out/"+part.Path))
			}
		}
		sheet := label.Sheet{}
		for _, key := range view.Order {
			if reply := answer(view, key, fmt.Sprintf("%x %s", hash.Sum(nil), key)); reply != nil {
				sheet[key] = label.Answer{Reply: reply}
			}
		}
		if len(sheet) > 0 {
			page.Save(view.ID, sheet)
		}
		id = view.Next
	}
	if err := session.Close(); err != nil {
		s.Fatal(err)
	}
}
