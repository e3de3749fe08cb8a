package importer

import (
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// requestPrefix starts every id that request.Plan.ID makes.
const requestPrefix = "task-"

// parseRequestID reads the task and the conditions out of a request's id.
func parseRequestID(id string, tasks []release.Task) (task string, c prediction.Conditions, ok bool) {
	for _, task := range tasks {
		for _, setting := range task.Settings {
			rest, found := strings.CutPrefix(id, requestPrefix+task.Name+"/"+setting)
			variations, _, hasPrompt := strings.Cut(rest, "/")
			names := strings.Split(variations, "+")
			if !found || !hasPrompt || names[0] != "" {
				continue
			}
			var c prediction.Conditions
			if c.Setting = setting; c.SetVariations(names[1:]) {
				return task.Name, c, true
			}
		}
	}
	return "", c, false
}
