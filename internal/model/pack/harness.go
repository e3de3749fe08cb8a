package pack

import (
	"embed"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// The scripts that let a harness run a pack. They score by calling benchcut, so that there is one
// reader of replies and one rule for each metric.
//
//go:embed harness/*.py
var scripts embed.FS

// addScripts writes a harness's script under a name, and the module that it scores with.
func (p *packer) addScripts(script, name string) error {
	for from, to := range map[string]string{script: name, "benchcut_scoring.py": "benchcut_scoring.py"} {
		text, err := scripts.ReadFile("harness/" + from)
		if err == nil {
			err = p.dir.write(to, text)
		}
		if err != nil {
			return err
		}
	}
	// It is no part of the pack, whose bytes do not depend on the machine.
	return atomicfile.WriteBytes(filepath.Join(p.Out, stateDir, "program"), []byte(p.Program))
}
