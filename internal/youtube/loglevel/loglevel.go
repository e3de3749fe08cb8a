// Package loglevel keeps kkdai/youtube from panicking, before main, on a LOGLEVEL variable that was
// meant for another program. Such a value is hidden while that library starts, and then put back.
//
// The language fixes the order: of the packages whose imports are ready, the one that sorts first
// starts next. This one is ready just before net/http, which sorts after it and which the library
// waits for.
package loglevel

import (
	"log/slog"
	_ "net/http/httptrace" // among the last that net/http needs, so that few packages start in between
	"os"
)

const name = "LOGLEVEL"

var hidden string

func init() {
	var level slog.Level
	if value := os.Getenv(name); value != "" && level.UnmarshalText([]byte(value)) != nil {
		hidden = value
		_ = os.Unsetenv(name) // it fails only for an invalid name
	}
}

// Restore puts the variable back. A package that imports kkdai/youtube calls it as it starts.
func Restore() {
	if hidden != "" {
		_ = os.Setenv(name, hidden)
	}
}
