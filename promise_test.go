package benchcut_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/validate"
)

var releasing = flag.Bool("release", false, "add the API as it is now to testdata/released-api.txt")

// These are the names that the manual shows. With the fields that they reach, they are all that a
// release promises.
var (
	promisedTypes = map[reflect.Type]string{
		reflect.TypeFor[benchcut.AudioFormat]():    "benchcut.AudioFormat",
		reflect.TypeFor[benchcut.BadFile]():        "benchcut.BadFile",
		reflect.TypeFor[benchcut.BuildFolder]():    "benchcut.BuildFolder",
		reflect.TypeFor[benchcut.BuildOptions]():   "benchcut.BuildOptions",
		reflect.TypeFor[benchcut.BuildSummary]():   "benchcut.BuildSummary",
		reflect.TypeFor[benchcut.ClipGroup]():      "benchcut.ClipGroup",
		reflect.TypeFor[benchcut.EvalOptions]():    "benchcut.EvalOptions",
		reflect.TypeFor[benchcut.EvalResult]():     "benchcut.EvalResult",
		reflect.TypeFor[benchcut.Figure]():         "benchcut.Figure",
		reflect.TypeFor[benchcut.JudgeOptions]():   "benchcut.JudgeOptions",
		reflect.TypeFor[benchcut.Lock]():           "benchcut.Lock",
		reflect.TypeFor[benchcut.LockAudio]():      "benchcut.LockAudio",
		reflect.TypeFor[benchcut.LockEntry]():      "benchcut.LockEntry",
		reflect.TypeFor[benchcut.LockFile]():       "benchcut.LockFile",
		reflect.TypeFor[benchcut.LockHeader]():     "benchcut.LockHeader",
		reflect.TypeFor[benchcut.LockOptions]():    "benchcut.LockOptions",
		reflect.TypeFor[benchcut.LockSource]():     "benchcut.LockSource",
		reflect.TypeFor[benchcut.LockStatus]():     "benchcut.LockStatus",
		reflect.TypeFor[benchcut.LockStill]():      "benchcut.LockStill",
		reflect.TypeFor[benchcut.LockTranscript](): "benchcut.LockTranscript",
		reflect.TypeFor[benchcut.LockVideo]():      "benchcut.LockVideo",
		reflect.TypeFor[benchcut.LockWarning]():    "benchcut.LockWarning",
		reflect.TypeFor[benchcut.OptionError]():    "benchcut.OptionError",
		reflect.TypeFor[benchcut.PackOptions]():    "benchcut.PackOptions",
		reflect.TypeFor[benchcut.PackResult]():     "benchcut.PackResult",
		reflect.TypeFor[benchcut.Quality]():        "benchcut.Quality",
		reflect.TypeFor[benchcut.RequestOptions](): "benchcut.RequestOptions",
		reflect.TypeFor[benchcut.RunScores]():      "benchcut.RunScores",
		reflect.TypeFor[benchcut.ScoreOptions]():   "benchcut.ScoreOptions",
		reflect.TypeFor[benchcut.Scores]():         "benchcut.Scores",
		reflect.TypeFor[benchcut.Shard]():          "benchcut.Shard",
		reflect.TypeFor[benchcut.ShardReport]():    "benchcut.ShardReport",
		reflect.TypeFor[benchcut.UncheckedClip]():  "benchcut.UncheckedClip",
		reflect.TypeFor[benchcut.Verdict]():        "benchcut.Verdict",
		reflect.TypeFor[benchcut.VerifiedClip]():   "benchcut.VerifiedClip",
		reflect.TypeFor[benchcut.VerifyOptions]():  "benchcut.VerifyOptions",
		reflect.TypeFor[benchcut.VerifyReport]():   "benchcut.VerifyReport",
		reflect.TypeFor[benchcut.RunOptions]():     "benchcut.RunOptions",
		reflect.TypeFor[benchcut.RunResult]():      "benchcut.RunResult",
		reflect.TypeFor[benchcut.ReportOptions]():  "benchcut.ReportOptions",
		reflect.TypeFor[benchcut.Tables]():         "benchcut.Tables",
		reflect.TypeFor[benchcut.ImportOptions]():  "benchcut.ImportOptions",
		reflect.TypeFor[benchcut.Imported]():       "benchcut.Imported",
		reflect.TypeFor[benchcut.ImportedRun]():    "benchcut.ImportedRun",
		reflect.TypeFor[release.Adapter]():         "release.Adapter",
		reflect.TypeFor[release.Answer]():          "release.Answer",
		reflect.TypeFor[release.AnswerKind]():      "release.AnswerKind",
		reflect.TypeFor[release.Asset]():           "release.Asset",
		reflect.TypeFor[release.Benchmark]():       "release.Benchmark",
		reflect.TypeFor[release.Clip]():            "release.Clip",
		reflect.TypeFor[release.Count]():           "release.Count",
		reflect.TypeFor[release.Credit]():          "release.Credit",
		reflect.TypeFor[release.Derived]():         "release.Derived",
		reflect.TypeFor[release.DerivedKind]():     "release.DerivedKind",
		reflect.TypeFor[release.FieldNamer]():      "release.FieldNamer",
		reflect.TypeFor[release.File]():            "release.File",
		reflect.TypeFor[release.Finding]():         "release.Finding",
		reflect.TypeFor[release.GoldWithholder]():  "release.GoldWithholder",
		reflect.TypeFor[release.Group]():           "release.Group",
		reflect.TypeFor[release.Item]():            "release.Item",
		reflect.TypeFor[release.Layouter]():        "release.Layouter",
		reflect.TypeFor[release.Metric]():          "release.Metric",
		reflect.TypeFor[release.Note]():            "release.Note",
		reflect.TypeFor[release.Option]():          "release.Option",
		reflect.TypeFor[release.Options]():         "release.Options",
		reflect.TypeFor[release.Part]():            "release.Part",
		reflect.TypeFor[release.PartKind]():        "release.PartKind",
		reflect.TypeFor[release.Pool]():            "release.Pool",
		reflect.TypeFor[release.Position]():        "release.Position",
		reflect.TypeFor[release.Prompt]():          "release.Prompt",
		reflect.TypeFor[release.Release]():         "release.Release",
		reflect.TypeFor[release.Restorer]():        "release.Restorer",
		reflect.TypeFor[release.Seconds]():         "release.Seconds",
		reflect.TypeFor[release.Severity]():        "release.Severity",
		reflect.TypeFor[release.Submitter]():       "release.Submitter",
		reflect.TypeFor[release.Tallier]():         "release.Tallier",
		reflect.TypeFor[release.Tally]():           "release.Tally",
		reflect.TypeFor[release.Task]():            "release.Task",
		reflect.TypeFor[fetch.Options]():           "fetch.Options",
		reflect.TypeFor[validate.Report]():         "validate.Report",
	}
	promisedValues = map[string]any{
		"benchcut.Open":                   benchcut.Open,
		"benchcut.Validate":               benchcut.Validate,
		"benchcut.Register":               benchcut.Register,
		"benchcut.Build":                  benchcut.Build,
		"benchcut.OpenBuild":              benchcut.OpenBuild,
		"benchcut.ReadLock":               benchcut.ReadLock,
		"benchcut.Verify":                 benchcut.Verify,
		"benchcut.Pack":                   benchcut.Pack,
		"benchcut.Evaluate":               benchcut.Evaluate,
		"benchcut.Score":                  benchcut.Score,
		"benchcut.Run":                    benchcut.Run,
		"benchcut.Report":                 benchcut.Report,
		"benchcut.Import":                 benchcut.Import,
		"(*benchcut.Tables).Write":        (*benchcut.Tables).Write,
		"(*benchcut.Imported).Print":      (*benchcut.Imported).Print,
		"benchcut.DefaultFrames":          benchcut.DefaultFrames,
		"benchcut.StatusOK":               benchcut.StatusOK,
		"release.Letter":                  release.Letter,
		"release.NoEnd":                   release.NoEnd,
		"release.Letters":                 release.Letters,
		"release.Rating":                  release.Rating,
		"release.Open":                    release.Open,
		"release.Exact":                   release.Exact,
		"release.Overlap":                 release.Overlap,
		"release.F1":                      release.F1,
		"release.Mean":                    release.Mean,
		"release.GroupMean":               release.GroupMean,
		"release.Consistency":             release.Consistency,
		"release.Text":                    release.Text,
		"release.Transcript":              release.Transcript,
		"release.TimedTranscript":         release.TimedTranscript,
		"release.Still":                   release.Still,
		"release.Context":                 release.Context,
		"release.AssetText":               release.AssetText,
		"release.AssetImage":              release.AssetImage,
		"release.Error":                   release.Error,
		"release.Warning":                 release.Warning,
		"(*benchcut.BuildFolder).Read":    (*benchcut.BuildFolder).Read,
		"(*benchcut.BuildSummary).Failed": (*benchcut.BuildSummary).Failed,
		"(*benchcut.EvalResult).String":   (*benchcut.EvalResult).String,
		"(*benchcut.Lock).Clip":           (*benchcut.Lock).Clip,
		"(*benchcut.OptionError).Error":   (*benchcut.OptionError).Error,
		"(*benchcut.PackResult).String":   (*benchcut.PackResult).String,
		"(*benchcut.Scores).MarshalJSON":  (*benchcut.Scores).MarshalJSON,
		"(*benchcut.Scores).Print":        (*benchcut.Scores).Print,
		"(*benchcut.Scores).Submit":       (*benchcut.Scores).Submit,
		"release.File.Open":               release.File.Open,
		"release.Finding.String":          release.Finding.String,
		"release.Position.Errorf":         release.Position.Errorf,
		"release.Position.Warnf":          release.Position.Warnf,
		"release.Seconds.Duration":        release.Seconds.Duration,
	}
)

// Each line of the file is a name and its type, as a release had them. Lines are only added.
func TestTheReleasedAPIStillHolds(t *testing.T) {
	const path = "testdata/released-api.txt"
	var now apiLines
	for typ, name := range promisedTypes {
		now.addType(name, typ)
	}
	for name, value := range promisedValues {
		now = append(now, name+" "+typeName(reflect.TypeOf(value)))
	}
	released := strings.FieldsFunc(testenv.ReadFile(t, path), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(now, line) {
			t.Errorf("a released program may use what is gone or has changed: %s", line)
		}
	}
	if *releasing {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, now...))))
		testenv.WriteFile(t, path, strings.Join(all, "\n")+"\n")
	}
}

type apiLines []string

func (lines *apiLines) addType(name string, t reflect.Type) {
	*lines = append(*lines, name+" is "+underlying(t))
	lines.addFields(name, t)
}

func (lines *apiLines) addFields(path string, t reflect.Type) {
	if t.Kind() != reflect.Struct {
		return
	}
	for field := range t.Fields() {
		if !field.IsExported() {
			continue
		}
		*lines = append(*lines, path+"."+field.Name+" "+typeName(field.Type))
		held := field.Type
		for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, held.Kind()) {
			held = held.Elem()
		}
		if promisedTypes[held] == "" && !isStandard(held) {
			lines.addFields(path+"."+field.Name, held)
		}
	}
}

func isStandard(t reflect.Type) bool { return t.Name() != "" && !strings.Contains(t.PkgPath(), ".") }

// typeName spells a type that the manual does not name by its structure, so that it may move.
func typeName(t reflect.Type) string {
	switch {
	case promisedTypes[t] != "":
		return promisedTypes[t]
	case isStandard(t):
		return t.String()
	}
	return underlying(t)
}

func underlying(t reflect.Type) string {
	var parts []string
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + typeName(t.Elem())
	case reflect.Slice:
		return "[]" + typeName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeName(t.Elem()))
	case reflect.Map:
		return "map[" + typeName(t.Key()) + "]" + typeName(t.Elem())
	case reflect.Func:
		var results []string
		for in := range t.Ins() {
			parts = append(parts, typeName(in))
		}
		for out := range t.Outs() {
			results = append(results, typeName(out))
		}
		return "func(" + strings.Join(parts, ", ") + ") (" + strings.Join(results, ", ") + ")"
	case reflect.Interface: // on one line, since a further method breaks a program that implements it
		for method := range t.Methods() {
			parts = append(parts, method.Name+" "+typeName(method.Type))
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	}
	return t.Kind().String()
}
