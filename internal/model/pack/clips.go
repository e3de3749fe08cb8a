package pack

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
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

// A decimal has its point in JSON even where it is whole. Readers take a column's type from its first values.
type decimal float64

func (d decimal) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(d), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return []byte(text), nil
}

// ClipAbout is a clip's metadata. Key, URL, Caption and Status are named as video2dataset names them.
type ClipAbout struct {
	Key     string  `json:"key" parquet:"key"`
	URL     string  `json:"url" parquet:"url"`
	Caption string  `json:"caption" parquet:"caption"`
	Status  string  `json:"status" parquet:"status"`
	ClipID  string  `json:"clip_id" parquet:"clip_id"`
	Start   decimal `json:"start" parquet:"start"` // in the video, in seconds
	End     decimal `json:"end" parquet:"end"`
	// Labels is an object in JSON, and the text of one in Parquet.
	Labels     json.RawMessage `json:"labels" parquet:"-"`
	LabelsText string          `json:"-" parquet:"labels"`
	Captions   []string        `json:"captions" parquet:"captions,list"`
	Splits     []string        `json:"splits" parquet:"splits,list"`
}

type clipMetadata struct {
	ClipAbout
	*Resampled // nil for a clip that is packed as it is
}

// A clipSample is a clip that is to be packed.
type clipSample struct {
	clipMetadata
	entry *manifest.Entry
	media []member
}

func extension(file manifest.File) string { return strings.TrimPrefix(path.Ext(file.Path), ".") }

func clipSamples(b *manifest.Build, opts Options) (samples []clipSample, leftOut map[string]int) {
	leftOut = map[string]int{}
	for _, clip := range b.Release.Clips {
		switch entry := b.Lock.Clip(clip.ID); {
		case clip.OnlyAsked, opts.Split != "" && !slices.Contains(clip.Splits, opts.Split):
		case entry == nil:
			leftOut["not_built"]++
		case entry.Status != manifest.OK:
			leftOut[string(entry.Status)]++
		case opts.resamples() && entry.Footage() == nil, !opts.resamples() && entry.Video == nil && entry.Audio == nil:
			leftOut["video_not_built"]++
		default:
			samples = append(samples, clipSampleOf(clip, entry, len(samples)))
		}
	}
	return samples, leftOut
}

func clipSampleOf(clip release.Clip, entry *manifest.Entry, number int) clipSample {
	s := clipSample{entry: entry}
	s.ClipAbout = ClipAbout{
		Key: fmt.Sprintf("%09d", number), URL: clip.URL, Status: "success", ClipID: clip.ID,
		Start: decimal(entry.Start.Duration().Seconds()), End: decimal(entry.End.Duration().Seconds()),
		Labels: clip.Labels, LabelsText: string(clip.Labels),
		Captions: append([]string{}, clip.Captions...), Splits: append([]string{}, clip.Splits...),
	}
	if entry.Video != nil {
		s.media = []member{{suffix: extension(entry.Video.File), file: &entry.Video.File}}
	} else if entry.Audio != nil {
		s.media = []member{{suffix: extension(entry.Audio.File), file: &entry.Audio.File}}
	}
	if clip.EndIsLimit || entry.Clamped {
		s.End = decimal((entry.Start.Duration() + entry.Length()).Seconds())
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

// checkForClips refuses the options that only a request has.
func checkForClips(b *manifest.Build, opts Options) error {
	asked := opts.RequestOptions
	asked.Split, asked.FPS, asked.MaxSide, asked.WithVideo, asked.WithAudio = "", 0, 0, false, false
	asked.NoAudio = asked.NoAudio && !opts.resamples()
	apply := fmt.Sprintf("%s, %s, %s, %s, %s and %s apply, and with any but the first, %s", option.Split,
		config.FPS, shortSideOption, config.MaxSide, cropOption, asFramesOption, config.NoAudio)
	switch {
	case !takesClips(opts.Format):
		return option.Errorf("%s has clips but no questions to ask; %s parquet or webdataset packs the clips",
			b.Dir, formatOption)
	case !reflect.DeepEqual(asked, request.Options{}) && len(b.Release.Tasks()) > 0:
		return option.Errorf("the clips of %s are packed as a dataset, so only %s; to pack questions, choose a %s: %s",
			b.Dir, apply, option.Task, gold.TaskNames(b.Release.Tasks()))
	case !reflect.DeepEqual(asked, request.Options{}):
		return option.Errorf("%s has no questions, so its clips are packed as a dataset, and only %s", b.Dir, apply)
	}
	return nil
}

// chooseClips gives the clips to pack, of which there are some, and a line that counts them.
func chooseClips(b *manifest.Build, opts Options) (samples []clipSample, summary string, err error) {
	samples, leftOut := clipSamples(b, opts)
	summary = plural.Count(len(samples), "clip")
	if len(leftOut) > 0 {
		summary += "; left out: " + prediction.FormatCounts(leftOut)
	}
	switch {
	case len(samples) == 0 && len(leftOut) == 0:
		return nil, "", option.Errorf("no clip is in the %s %q", option.Split, opts.Split)
	case len(samples) == 0 && !opts.resamples() && len(b.Release.Tasks()) == 0 &&
		slices.ContainsFunc(b.Lock.Clips, readsInPlace):
		return nil, "", fmt.Errorf("there is nothing to pack (%s); build again without %s, or give %s or %s "+
			"to pack small copies of the sources", summary, noClipsOption, config.FPS, shortSideOption)
	case len(samples) == 0 && len(b.Release.Tasks()) > 0:
		return nil, "", fmt.Errorf("%w, or name a %s to pack its questions and not the dataset's clips",
			errNothingToPack(summary), option.Task)
	case len(samples) == 0:
		return nil, "", errNothingToPack(summary)
	}
	for i := 0; i < len(samples) && opts.resamples() && err == nil; i++ {
		err = opts.checkResampling(samples[i].entry)
	}
	return samples, summary, err
}

func readsInPlace(entry manifest.Entry) bool { return entry.InPlace != nil && entry.Video == nil }

// warnOfIgnoredColumns names what a clip list says of its clips and the pack does not.
func warnOfIgnoredColumns(rel *release.Release, log io.Writer) error {
	list, ok := rel.Benchmark.(release.ColumnIgnorer)
	if !ok {
		return nil
	}
	columns, err := list.IgnoredColumns()
	if len(columns) > 0 {
		progress.Warn(log, fmt.Sprintf("these columns of the clip list are not packed: %s; "+
			"to keep them as labels, build with a recipe", release.Printable(plural.List(columns, 30))))
	}
	return err
}

// writeClips packs a dataset's own clips.
func writeClips(ctx context.Context, b *manifest.Build, opts Options) (Result, error) {
	if err := checkForClips(b, opts); err != nil {
		return Result{}, err
	}
	samples, summary, err := chooseClips(b, opts)
	if err == nil {
		err = warnOfIgnoredColumns(b.Release, opts.Progress)
	}
	if err != nil {
		return Result{}, err
	}
	dir, err := openFolder(opts.Out, opts.Progress)
	if err != nil {
		return Result{}, err
	}
	defer dir.close()
	w, err := newClipWriter(b, dir, opts)
	if err != nil {
		return Result{}, err
	}
	meter := progress.New(opts.Progress, "clips", len(samples))
	defer meter.Close()
	add := func(s clipSample) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.add(s); err != nil {
			return fmt.Errorf("clip %s: %w", s.ClipID, err)
		}
		meter.Step("")
		return nil
	}
	if opts.resamples() {
		err = eachResampled(ctx, b, opts, dir.path("copies"), samples, add)
	} else {
		for i := 0; i < len(samples) && err == nil; i++ {
			err = add(samples[i])
		}
	}
	if err == nil {
		err = w.finish(summary)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Dir: opts.Out, Samples: len(samples), Summaries: []string{summary}}
	result.Files, result.Replaced, err = dir.commit(indexName)
	return result, err
}
