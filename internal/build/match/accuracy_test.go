//go:build peers

package match

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/media"
)

var corpusDir = flag.String("corpus", "", "keep the accuracy test's videos in this folder, and use them again")

const clipStart = 10 // seconds

var shifts = []float64{0.2, 0.3, 0.5, 1, 2.5, 5, 10}

// TestAccuracy prints the table of docs/reference/verify.md. Run it with -v.
func TestAccuracy(t *testing.T) {
	dir := cmp.Or(*corpusDir, t.TempDir())
	for _, half := range []string{tuning, heldOut} {
		t.Run(half, func(t *testing.T) {
			var videos []video
			for _, r := range reels {
				if r.half == half {
					videos = append(videos, load(t, r, filepath.Join(dir, r.name)))
				}
			}
			var table [2]tally
			for i, v := range videos {
				another := videos[(i+1)%len(videos)]
				for _, p := range v.pairs(t, another) {
					table[0].add(t, p, true)
					table[1].add(t, p, false)
				}
				for _, p := range v.searches(t, another) {
					table[0].search(t, p, true)
					table[1].search(t, p, false)
				}
			}
			t.Log(printTable(half, table))
			for _, column := range table {
				if column.recodesMissed*50 > column.recodes {
					t.Errorf("%d of %d re-encodes were not called same; the target is 2%%", column.recodesMissed, column.recodes)
				}
			}
		})
	}
}

// A video is a reel, decoded once in each encoding.
type video struct {
	reel
	original *media.Source
	uploads  []*media.Sketch
}

func load(t *testing.T, r reel, dir string) video {
	r.make(t, dir)
	v := video{reel: r, original: open(t, filepath.Join(dir, original.file))}
	for _, u := range uploads {
		sketch, err := open(t, filepath.Join(dir, u.file)).Scan(t.Context(), 0, seconds(r.seconds()))
		if err != nil {
			t.Fatal(err)
		}
		v.uploads = append(v.uploads, sketch)
	}
	return v
}

type kind int

const (
	recoded kind = iota
	shifted
	other
)

// A pair is the authors' clip, as a build fingerprints it, and ours.
type pair struct {
	name    string
	kind    kind
	shift   time.Duration
	authors *frames.Fingerprint
	ours    *media.Sketch
}

func (v video) pairs(t *testing.T, another video) []pair {
	var pairs []pair
	length := seconds(v.clip)
	add := func(k kind, authors *frames.Fingerprint, upload int, what string, shift time.Duration, ours *media.Sketch) {
		pairs = append(pairs, pair{fmt.Sprintf("%s, %s, %s", v.name, uploads[upload].file, what), k, shift, authors, ours})
	}
	random := rand.New(rand.NewPCG(1, uint64(len(v.name))))
	for _, start := range []time.Duration{0, seconds(3.21), seconds(clipStart), seconds(14.5), seconds(2 * clipStart)} {
		authors := fingerprint(t, v.original, start, start+length)
		for i, whole := range v.uploads {
			add(recoded, authors, i, fmt.Sprint("from ", start), 0, excerpt(whole, start, length))
			switch start {
			case seconds(clipStart):
				for _, by := range shifts {
					for _, shift := range []time.Duration{seconds(by), -seconds(by)} {
						add(shifted, authors, i, fmt.Sprint("shifted by ", shift), shift, excerpt(whole, start+shift, length))
					}
				}
				add(other, authors, i, "another video", 0, excerpt(another.uploads[i], 0, length))
			case 0, seconds(2 * clipStart):
				// The reel's two ends overlap unless the clip is short.
				short := seconds(15)
				elsewhere := seconds(v.seconds()) - short - time.Duration(random.Int64N(int64(4*time.Second)))
				from, to := time.Duration(0), elsewhere
				if start > 0 {
					from, to = to, from
				}
				add(other, fingerprint(t, v.original, from, from+short), i, fmt.Sprint("another part, ", from, " and ", to), 0, excerpt(whole, to, short))
			}
		}
	}
	return pairs
}

// searches are pairs for Find: ours is a whole upload, and the stated span is off by the shift.
func (v video) searches(t *testing.T, another video) []pair {
	var pairs []pair
	authors := fingerprint(t, v.original, seconds(clipStart), seconds(clipStart+v.clip))
	for i, whole := range v.uploads {
		name := fmt.Sprintf("%s, %s, ", v.name, uploads[i].file)
		for _, shift := range []time.Duration{seconds(0.5), seconds(-7.3), seconds(12.2)} {
			pairs = append(pairs, pair{fmt.Sprint(name, "sought ", shift, " away"), shifted, shift, authors, whole})
		}
		pairs = append(pairs, pair{name + "sought in another video", other, 0, authors, another.uploads[i]})
	}
	return pairs
}

// sides gives what is compared, and the largest error that an offset may have.
func (p *pair) sides(withSound bool) (authors frames.Fingerprint, ours media.Sketch, worstError time.Duration) {
	authors, ours = *p.authors, *p.ours
	if withSound {
		return authors, ours, 100 * time.Millisecond
	}
	authors.Sound, ours.Audio = nil, nil
	p.name += ", without sound"
	return authors, ours, 500 * time.Millisecond
}

// A tally is one column of the table.
type tally struct {
	recodes, recodesMissed, recodesWeak     int
	shifts, shiftsSame, shiftsFound         int
	smallShifts, smallShiftsSame            int
	others, othersSame, othersCalledShifted int
	errors                                  []time.Duration
	sought, soughtFound                     int
	searches, searchesWrong                 int
}

func (c *tally) search(t *testing.T, p pair, withSound bool) {
	authors, ours, worstError := p.sides(withSound)
	start, err := Find(t.Context(), decoded{&ours}, entry(&authors), seconds(clipStart)+p.shift)
	if c.searches++; p.kind == shifted {
		c.sought++
	}
	switch {
	case err != nil && !errors.Is(err, ErrNoMatch):
		t.Fatal(err)
	case err != nil && p.kind == shifted:
		t.Logf("%s: %v", p.name, err)
	case err != nil:
	case p.kind == other || (start-seconds(clipStart)).Abs() > worstError:
		c.searchesWrong++
		t.Errorf("%s: found at %v", p.name, start)
	default:
		c.soughtFound++
	}
}

func (c *tally) add(t *testing.T, p pair, withSound bool) {
	authors, ours, worstError := p.sides(withSound)
	var trace frames.Trace
	trace.Add(&ours)
	m, err := authors.Locate(&trace, frames.Search{Reach: Reach})
	if err != nil {
		t.Fatal(err)
	}
	same := m.Found && !m.Moved
	small := p.kind == shifted && p.shift.Abs() < 500*time.Millisecond
	if same && p.kind != recoded && (withSound || !small) {
		t.Errorf("%s: called same: %+v", p.name, m)
	}
	count := func(n *int, happened bool) {
		if happened {
			*n++
		}
	}
	note := func(n *int, happened bool) {
		if count(n, happened); happened {
			t.Logf("%s: %+v", p.name, m)
		}
	}
	switch p.kind {
	case recoded:
		c.recodes++
		note(&c.recodesMissed, !same)
		count(&c.recodesWeak, same && m.Doubt != "")
	case other:
		c.others++
		count(&c.othersSame, same)
		note(&c.othersCalledShifted, m.Moved)
	case shifted:
		c.shifts++
		count(&c.shiftsSame, same && !small)
		count(&c.smallShifts, small)
		count(&c.smallShiftsSame, same && small)
		note(new(int), !m.Found)
		if m.Moved {
			c.shiftsFound++
			c.errors = append(c.errors, (m.Start + p.shift).Abs())
			if (m.Start + p.shift).Abs() > worstError {
				t.Errorf("%s: the shift is wrong: %+v", p.name, m)
			}
		}
	}
}

func printTable(half string, columns [2]tally) string {
	var table strings.Builder
	fmt.Fprintf(&table, "\n| %s, %d pairs | With sound | Without |\n|---|---|---|\n", half, columns[0].recodes+columns[0].shifts+columns[0].others)
	row := func(name string, cell func(tally) string) {
		fmt.Fprintf(&table, "| %s | %s | %s |\n", name, cell(columns[0]), cell(columns[1]))
	}
	of := func(some, all int) string { return fmt.Sprintf("%d of %d", some, all) }
	row("Another video or another part called `same`", func(c tally) string { return of(c.othersSame, c.others) })
	row("Shifted by 0.5 to 10 s called `same`", func(c tally) string { return of(c.shiftsSame, c.shifts-c.smallShifts) })
	row("Shifted by 0.2 or 0.3 s called `same`", func(c tally) string { return of(c.smallShiftsSame, c.smallShifts) })
	row("Re-encode called anything but `same`", func(c tally) string { return of(c.recodesMissed, c.recodes) })
	row("Re-encode called `same`, but weak", func(c tally) string { return of(c.recodesWeak, c.recodes) })
	row("Shifted called `shifted`", func(c tally) string { return of(c.shiftsFound, c.shifts) })
	row("Another video or another part called `shifted`", func(c tally) string { return of(c.othersCalledShifted, c.others) })
	row("Error of `shift_sec`, median and largest", func(c tally) string {
		if len(c.errors) == 0 {
			return "none measured"
		}
		slices.Sort(c.errors)
		return fmt.Sprintf("%.3f s, %.3f s", c.errors[len(c.errors)/2].Seconds(), slices.Max(c.errors).Seconds())
	})
	row("`build --match` finds a clip that is there", func(c tally) string { return of(c.soughtFound, c.sought) })
	row("`build --match` takes a wrong place or video", func(c tally) string { return of(c.searchesWrong, c.searches) })
	return table.String()
}

// decoded is a Source that was scanned beforehand.
type decoded struct{ whole *media.Sketch }

func (d decoded) Scan(_ context.Context, start, end time.Duration) (*media.Sketch, error) {
	return excerpt(d.whole, start, end-start), nil
}

// excerpt is what Scan gives for a span, taken from a scan of the whole.
func excerpt(whole *media.Sketch, start, length time.Duration) *media.Sketch {
	part := &media.Sketch{Length: min(length, whole.Length-start)}
	for i, sampled := range whole.Frames {
		gone := i+1 < len(whole.Frames) && whole.Frames[i+1].At <= start
		if !gone && sampled.At < start+length {
			part.Frames = append(part.Frames, media.SampledFrame{At: max(sampled.At-start, 0), Luma: sampled.Luma})
		}
	}
	if whole.Audio != nil {
		part.Audio = whole.Audio[start*media.SketchRate/time.Second:]
	}
	return part
}
