package web

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

var sample = fstest.MapFS{
	"page/page.html": {Data: []byte(`{{define "head"}}<title>{{.}}</title>{{end}}<h1>{{.}}</h1>` +
		`<script type="application/json">{{.}}</script>`)},
	"page/a.css": {Data: []byte("h1 { margin: 0; }\r\n")},
	"page/a.js":  {Data: []byte("const a = 1 < 2;\r\n")},
	"page/b.js":  {Data: []byte("const b = a;\r\n")},
}

const sampleScript = "const a = 1 < 2;\nconst b = a;\n"

func samplePage() Page {
	own := Files(sample, "page.html", "a.css", "b.js")
	return Page{Sources: []Sources{Files(sample, "a.js"), own}, Policy: "default-src 'none'"}
}

func written(t *testing.T, p Page, data any) string {
	t.Helper()
	var out strings.Builder
	if err := p.Write(&out, data); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func policyOf(page string) string {
	found := regexp.MustCompile(`"Content-Security-Policy" content="(.*)"`).FindStringSubmatch(page)
	if found == nil {
		return ""
	}
	return html.UnescapeString(found[1])
}

func TestThePolicyAllowsOnlyThePagesOwnScript(t *testing.T) {
	page, sum := written(t, samplePage(), "A"), sha256.Sum256([]byte(sampleScript))
	testenv.Contains(t, page, "<title>A</title>", "<style>h1 { margin: 0; }\n</style>", "<script>"+sampleScript+"</script>")
	want := "default-src 'none'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	if got := policyOf(page); got != want {
		t.Errorf("the policy is %q, want %q", got, want)
	}
	static := Page{Sources: []Sources{Files(sample, "page.html")}, Policy: "default-src 'none'"}
	if page := written(t, static, "A"); policyOf(page) != static.Policy || strings.Contains(page, "<script>") {
		t.Errorf("a page without a script is %s", page)
	}
}

func TestDataStaysText(t *testing.T) {
	page := written(t, samplePage(), "</title></script><img src=x>")
	testenv.Contains(t, page, "<h1>&lt;/title&gt;&lt;/script&gt;&lt;img src=x&gt;</h1>")
	if strings.Contains(page, "<img") {
		t.Errorf("the data became markup: %s", page)
	}
}

func TestAServedPageLinksItsStyleAndScript(t *testing.T) {
	mux := http.NewServeMux()
	samplePage().Handle(mux)
	get := func(path, mediaType string) string {
		reply := httptest.NewRecorder()
		mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		testenv.Contains(t, reply.Header().Get("Content-Type"), mediaType)
		return reply.Body.String()
	}
	page := get("/", "text/html")
	testenv.Contains(t, page, `href="page.css"`, `src="page.js"`)
	if strings.Contains(page, "<style>") || strings.Contains(page, "<script>") {
		t.Errorf("a served page has inline code: %s", page)
	}
	testenv.Contains(t, get("/page.css", "text/css"), "h1 { margin: 0; }")
	testenv.Contains(t, get("/page.js", "text/javascript"), sampleScript)
}
