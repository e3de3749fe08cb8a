package validate_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/validate"
)

func checkFile(t *testing.T, f files, name string) *validate.Report {
	t.Helper()
	t.Chdir(releasetest.Write(t, f))
	return validate.Files("s/main.json", name)
}

func TestEachDraftHasItsOwnMeaning(t *testing.T) {
	for draft, c := range map[string]struct{ keywords, good, bad string }{
		"http://json-schema.org/draft-04/schema#":      {`"maximum":3,"exclusiveMaximum":true`, "2", "3"},
		"http://json-schema.org/draft-06/schema#":      {`"exclusiveMaximum":3,"if":true,"then":false`, "2", "3"},
		"http://json-schema.org/draft-07/schema#":      {`"if":{"minimum":3},"then":false`, "2", "3"},
		"https://json-schema.org/draft/2019-09/schema": {`"items":[true],"unevaluatedItems":false`, "[1]", "[1,2]"},
		"https://json-schema.org/draft/2020-12/schema": {`"prefixItems":[{"type":"string"}]`, `["a",1]`, "[1]"},
	} {
		f := files{"s/main.json": `{"$schema":"` + draft + `",` + c.keywords + "}", "r.jsonl": c.good + "\n" + c.bad}
		wantFindings(t, checkFile(t, f, "r.jsonl"), "error schema r.jsonl:2:")
	}
}

func TestFindingsInAJSONFileHaveTheirLines(t *testing.T) {
	f := files{
		"s/main.json":      `{"$id":"https://example.org/x/main.json","items":{"$ref":"parts/one.json"}}`,
		"s/parts/one.json": `{"required":["n"],"properties":{"n":{"maximum":2}}}`,
		"r.json":           "[\n {\"n\": 1},\n {\n  \"n\": 3\n },\n {}\n]\n",
	}
	wantFindings(t, checkFile(t, f, "r.json"), "error schema r.json:4: [1].n: found 3, expected at most 2", "error schema r.json:6: [2].n: missing")
}

func TestReferencesStayInTheSchemasFolder(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	outside := releasetest.Write(t, files{"any.json": "true"})
	for _, ref := range []string{server.URL + "/any.json", "../any.json", "%2e%2e/any.json", "file://" + outside + "/any.json", outside + "/any.json"} {
		for _, keyword := range []string{"$ref", "$schema"} {
			f := files{"s/main.json": `{"` + keyword + `":"` + ref + `"}`, "any.json": "true", "r.json": "1"}
			wantFindings(t, checkFile(t, f, "r.json"), "error bad-schema s/main.json: not a usable schema")
		}
	}
	t.Chdir(releasetest.Write(t, files{"s/main.json": `{"$ref":"link.json"}`, "r.json": "1"}))
	if err := os.Symlink(outside+"/any.json", "s/link.json"); err != nil {
		t.Fatal(err)
	}
	wantFindings(t, validate.Files("s/main.json", "r.json"), "error unreadable-file s/link.json: cannot be read: a link")
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) + "\n" }
	line := func(length int) string { return `"` + strings.Repeat("x", length-2) + "\"\n" }
	f := files{
		"s/main.json": `{"maximum":2}`,
		"r.jsonl":     nested(records.MaxDepth) + nested(records.MaxDepth+1) + "1e999999999\n" + line(records.MaxLine) + line(records.MaxLine+2),
	}
	wantFindings(t, checkFile(t, f, "r.jsonl"), "error limit r.jsonl:2: arrays and objects", "error limit r.jsonl:3: the number", "error limit r.jsonl:5: the line is longer")
}

func TestReferencesThatNeverEndAreRefused(t *testing.T) {
	if report := checkFile(t, files{"s/main.json": `{"$ref":"#"}`, "r.json": "1"}, "r.json"); report.Errors != 1 {
		t.Errorf("found %v", report.Findings)
	}
}
