package option

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
)

func TestAnErrorNamesItsOptionsAsTheFrontEndSpellsThem(t *testing.T) {
	wrong := func() error {
		return fmt.Errorf("clip 7: %w", Errorf("%s needs %s: %w", Offline, Media, fs.ErrNotExist))
	}
	if got, want := wrong().Error(), "clip 7: `offline` needs `media`: file does not exist"; got != want {
		t.Errorf("with no front end: %q, want %q", got, want)
	}

	SetSpelling(func(n Name) string { return "/" + string(n) })
	defer spelling.Store(nil)
	err := wrong()
	if got, want := err.Error(), "clip 7: /offline needs /media: file does not exist"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	typed, ok := errors.AsType[*Error](err)
	if !ok || !slices.Equal(typed.Options, []Name{Offline, Media}) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the error lost its options or its cause: %#v", typed)
	}
}
