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
	// loadedAs are the splits under which the card lists its shard.
	loadedAs []string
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
	asked.NoAudio = false
	switch {
	case !takesClips(opts.Format):
		return option.Errorf("%s has clips but no questions to ask; %s parquet or webdataset packs the clips",
			b.Dir, formatOption)
	case !reflect.DeepEqual(asked, request.Options{}):
		return errOnlyForQuestions(b, opts.requestOption())
	case opts.NoAudio && !opts.resamples():
		return option.Errorf("%s applies only to resampled clips; add %s, %s, %s or %s",
			config.NoAudio, config.FPS, shortSideOption, config.MaxSide, cropOption)
	}
	return nil
}

// errOnlyForQuestions refuses an option, whose name may be unknown.
func errOnlyForQuestions(b *manifest.Build, name option.Name) error {
	var what any = name
	if name == "" {
		what = "one of the options"
	}
	if tasks := b.Release.Tasks(); len(tasks) > 0 {
		return option.Errorf("%s is for questions, and the clips of %s are packed as a dataset; "+
			"leave it out, or choose a %s: %s", what, b.Dir, option.Task, gold.TaskNames(tasks))
	}
	return option.Errorf("%s is for questions, and %s has none, so its clips are packed as a dataset; leave it out",
		what, b.Dir)
}

// errNoClips says why the release has no clip to offer.
func errNoClips(b *manifest.Build, split string) error {
	switch splits := splitsOf(b.Release); {
	case split == "" || len(b.Release.Clips) == 0:
		return fmt.Errorf("there is nothing to pack: %s has no clips; "+
			"run `benchcut validate` on the list or release, correct it, and build again", b.Dir)
	case len(splits) == 0:
		return option.Errorf("the clips of %s have no splits; if their table has some, build with a recipe that "+
			"sets clip.split, and otherwise leave out %s", b.Dir, option.Split)
	default:
		return option.Errorf("no clip is in the %s %q; the splits are %s",
			option.Split, split, release.Printable(plural.List(splits, 10)))
	}
}

func summaryOf(clips int, leftOut map[string]int) string {
	if len(leftOut) == 0 {
		return plural.Count(clips, "clip")
	}
	return plural.Count(clips, "clip") + "; left out: " + prediction.FormatCounts(leftOut)
}

// chooseClips gives the clips to pack, of which there are some, and counts the others by cause.
func chooseClips(b *manifest.Build, opts Options) (samples []clipSample, leftOut map[string]int, err error) {
	samples, leftOut = clipSamples(b, opts)
	summary := summaryOf(len(samples), leftOut)
	switch {
	case len(samples) == 0 && len(leftOut) == 0:
		return nil, nil, errNoClips(b, opts.Split)
	case len(samples) == 0 && !opts.resamples() && len(b.Release.Tasks()) == 0 &&
		slices.ContainsFunc(b.Lock.Clips, readsInPlace):
		return nil, nil, fmt.Errorf("there is nothing to pack (%s); build again without %s, or give %s or %s "+
			"to pack small copies of the sources", summary, noClipsOption, config.FPS, shortSideOption)
	case len(samples) == 0 && len(b.Release.Tasks()) > 0:
		return nil, nil, fmt.Errorf("%w, or name a %s to pack its questions and not the dataset's clips",
			errNothingToPack(summary), option.Task)
	case len(samples) == 0:
		return nil, nil, errNothingToPack(summary)
	}
	for i := 0; i < len(samples) && opts.resamples() && err == nil; i++ {
		err = opts.checkResampling(samples[i].entry)
	}
	groupBySplit(samples, b.Release, opts.Split)
	return samples, leftOut, err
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
			"to keep them as labels or as splits (clip.split), build with a recipe",
			release.Printable(plural.List(columns, 30))))
	}
	return err
}

// writeClips packs a dataset's own clips.
func writeClips(ctx context.Context, b *manifest.Build, opts Options) (Result, error) {
	samples, leftOut, err := chooseClips(b, opts)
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
	result := Result{Dir: opts.Out}
	if opts.resamples() {
		err = eachResampled(ctx, b, opts, dir.path("copies"), samples, add, func(s clipSample, cause error) {
			result.fail(s.entry, cause)
			leftOut[string(manifest.Failed)]++
			meter.Step("")
		})
	} else {
		for i := 0; i < len(samples) && err == nil; i++ {
			err = add(samples[i])
		}
	}
	result.Samples = len(samples) - len(result.Failed)
	result.Summaries = []string{summaryOf(result.Samples, leftOut)}
	if err == nil {
		err = result.checkNotAllFailed()
	}
	if err == nil {
		err = w.finish(result.Summaries[0])
	}
	if err != nil {
		return Result{}, err
	}
	result.Files, result.Replaced, err = dir.commit(indexName)
	return result, err
}
