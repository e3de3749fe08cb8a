package browsertest

import (
	"image"
	"net/url"
	"testing"
	"time"
)

// A Page is what both browsers can do. See Tab for each method.
type Page interface {
	Visit(address string)
	Type(keys string)
	Value(expression string) string
	Want(expression, want string)
	Picture(selector string) image.Image
}

// FileURL is the address of a file, at the fragment if that is not empty.
func FileURL(path, fragment string) string {
	return (&url.URL{Scheme: "file", Path: path, Fragment: fragment}).String()
}

func await(t testing.TB, page Page, expression, want string) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for got := page.Value(expression); got != want; got = page.Value(expression) {
		if time.Now().After(deadline) {
			t.Fatalf("%s is %q, want %q", expression, got, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
