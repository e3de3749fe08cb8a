package media

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

// DefaultCRF keeps re-encoded frames above 42 dB of the source's.
const DefaultCRF = 22

// encoder is the filter and options that make H.264 of the plan's head and tail, as one stream.
func (c *cutter) encoder() (filter string, options ffmpeg.KwArgs) {
	levels := "tv"
	if c.plan.copies() {
		_, levels = c.format.colours()
	}
	// The encoder sees an even rate; the clip's real timestamps come from the source's index.
	rate := c.span.frameRate()
	filter = c.format.filter(c.width, c.height, levels) + fmt.Sprintf(",settb=%d/%d,setpts=N", rate.den, rate.num)
	crf := cmp.Or(c.job.CRF, DefaultCRF)
	options = ffmpeg.KwArgs{
		"c:v": "libx264", "preset": "superfast", "tune": "psnr", "profile:v": c.plan.profile,
		"crf":              strconv.Itoa(crf),
		"x264-params":      fmt.Sprintf("sps-id=%d:fps=%d/%d:force-cfr=1:keyint=160", c.plan.setID, rate.num, rate.den),
		"enc_time_base":    fmt.Sprintf("%d/%d", rate.den, rate.num),
		"force_key_frames": fmt.Sprintf("expr:eq(n,%d)", len(c.plan.head)), "forced-idr": "1",
		// x264's bytes depend on its number of threads, so that is the same on every machine.
		"threads": "2",
		// ffmpeg 7.1 gives the last packet no duration, and an edit list would then hide its frame.
		"use_editlist": "0",
	}
	// The fastest preset, with the three tools back on that save most bytes for their time.
	fastest := ffmpeg.KwArgs{"preset": "ultrafast", "coder": "1", "8x8dct": "1", "deblock": "0:0"}
	switch {
	case !c.plan.copies():
		maps.Copy(options, fastest)
		// Stronger deblocking makes up for motion in whole pixels, and costs no time. A steadier
		// quantiser gives more quality for the same bytes, and slightly coarser colour saves some.
		maps.Copy(options, ffmpeg.KwArgs{"deblock": "2:2", "qcomp": "0.85", "chromaoffset": "2"})
		options["threads"] = "3" // with two, a core idles while ffmpeg filters a frame
	case c.plan.smallShare:
		maps.Copy(options, fastest)
		options["qmax"] = strconv.Itoa(max(crf-1, 1)) // the preset lets busy frames fall further
	}
	return filter, options
}
