//go:build peers

package publish

import (
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestMLCroissantAndDatasetsLoadThePublishedFolder(t *testing.T) {
	d := newDesk(t)
	d.publish()
	loaded := testenv.Run(t, "env", "HF_HOME="+t.TempDir(), "HF_HUB_OFFLINE=1", "CROISSANT_CACHE="+t.TempDir(),
		testenv.Python(t), "testdata/load.py", d.opts.Dir, "task_qa", "test")
	const row = `{"item_id": "q2", "clip_id": "test", "question": "What rings?", "options": ["a bell", "a phone"], ` +
		`"options_sec": [], "option_labels": [], "answer_type": "letters", "answer": ["B"], "evidence_sec": [], "evidence_spans": [], "groups": ["split=test"], "provenance": ""}`
	testenv.Contains(t, string(loaded), "croissant warnings: []", "croissant: "+row, "datasets: "+row, "clips: [2.0, 1.0]",
		`"title": "Desk <b>talk</b>"`)
}
