package pack

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// defaultShardBytes is the default size of the files of a format that has several.
const defaultShardBytes = 200_000_000

// The options that messages name.
const (
	formatOption     option.Name = "format"
	shardSizeOption  option.Name = "shard-size"
	validationOption option.Name = "validation"
	noClipsOption    option.Name = "no-clips"
	shortSideOption  option.Name = "short-side"
	cropOption       option.Name = "crop"
	asFramesOption   option.Name = "as-frames"
)

// The formats.
const (
	formatOpenAI     = "openai"
	formatParquet    = "parquet"
	formatWebDataset = "webdataset"
	formatInspect    = "inspect"
	formatLMMsEval   = "lmms-eval"
	formatShareGPT   = "sharegpt"
)

// Options say what to pack, and how. Format and Out are required.
type Options struct {
	config.RequestOptions
	Format string // openai, parquet, webdataset, inspect, lmms-eval or sharegpt
	Out    string // the folder to write

	ShardBytes int64   // the most that one file holds, in the formats that have several; 0 for 200 MB
	Validation float64 // for sharegpt: the share of videos kept out of training

	// These resample the clips of a dataset that has no questions, and so do FPS and MaxSide.
	ShortSide int  // scale each clip until its shorter side is this long
	Crop      int  // then keep a square of this size from the centre
	AsFrames  bool // write JPEG files, and not an MP4 file

	// Program is the path of the benchcut command. The tasks of inspect and lmms-eval score with it
	// where they find none on their PATH.
	Program string

	Progress io.Writer // gets warnings and progress; may be nil

	given []option.Name // on a command line, where several options can set one field
}

// Declare declares the options of pack.
func Declare(s *option.Set, o *Options) {
	s.Choice(&o.Format, formatOption, Formats, "the `FORMAT`: "+strings.Join(Formats, ", "))
	s.Path(&o.Out, option.Out, option.Folder, "the `DIR` to write to")
	config.DeclareUncheckedRequest(s, &o.RequestOptions)
	s.Then(func() error {
		for _, declared := range s.Options {
			if s.Given(declared.Name) {
				o.given = append(o.given, declared.Name)
			}
		}
		return nil
	})
	s.Func(shardSizeOption, option.Text, "start a new file at this `SIZE` (openai, parquet, webdataset)",
		func(text string) (err error) {
			if o.ShardBytes, err = cache.ParseSize(text); err == nil && o.ShardBytes < 1 {
				return errors.New("give a size above 0")
			}
			return err
		}).Default = cache.FormatSize(defaultShardBytes)
	s.Float(&o.Validation, validationOption, 0, 1,
		"hold out this `SHARE` of the videos, such as 0.1, for validation (sharegpt)")
	s.Int(&o.ShortSide, shortSideOption, 16, 16_384, "scale a dataset's clips to a shorter side of `PX` pixels")
	s.Int(&o.Crop, cropOption, 16, 16_384, "keep a square of `PX` pixels from the centre of a dataset's clips")
	s.Switch(&o.AsFrames, asFramesOption, "write each of a dataset's clips as JPEG frames, and not as an MP4 file")
}

// clipOption names an option that only a dataset's clips take, if one is set.
func (o Options) clipOption() option.Name {
	switch {
	case o.ShortSide != 0:
		return shortSideOption
	case o.Crop != 0:
		return cropOption
	case o.AsFrames:
		return asFramesOption
	}
	return ""
}

// requestOption names an option that is set and that only a request takes, if it can.
func (o Options) requestOption() option.Name {
	shared := []option.Name{option.Split, config.FPS, config.MaxSide, config.WithVideo, config.WithAudio, config.NoAudio}
	var s option.Set
	config.DeclareRequest(&s, &o.RequestOptions)
	for _, declared := range s.Options {
		isSet := slices.Contains(o.given, declared.Name) || o.given == nil && declared.Default != ""
		if isSet && !slices.Contains(shared, declared.Name) {
			return declared.Name
		}
	}
	return ""
}

// checkClipOptions refuses those that are out of range or contradict each other.
func (o Options) checkClipOptions() error {
	switch {
	case o.ShortSide%2 != 0 || o.Crop%2 != 0:
		return option.Errorf("%s and %s take even numbers, since video stores colour for each two pixels",
			shortSideOption, cropOption)
	case o.ShortSide > 0 && o.MaxSide > 0:
		return option.Errorf("choose one of %s and %s", shortSideOption, config.MaxSide)
	case o.ShortSide > 0 && o.Crop > o.ShortSide:
		return option.Errorf("a %s of %d does not fit a %s of %d", cropOption, o.Crop, shortSideOption, o.ShortSide)
	case o.AsFrames && (o.WithVideo || o.WithAudio || o.NoAudio):
		return option.Errorf("%s writes images and no sound, so %s, %s and %s do not apply",
			asFramesOption, config.WithVideo, config.WithAudio, config.NoAudio)
	}
	return option.CheckRanges(Declare, o)
}

// check refuses options that do not fit the format, or would have no effect in it.
func (o Options) check() error {
	switch _, secrets := scrub.Params(o.Sampling); {
	case secrets != nil:
		return option.Errorf("%s holds a credential, which would be written into every request of the pack; "+
			"leave it out, and give it to the program that sends them", config.Param)
	case !slices.Contains(Formats, o.Format):
		return option.Errorf("there is no format %q; %s is one of %s",
			o.Format, formatOption, strings.Join(Formats, ", "))
	case o.Out == "" || o.ShardBytes < 1:
		return option.Errorf("%s needs a folder, and %s a size above 0", option.Out, shardSizeOption)
	case o.Format != formatOpenAI && len(o.Sampling) > 0:
		return option.Errorf("sampling options are for %s openai, the only format that stores whole requests",
			formatOption)
	case o.Format != formatShareGPT && o.Validation != 0:
		return option.Errorf("%s is for %s sharegpt", validationOption, formatOption)
	case !(o.Validation >= 0 && o.Validation < 1):
		return option.Errorf("%s must be at least 0 and below 1, such as 0.1", validationOption)
	case o.Detail != "" && (o.Format == formatShareGPT || o.Format == formatLMMsEval):
		return option.Errorf("%s does not support %s", o.Format, config.Detail)
	}
	return o.checkClipOptions()
}
