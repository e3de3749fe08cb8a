package media

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A streamInfo is ffprobe's description of a stream.
type streamInfo struct {
	Index       int
	Type        string `json:"codec_type"`
	Codec       string `json:"codec_name"`
	TimeBase    ratio  `json:"time_base"`
	Start       *int64 `json:"start_pts"`
	Duration    int64  `json:"duration_ts"`
	Disposition struct {
		Cover   int `json:"attached_pic"`
		Default int
	}
	Container string `json:"-"` // the file's format

	Width, Height int
	PixelFormat   string `json:"pix_fmt"`
	PixelAspect   ratio  `json:"sample_aspect_ratio"`
	Range         string `json:"color_range"`
	Matrix        string `json:"color_space"`
	Transfer      string `json:"color_transfer"`
	Primaries     string `json:"color_primaries"`
	SideData      []struct {
		Rotation *float64
	} `json:"side_data_list"`
}

type ratio struct{ num, den int64 }

// UnmarshalText leaves a ratio that ffprobe does not know at zero.
func (r *ratio) UnmarshalText(text []byte) error {
	num, den, _ := strings.Cut(strings.Replace(string(text), ":", "/", 1), "/")
	r.num, _ = strconv.ParseInt(num, 10, 32)
	r.den, _ = strconv.ParseInt(den, 10, 32)
	return nil
}

func (r ratio) known() bool { return r.num > 0 && r.den > 0 }

func (f *FFmpeg) probe(url string, args ...string) command {
	protocol, _, _ := strings.Cut(url, ":")
	args = append(args, "-protocol_whitelist", protocol, "-format_whitelist", containers, url)
	return command{program: f.ffprobe, args: args}
}

// streams describes the streams at url, which is a file or, for "pipe:0", content.
func (f *FFmpeg) streams(ctx context.Context, url string, content []byte, options ...string) ([]streamInfo, error) {
	cmd := f.probe(url, append(options, "-of", "json", "-show_streams", "-show_entries", "format=format_name")...)
	cmd.stdin = bytes.NewReader(content)
	cmd.lenient = content == nil // a recording can begin with frames that nothing can decode
	out, err := cmd.output(ctx)
	if err != nil {
		return nil, err
	}
	var report struct {
		Streams []streamInfo
		Format  struct {
			Name string `json:"format_name"`
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("reading ffprobe's report: %w", err)
	}
	for i := range report.Streams {
		report.Streams[i].Container = report.Format.Name
	}
	return report.Streams, nil
}

// maxPackets bounds the index of a source that ffprobe lists: 46 hours at 30 frames a second.
const maxPackets = 5_000_000

// list calls row with the chosen fields of each packet or frame of one stream, in ffprobe's order.
// It reports whether ffprobe met errors on the way.
func (f *FFmpeg) list(
	ctx context.Context, path string, stream int, section, fields string, row func([]string),
) (hadErrors bool, err error) {
	cmd := f.probe("file:"+path, "-v", "level+warning", "-threads", "0",
		"-select_streams", strconv.Itoa(stream), "-of", "csv", "-show_entries", section+"="+fields)
	cmd.log, cmd.lenient = new(stderrLog), section == "packet"
	err = cmd.run(ctx, func(stdout io.Reader) error {
		lines := bufio.NewScanner(stdout)
		for n := 0; lines.Scan(); {
			cells := strings.Split(lines.Text(), ",")
			if cells[0] != section || len(cells) < 2+strings.Count(fields, ",") {
				continue
			}
			if n++; n > maxPackets {
				return fmt.Errorf("it has more than %d frames, which is the limit", maxPackets)
			}
			row(cells[1:])
		}
		return lines.Err()
	})
	// Lost packets in MPEG-TS get only a warning.
	return strings.Contains(cmd.log.String(), "[error]") || strings.Contains(cmd.log.String(), "Packet corrupt"), err
}
