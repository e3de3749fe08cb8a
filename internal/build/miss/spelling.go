package miss

import (
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
)

// named are the options that the lock's words may name, each before those that begin as it does.
var named = []option.Name{
	option.Media, option.Cuts, option.Trims, option.Offset, option.Offline, option.Timeout,
	"match", "retry", "clamp", "pace", "resolver", "cookies-from-browser", "cookies", "youtube-client",
}

// flagOf is an option as the lock spells it.
func flagOf(name option.Name) string {
	if name == option.Cuts {
		return "--siq2"
	}
	return "--" + string(name)
}

// Respell gives words of the lock with their options as this program's front end spells them.
func Respell(text string) string { return translate(text, flagOf, option.Name.String) }

// asInLock is the reverse, for another package's message.
func asInLock(text string) string { return translate(text, option.Name.String, flagOf) }

func translate(text string, from, to func(option.Name) string) string {
	var pairs []string
	for _, name := range named {
		pairs = append(pairs, from(name), to(name))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
