// Package videofile knows video files by their names.
package videofile

import "strings"

// Extensions are those of the files that count as video, the preferred first.
var Extensions = strings.Fields(".mp4 .m4v .mov .mkv .webm .avi .flv .ts .m2ts .mts .mpg .mpeg .ogv .ogg .wmv .3gp .mxf")
