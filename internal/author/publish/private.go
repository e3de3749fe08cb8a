package publish

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/release"
)

var (
	homePath = regexp.MustCompile(`(?:^|[\s"',=(])(?:/(?:home|Users)/[\w.-]+/|[A-Z]:\\+Users\\)`)
	// signedURL is an address with a password, or with a query that grants access.
	signedURL = regexp.MustCompile(`(?i)https?://(?:[^\s/"@]+:[^\s/"@]+@|[^\s"?]+\?(?:[^\s"]*(?:&|\\u0026))?` +
		`(?:[\w-]*(?:signature|token|credential|secret)|sig|(?:api[_-]?)?key)=)`)
	secretName = regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD)$`)
)

// checkPrivate refuses annotations in which a key or a path of this machine has ended up. It does
// not mend them, since the published files must be the ones that the author has validated.
func (p *publication) checkPrivate(rel *release.Release) error {
	private := map[string]string{}
	for _, dir := range []string{rel.Root, p.Build.Dir} {
		if abs, err := filepath.Abs(dir); err == nil && strings.Count(abs, string(filepath.Separator)) > 1 {
			private[abs] = "a local path"
		}
	}
	for _, variable := range os.Environ() {
		const shortestKey = 16
		if name, value, _ := strings.Cut(variable, "="); secretName.MatchString(name) && len(value) >= shortestKey {
			private[value] = "the value of " + name
		}
	}
	for _, name := range p.names() {
		if isFootage(name) || strings.HasPrefix(name, tablesDir+"/") {
			continue // the tables hold nothing that the annotations do not
		}
		content, err := os.ReadFile(p.path(name))
		if err != nil {
			return err
		}
		if at, what := findPrivate(content, private); at >= 0 {
			return fmt.Errorf("nothing was published: %s:%d has %s; take it out of the release or the author's file",
				name, bytes.Count(content[:at+1], []byte("\n"))+1, what)
		}
	}
	return nil
}

func findPrivate(content []byte, private map[string]string) (at int, what string) {
	for value, what := range private {
		if at := bytes.Index(content, []byte(value)); at >= 0 {
			return at, what
		}
	}
	if found := homePath.FindIndex(content); found != nil {
		return found[0], "a local path"
	}
	if found := signedURL.FindIndex(content); found != nil {
		return found[0], "an address with a key in it"
	}
	return -1, ""
}
