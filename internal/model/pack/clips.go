package pack

import (
	"archive/tar"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// indexName lists the clips of a dataset that has no questions. It is put in place last.
const indexName = "clips.jsonl"

// maxCell is the largest clip that a Parquet reader can be trusted with.
const maxCell = 1 << 30

// ClipAbout is a clip's metadata. Key, URL, Caption and Status are named as video2dataset names them.
type ClipAbout struct {
	Key     string  `json:"key" parquet:"key"`
	URL     string  `json:"url" parquet:"url"`
	Caption string  `json:"caption" parquet:"caption"`
	Status  string  `json:"status" parquet:"status"`
	ClipID  string  `json:"clip_id" parquet:"clip_id"`
	Start   float64 `json:"start" parquet:"start"` // in the video, in seconds
	End     float64 `json:"end" parquet:"end"`
	// Labels is an object in JSON, and the text of one in Parquet.
	Labels     json.RawMessage `json:"labels" parquet:"-"`
	LabelsText string          `json:"-" parquet:"labels"`
	Captions   []string        `json:"captions" parquet:"captions,list"`
	Splits     []string        `json:"splits" parquet:"splits,list"`
}

// A clipSample is a clip that the build holds.
type clipSample struct {
	ClipAbout
	file manifest.File
}

func extension(file manifest.File) string { return strings.TrimPrefix(path.Ext(file.Path), ".") }

func clipSamples(b *manifest.Build, split string) (samples []clipSample, leftOut map[string]int) {
	leftOut = map[string]int{}
	for _, clip := range b.Release.Clips {
		switch entry := b.Lock.Clip(clip.ID); {
		case clip.OnlyAsked, split != "" && !slices.Contains(clip.Splits, split):
		case entry == nil:
			leftOut["not_built"]++
		case entry.Status != manifest.OK:
			leftOut[string(entry.Status)]++
		case entry.Video == nil && entry.Audio == nil:
			leftOut["video_not_built"]++
		default:
			samples = append(samples, clipSampleOf(clip, entry, len(samples)))
		}
	}
	return samples, leftOut
}

func clipSampleOf(clip release.Clip, entry *manifest.Entry, number int) clipSample {
	s := clipSample{ClipAbout: ClipAbout{
		Key: fmt.Sprintf("%09d", number), URL: clip.URL, Status: "success", ClipID: clip.ID,
		Start: entry.Start.Duration().Seconds(), End: entry.End.Duration().Seconds(),
		Labels: clip.Labels, LabelsText: string(clip.Labels),
		Captions: append([]string{}, clip.Captions...), Splits: append([]string{}, clip.Splits...),
	}}
	var length release.Seconds
	if entry.Video != nil {
		s.file, length = entry.Video.File, entry.Video.Length
	} else {
		s.file, length = entry.Audio.File, entry.Audio.Length
	}
	if clip.EndIsLimit || entry.Clamped {
		s.End = (entry.Start + length).Duration().Seconds()
	}
	if clip.YouTubeID != "" {
		s.URL = "https://www.youtube.com/watch?v=" + clip.YouTubeID
	}
	if len(clip.Captions) > 0 {
		s.Caption = clip.Captions[0]
	}
	return s
}

// packsClips reports whether a release is packed as a dataset of clips: it has no task, or only optional ones,
// of which neither the user nor the format asks for any.
func packsClips(rel *release.Release, opts Options) bool {
	tasks := rel.Tasks()
	allOptional := !slices.ContainsFunc(tasks, func(t release.Task) bool { return !t.Optional })
	hasOwnClips := slices.ContainsFunc(rel.Clips, func(c release.Clip) bool { return !c.OnlyAsked })
	return len(tasks) == 0 || allOptional && hasOwnClips && opts.Task == "" && takesClips(opts.Format)
}

func takesClips(format string) bool { return format == formatParquet || format == formatWebDataset }

// writeClips packs a dataset's own clips, in video2dataset's layout: shards numbered
// from 00000, with a clip, its caption and its metadata in each sample.
func writeClips(ctx context.Context, b *manifest.Build, opts Options) (Result, error) {
	asked := opts.RequestOptions
	asked.Split, asked.WithVideo, asked.WithAudio = "", false, false
	switch {
	case !takesClips(opts.Format):
		return Result{}, option.Errorf("%s has clips but no questions to ask; %s parquet or webdataset packs the clips",
			b.Dir, formatOption)
	case !reflect.DeepEqual(asked, request.Options{}) && len(b.Release.Tasks()) > 0:
		return Result{}, option.Errorf("the clips of %s are packed as they are, and only %s applies; "+
			"to pack questions, choose a %s: %s", b.Dir, option.Split, option.Task, gold.TaskNames(b.Release.Tasks()))
	case !reflect.DeepEqual(asked, request.Options{}):
		return Result{}, option.Errorf("%s has no questions, so its clips are packed as they are, and only %s applies",
			b.Dir, option.Split)
	}
	samples, leftOut := clipSamples(b, opts.Split)
	summary := plural.Count(len(samples), "clip")
	if len(leftOut) > 0 {
		summary += "; left out: " + prediction.FormatCounts(leftOut)
	}
	switch {
	case len(samples) == 0 && len(leftOut) == 0:
		return Result{}, option.Errorf("no clip is in the %s %q", option.Split, opts.Split)
	case len(samples) == 0 && len(b.Release.Tasks()) > 0:
		return Result{}, fmt.Errorf("%w, or name a %s to pack its questions and not the dataset's clips",
			errNothingToPack(summary), option.Task)
	case len(samples) == 0:
		return Result{}, errNothingToPack(summary)
	}

	dir, err := openFolder(opts.Out, opts.Progress)
	if err != nil {
		return Result{}, err
	}
	defer dir.close()
	meter := progress.New(opts.Progress, "clips", len(samples))
	defer meter.Close()
	w := clipWriter{b, dir, meter}
	writeShard, pattern := w.writeParquet, "*.parquet"
	if opts.Format == formatWebDataset {
		writeShard, pattern = w.writeTar, "*.tar"
	}
	for i, shard := range divide(samples, opts.ShardBytes) {
		if err := writeShard(ctx, fmt.Sprintf("%05d", i), shard); err != nil {
			return Result{}, err
		}
	}
	if err := w.describe(samples, pattern, summary); err != nil {
		return Result{}, err
	}
	result := Result{Dir: opts.Out, Samples: len(samples), Summaries: []string{summary}}
	result.Files, result.Replaced, err = dir.commit(indexName)
	return result, err
}

// divide splits the clips into shards. A clip that is larger than a shard gets one of its own.
func divide(samples []clipSample, shardBytes int64) [][]clipSample {
	var shards [][]clipSample
	room := int64(0)
	for _, s := range samples {
		size := s.file.Size + int64(len(s.Labels)+3*len(strings.Join(s.Captions, ""))) + 4*tarPerMember
		if size > room {
			shards, room = append(shards, nil), shardBytes-tarEnd
		}
		shards[len(shards)-1], room = append(shards[len(shards)-1], s), room-size
	}
	return shards
}

type clipWriter struct {
	build *manifest.Build
	dir   *folder
	meter *progress.Meter
}

// each calls add for each clip, and counts it as progress.
func (w clipWriter) each(ctx context.Context, samples []clipSample, add func(clipSample) error) error {
	for _, s := range samples {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := add(s); err != nil {
			return fmt.Errorf("clip %s: %w", s.ClipID, err)
		}
		w.meter.Step("")
	}
	return nil
}

// writeTar writes a shard, and its metadata beside it.
func (w clipWriter) writeTar(ctx context.Context, name string, samples []clipSample) error {
	out, err := w.dir.create(name + ".tar")
	if err != nil {
		return err
	}
	shard := tar.NewWriter(out)
	var rows []ClipAbout
	err = w.each(ctx, samples, func(s clipSample) error {
		rows = append(rows, s.ClipAbout)
		metadata, err := json.Marshal(s.ClipAbout)
		if err != nil {
			return err
		}
		return writeMembers(shard, w.build, s.Key, member{suffix: "json", data: metadata},
			member{suffix: extension(s.file), file: &s.file}, member{suffix: "txt", data: []byte(s.Caption)})
	})
	if err := cmp.Or(err, shard.Close(), out.Close()); err != nil {
		return err
	}
	if out, err = w.dir.create(name + ".parquet"); err != nil {
		return err
	}
	metadata := newTable[ClipAbout](out, parquet.DataPageStatistics(true)) // it has no large values
	return cmp.Or(metadata.add(0, rows...), metadata.Close(), out.Close())
}

// A row has its clip in the column that is named after the clip's format.
type (
	mp4Row struct {
		ClipAbout
		Text string `parquet:"txt"`
		Data []byte `parquet:"mp4"`
	}
	wavRow struct {
		ClipAbout
		Text string `parquet:"txt"`
		Data []byte `parquet:"wav"`
	}
	flacRow struct {
		ClipAbout
		Text string `parquet:"txt"`
		Data []byte `parquet:"flac"`
	}
)

func rowOf(s clipSample, data []byte) any {
	row := mp4Row{s.ClipAbout, s.Caption, data}
	switch extension(s.file) {
	case "wav":
		return wavRow(row)
	case "flac":
		return flacRow(row)
	}
	return row
}

func (w clipWriter) writeParquet(ctx context.Context, name string, samples []clipSample) error {
	out, err := w.dir.create(name + ".parquet")
	if err != nil {
		return err
	}
	shard := newTable[any](out, parquet.SchemaOf(rowOf(samples[0], nil)),
		parquet.SkipPageBounds("mp4"), parquet.SkipPageBounds("wav"), parquet.SkipPageBounds("flac"))
	err = w.each(ctx, samples, func(s clipSample) error {
		if s.file.Size > maxCell {
			return fmt.Errorf("it is over 1 GiB, which is too large for Parquet; use %s webdataset", formatOption)
		}
		data, err := w.build.Read(s.file)
		if err != nil {
			return err
		}
		return shard.add(s.file.Size, rowOf(s, data))
	})
	return cmp.Or(err, shard.Close(), out.Close())
}

// describe writes the index and the card.
func (w clipWriter) describe(samples []clipSample, pattern, summary string) error {
	index, err := w.dir.create(indexName)
	if err != nil {
		return err
	}
	digest := sha256.New()
	for _, s := range samples {
		if err := writeLine(io.MultiWriter(index, digest), s.ClipAbout); err != nil {
			return err
		}
		fmt.Fprintln(digest, s.file.SHA256)
	}
	return card{
		Release: w.build.Release, Category: "video-classification", Digest: digest,
		Splits: [][2]string{{"train", pattern}},
		Body:   "Clips rebuilt by benchcut, in video2dataset's layout: " + summary + ".\n",
	}.write(w.dir)
}
