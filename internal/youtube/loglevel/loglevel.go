// Package loglevel keeps kkdai/youtube from panicking, before main, on a LOGLEVEL variable that
// was meant for another program.
//
// Go initialises, of the packages whose imports are ready, the one that sorts first. This one is
// ready before net/http, which sorts after it and which kkdai/youtube waits for.
package loglevel

import (
	"log/slog"
	"os"
)

func init() {
	var level slog.Level
	if level.UnmarshalText([]byte(os.Getenv("LOGLEVEL"))) != nil {
		_ = os.Unsetenv("LOGLEVEL") // it fails only for an invalid name
	}
}
