// Package player shows a clip frame by frame, on the review page and the annotation page. It has
// the clip's data as a page needs it, and the script and style.
package player

import (
	"embed"

	"github.com/benchcut/benchcut/internal/web"
)

//go:embed page
var pageFiles embed.FS

// Sources are the player's style and script. They go after web.Base.
var Sources = web.Files(pageFiles, "player.css", "frames.js", "neighbours.js", "seeker.js", "timeline.js", "player.js")
