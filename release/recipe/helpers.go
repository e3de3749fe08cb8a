package recipe

import (
	"fmt"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/benchcut/benchcut/release/internal/pyliteral"
)

// jqHelpers are defined in every program. The first four hide the functions by which a result
// could depend on the machine or the day.
var jqHelpers = sync.OnceValue(func() []*gojq.FuncDef {
	query, err := gojq.Parse(`
		def env: error("a recipe cannot read the environment");
		def now: error("a recipe cannot read the clock");
		def localtime: error("a recipe cannot read the time zone; use gmtime");
		def strflocaltime(f): error("a recipe cannot read the time zone; use strftime");
		def frames: {show: "frames"};
		def frames($before; $after): {show: "frames", $before, $after};
		def transcript($before; $after): {show: "transcript", $before, $after};
		def timed_transcript($before; $after): {show: "timed_transcript", $before, $after};
		def sampled_transcript($before; $after): {show: "sampled_transcript", $before, $after};
		def interleaved_transcript: {show: "interleaved_transcript"};
		def lettered($before; $after):
			[range(length) as $i | $before + ([65 + $i] | implode) + $after + .[$i]] | join("\n");
		def lettered: lettered(""; ". ");
		.`)
	if err != nil {
		panic(err)
	}
	return query.FuncDefs
})

func goHelpers() []gojq.CompilerOption {
	return []gojq.CompilerOption{
		gojq.WithFunction("frompython", 0, 0, fromPython),
		gojq.WithFunction("seconds", 0, 0, toSeconds),
		gojq.WithFunction("padded", 1, 1, padded),
	}
}

// fromPython leaves a list as it is, so that one recipe reads a table and its Parquet.
func fromPython(input any, _ []any) any {
	switch v := input.(type) {
	case []any, map[string]any:
		return v
	case string:
		value, err := pyliteral.Parse(v)
		if err != nil {
			return fmt.Errorf("found %s, expected a list such as ['a', 'b'] or another Python literal: %w",
				show(v), err)
		}
		return value
	}
	return fmt.Errorf("found %s, expected a Python literal such as ['a', 'b']", show(input))
}

func toSeconds(input any, _ []any) any {
	t, err := timeOf(input)
	if err != nil {
		return err
	}
	return t.Seconds()
}

// padded writes a text or a number with zeros in front, up to a width.
func padded(input any, args []any) any {
	text, isText := textOf(input)
	width, isWhole := args[0].(int)
	if !isText || !isWhole || width > 100 {
		return fmt.Errorf("cannot pad %s to %s digits", show(input), show(args[0]))
	}
	return strings.Repeat("0", max(0, width-len(text))) + text
}
