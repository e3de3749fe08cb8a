package pack

import (
	"archive/tar"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/manifest"
)

// maxCell is the largest clip that a Parquet reader can be trusted with.
const maxCell = 1 << 30

// A clipWriter writes clips in video2dataset's layout: shards numbered from 00000, with a clip, its caption
// and its metadata in each sample.
type clipWriter struct {
	Options
	build *manifest.Build
	dir   *folder
	index *file
	rows  hash.Hash // the digest for the card

	shards int
	room   int64
	end    func() error // closes the open shard
	tar    *tar.Writer  // nil in Parquet
	table  *table[any]  // the shard, or the metadata beside a tar

	loadedAs []string            // the open shard's splits
	bySplit  map[string][]string // the shards' names

	copies     []*Resampled
	mostFiles  int
	haveLabels bool
}

func newClipWriter(b *manifest.Build, dir *folder, opts Options) (*clipWriter, error) {
	index, err := dir.create(indexName)
	w := &clipWriter{Options: opts, build: b, dir: dir, index: index, rows: sha256.New(), bySplit: map[string][]string{}}
	w.end = func() error { return nil }
	return w, err
}

// add packs a clip. One that is larger than a shard gets one of its own.
func (w *clipWriter) add(s clipSample) error {
	var bytes int64
	for _, m := range s.media {
		bytes += m.size()
	}
	size := bytes + int64(len(s.Labels)+3*len(strings.Join(s.Captions, ""))+(3+len(s.media))*tarPerMember)
	row, err := w.rowOf(s, bytes)
	if err == nil && (size > w.room || !slices.Equal(s.loadedAs, w.loadedAs)) {
		err = w.begin(row, s.loadedAs)
	}
	if err != nil {
		return err
	}
	w.room -= size
	if w.tar != nil {
		err, bytes = w.addMembers(s), 0
	}
	if err := cmp.Or(err, w.table.add(bytes, row), writeLine(io.MultiWriter(w.index, w.rows), s.clipMetadata)); err != nil {
		return err
	}
	for _, m := range s.media {
		fmt.Fprintln(w.rows, m.file.SHA256)
	}
	if s.Resampled != nil {
		w.copies = append(w.copies, s.Resampled)
	}
	w.mostFiles, w.haveLabels = max(w.mostFiles, len(s.media)), w.haveLabels || s.Labels != nil
	return nil
}

// begin starts a shard whose rows are like this one, and are in these splits.
func (w *clipWriter) begin(row any, splits []string) error {
	name := fmt.Sprintf("%05d", w.shards)
	w.loadedAs = splits
	for _, split := range splits {
		w.bySplit[split] = append(w.bySplit[split], name+w.ext())
	}
	w.shards, w.room = w.shards+1, w.ShardBytes-tarEnd
	if err := w.end(); err != nil {
		return err
	}
	rows, err := w.dir.create(name + ".parquet")
	if err != nil {
		return err
	}
	if w.Format == formatParquet {
		options := []parquet.WriterOption{
			parquet.SchemaOf(row), parquet.SkipPageBounds("images", "list", "element", "bytes"),
			parquet.SkipPageBounds("mp4"), parquet.SkipPageBounds("wav"), parquet.SkipPageBounds("flac"),
		}
		if w.AsFrames {
			options = append(options, parquet.KeyValueMetadata("huggingface", features))
		}
		w.table = newTable[any](rows, options...)
		w.end = func() error { return cmp.Or(w.table.Close(), rows.Close()) }
		return nil
	}
	shard, err := w.dir.create(name + ".tar")
	w.tar = tar.NewWriter(shard)
	w.table = newTable[any](rows, parquet.SchemaOf(row), parquet.DataPageStatistics(true)) // it has no large values
	w.end = func() error { return cmp.Or(w.tar.Close(), shard.Close(), w.table.Close(), rows.Close()) }
	return err
}

// ext ends the names of the files that hold the clips.
func (w *clipWriter) ext() string {
	if w.Format == formatWebDataset {
		return ".tar"
	}
	return ".parquet"
}

func (w *clipWriter) addMembers(s clipSample) (err error) {
	about := s.clipMetadata
	if w.AsFrames { // the card has to name its type
		if about.Labels, err = json.Marshal(about.LabelsText); err != nil {
			return err
		}
	}
	metadata, err := json.Marshal(about)
	if err != nil {
		return err
	}
	members := append([]member{{suffix: "json", data: metadata}}, s.media...)
	return writeMembers(w.tar, w.build, s.Key, append(members, member{suffix: "txt", data: []byte(s.Caption)})...)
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
	resampledAbout struct {
		ClipAbout
		Resampled
	}
	resampledRow struct {
		ClipAbout
		Resampled
		Text string `parquet:"txt"`
		Data []byte `parquet:"mp4"`
	}
	framesRow struct {
		ClipAbout
		Resampled
		Text   string `parquet:"txt"`
		Images []blob `parquet:"images,list,optional" parquet-element:",optional"`
	}
)

// rowOf is a clip's row of Parquet, which beside a tar is its metadata alone.
func (w *clipWriter) rowOf(s clipSample, size int64) (any, error) {
	switch {
	case w.Format == formatWebDataset && s.Resampled == nil:
		return s.ClipAbout, nil
	case w.Format == formatWebDataset:
		return resampledAbout{s.ClipAbout, *s.Resampled}, nil
	case size > maxCell:
		return nil, fmt.Errorf("it is over 1 GiB, which is too large for Parquet; use %s webdataset", formatOption)
	}
	files := make([]blob, len(s.media))
	for i, m := range s.media {
		data, err := w.build.Read(*m.file)
		if err != nil {
			return nil, err
		}
		files[i] = blob{Bytes: data, Path: s.Key + "." + m.suffix}
	}
	row := mp4Row{s.ClipAbout, s.Caption, files[0].Bytes}
	switch {
	case w.AsFrames:
		return framesRow{s.ClipAbout, *s.Resampled, s.Caption, files}, nil
	case s.Resampled != nil:
		return resampledRow{s.ClipAbout, *s.Resampled, s.Caption, row.Data}, nil
	case s.media[0].suffix == "wav":
		return wavRow(row), nil
	case s.media[0].suffix == "flac":
		return flacRow(row), nil
	}
	return row, nil
}

// finish closes the last shard, and writes the card.
func (w *clipWriter) finish(summary string) error {
	if err := w.end(); err != nil {
		return err
	}
	c := card{
		Release: w.build.Release, Category: "video-classification", Digest: w.rows,
		Body: "Clips rebuilt by benchcut, in video2dataset's layout: " + summary + ".\n",
	}
	for _, name := range slices.SortedFunc(maps.Keys(w.bySplit), compareSplits) {
		c.Splits = append(c.Splits, cardSplit{name, w.bySplit[name]})
	}
	if len(c.Splits) == 1 {
		c.Splits[0].paths = []string{"*" + w.ext()}
	}
	if w.copies != nil {
		c.Body += describeCopies(w.copies)
		c.Features = w.tarFeatures()
	}
	return c.write(w.dir)
}

// tarFeatures names the columns of resampled clips in tar files. The datasets library would otherwise take them
// from the first five samples, which may have fewer frames than others, or no caption.
func (w *clipWriter) tarFeatures() string {
	if w.tar == nil || w.haveLabels && !w.AsFrames { // it finds the labels' own types
		return ""
	}
	if !w.AsFrames {
		return "  - {name: mp4, dtype: video}\n" + resampledFeatures
	}
	var frames strings.Builder
	for i := range w.mostFiles {
		fmt.Fprintf(&frames, "  - {name: %q, dtype: image}\n", frameSuffix(i))
	}
	return frames.String() + resampledFeatures
}

const resampledFeatures = `  - {name: txt, dtype: string}
  - name: json
    struct:
    - {name: key, dtype: string}
    - {name: url, dtype: string}
    - {name: caption, dtype: string}
    - {name: status, dtype: string}
    - {name: clip_id, dtype: string}
    - {name: start, dtype: float64}
    - {name: end, dtype: float64}
    - {name: labels, dtype: string}
    - {name: captions, sequence: string}
    - {name: splits, sequence: string}
    - {name: fps, dtype: float64}
    - {name: width, dtype: int64}
    - {name: height, dtype: int64}
    - {name: frames, dtype: int64}
    - {name: duration, dtype: float64}
  - {name: __key__, dtype: string}
  - {name: __url__, dtype: string}
`
