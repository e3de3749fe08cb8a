package frames

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestUniform(t *testing.T) {
	want := []string{"003333", "006667", "010000", "013333", "016667", "020000", "023333", "026667"}
	if got := Names(Uniform(30*time.Second, 8), ""); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Uniform(10000*time.Hour, 9999); got[9998] != 9999*time.Hour {
		t.Errorf("a long span overflowed: %v", got[9998])
	}
	if got := Uniform(900*time.Microsecond, 8); got[7] != 900*time.Microsecond {
		t.Errorf("rounding went past the end: %v", got)
	}
}

func TestAround(t *testing.T) {
	const s = time.Second
	if got := Around(7 * s); !slices.Equal(got, []time.Duration{-3 * s, 2 * s, 7 * s, 12 * s, 17 * s}) {
		t.Error(got)
	}
}

func TestNamesNeverRepeat(t *testing.T) {
	const us = time.Microsecond
	got := Names([]time.Duration{0, 3333000 * us, 3333300 * us, 3333400 * us, 16300000 * us, time.Hour}, ".jpg")
	want := []string{"000000.jpg", "003333.jpg", "003333_2.jpg", "003333_3.jpg", "016300.jpg", "3600000.jpg"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNearestKeepsMomentsApartAndNear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := time.Duration(rapid.IntRange(1000, 100_000).Draw(t, "length")) * time.Millisecond
		n := rapid.IntRange(1, 20).Draw(t, "n")
		var keys []time.Duration
		for _, ms := range rapid.SliceOf(rapid.Int64Range(0, length.Milliseconds()-1)).Draw(t, "keys") {
			keys = append(keys, time.Duration(ms)*time.Millisecond)
		}
		slices.Sort(keys)
		moments, reach := Uniform(length, n), length/time.Duration(2*(n+1))
		moved := Nearest(moments, keys, length)
		for i, at := range moved {
			distance := (at - moments[i]).Abs()
			if !slices.Contains(keys, at) {
				distance = reach - time.Millisecond
			}
			nearer := slices.ContainsFunc(keys, func(key time.Duration) bool { return (key - moments[i]).Abs() < distance })
			if nearer || distance > reach+time.Millisecond || i > 0 && at <= moved[i-1] || !slices.Contains(keys, at) && at != moments[i] {
				t.Fatalf("%v went to %v among %v", moments, moved, keys)
			}
		}
	})
}
