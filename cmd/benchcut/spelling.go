package main

import "github.com/benchcut/benchcut/internal/sys/option"

// flagOf spells an option for messages on the command line.
func flagOf(name option.Name) string {
	switch name {
	case option.Out:
		return "-o"
	case option.Cuts:
		return "--siq2"
	}
	return "--" + string(name)
}
