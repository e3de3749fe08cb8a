package publish

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestALicenceIsStatedAsTheHubKnowsIt(t *testing.T) {
	for license, want := range map[text]hubLicense{
		"CC-BY-4.0": {ID: "cc-by-4.0"}, "ODC-By-1.0": {ID: "odc-by"}, "ODbL-1.0": {ID: "odbl"},
		"GPL-3.0-or-later": {ID: "gpl-3.0"}, "https://spdx.org/licenses/MIT.html": {ID: "mit"},
		"https://creativecommons.org/licenses/by-nc-sa/4.0/": {ID: "cc-by-nc-sa-4.0"},
		"https://creativecommons.org/publicdomain/zero/1.0/": {ID: "cc0-1.0"},
		"https://creativecommons.org/licenses/by/3.0/de/":    {"other", "creativecommons.org-licenses-by-3.0-de", "https://creativecommons.org/licenses/by/3.0/de/"},
		"OGL-UK-3.0":                  {"other", "ogl-uk-3.0", "https://spdx.org/licenses/OGL-UK-3.0.html"},
		"https://example.org/Terms_2": {"other", "example.org-terms-2", "https://example.org/Terms_2"},
	} {
		if got := hubLicenseOf(license, nil); got != want {
			t.Errorf("%s: got %v, want %v", license, got, want)
		}
	}
}

func TestLicenceAttributionAndChangelogArePublished(t *testing.T) {
	d := newDesk(t)
	notices := []string{"LICENSE", "LICENSE-CC-BY-4.0", "LICENSES/MIT.txt", "ATTRIBUTION.md", "NOTICE", "CHANGELOG.md"}
	others := []string{"raters.txt", "authors.csv", "license.key", ".benchcut-written"}
	for _, name := range append(notices, others...) {
		testenv.WriteFile(t, filepath.Join(d.root, name), "The words of "+name+"\n")
	}
	d.edit(AboutName, "CC-BY-4.0", "Desk-Terms-1.0")
	files := d.publish()
	for _, name := range notices {
		testenv.Contains(t, files[name], "The words of "+name)
	}
	for _, name := range others {
		if files[name] != "" {
			t.Errorf("%s was published", name)
		}
	}
	testenv.Contains(t, d.notes, "or changelog: raters.txt.")
	testenv.Contains(t, files[cardName], "[NOTICE](NOTICE)",
		"\nlicense: \"other\"\nlicense_name: \"desk-terms-1.0\"\nlicense_link: \"LICENSE\"\ntask_categories:")
}

func TestAnExtendedBenchmarkHasItsOwnNameAndFigures(t *testing.T) {
	t.Parallel()
	const header = "dimension,exact_agreement_pct,krippendorff_alpha\n"
	d := withLock(t, demoRelease(t))
	agreement := testenv.WriteFile(t, filepath.Join(d.root, "data/stats/agreement.csv"), header+"overall,83.87,0.8125\n")
	testenv.WriteFile(t, filepath.Join(d.root, "data/stats/score_distribution.csv"), "dimension,total\nP,765\n")
	d.opts.About = testenv.WriteFile(t, filepath.Join(t.TempDir(), "elsewhere.yaml"),
		strings.Replace(filledIn, "Desk <b>talk</b>", "PIVOTS Plus", 1))
	files := d.publish()
	if all := unpacked(t, files); strings.Contains(all, "83.87") || strings.Contains(all, "P,765") ||
		strings.Contains(files[cardName], "PIVOTSBench") {
		t.Errorf("the original's name or figures were published:\n%s", files[cardName])
	}
	testenv.Contains(t, d.notes, "Left out data/stats/agreement.csv")

	// Predictions take their title from a build's copy, and reports choose published rows by it.
	copied := map[string]string{}
	for _, file := range d.open(d.opts.Dir).Files {
		copied[file.Name] = files[file.Name]
	}
	if got := d.open(releasetest.Write(t, copied)).Title; got != "PIVOTS Plus" {
		t.Errorf("a copy of the published release is called %s", got)
	}
	if got := d.open(d.root).Title; got != "Desk <b>talk</b>" {
		t.Errorf("the author's release is called %s", got)
	}

	testenv.WriteFile(t, agreement, "dimension,exact_agreement_pct,rater\noverall,71.5,ann\n")
	testenv.Contains(t, d.publish()[cardName], "overall,71.5\n")

	testenv.WriteFile(t, agreement, header+"overall,83.87,0.8125\n")
	d.opts.About = ""
	d.edit(AboutName, "Desk <b>talk</b>", "PIVOTSBench")
	testenv.Contains(t, d.publish()[cardName], "overall,83.87")
	if got := d.open(d.opts.Dir).Title; got != "PIVOTSBench" {
		t.Errorf("PIVOTSBench is called %s", got)
	}
}
