// Package version names this build of benchcut.
package version

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sync"
)

// commit is set by the Makefile. Without it, the module's version names the commit.
var commit string

// String is benchcut's version, also where another program has imported it.
var String = sync.OnceValue(func() string {
	const module = "github.com/benchcut/benchcut"
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		modules := append([]*debug.Module{&info.Main}, info.Deps...)
		if i := slices.IndexFunc(modules, func(m *debug.Module) bool { return m.Path == module }); i >= 0 {
			built = modules[i].Version
		}
	}
	return cmp.Or(commit, built, "(devel)")
})
