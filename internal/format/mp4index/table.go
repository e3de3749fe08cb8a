package mp4index

import (
	"iter"

	"github.com/Eyevinn/mp4ff/mp4"
)

// checkTable sees that a plain file's sample tables agree, so that tableSamples can trust them.
func checkTable(t *mp4.StblBox) error {
	if t.Stts == nil || t.Stsz == nil || t.Stsc == nil || len(t.Stsc.Entries) == 0 || t.Stco == nil && t.Co64 == nil {
		return noIndex("a sample table is missing")
	}
	count := int64(t.Stsz.SampleNumber)
	if count > maxSamples {
		return noIndex("a track has %d samples, and the limit is %d", count, maxSamples)
	}
	var timed, placed int64
	for _, n := range t.Stts.SampleCount {
		timed += int64(n)
	}
	for _, samples := range chunks(t) {
		placed += samples
	}
	if timed != count || placed != count ||
		t.Ctts != nil && int64(t.Ctts.EndSampleNr[len(t.Ctts.EndSampleNr)-1]) < count {
		return noIndex("the sample tables disagree")
	}
	return nil
}

// chunks yields each chunk's offset and its number of samples.
func chunks(t *mp4.StblBox) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		count, offset := 0, func(i int) int64 { return int64(t.Stco.ChunkOffset[i]) }
		if t.Stco != nil {
			count = len(t.Stco.ChunkOffset)
		} else {
			count, offset = len(t.Co64.ChunkOffset), func(i int) int64 { return int64(t.Co64.ChunkOffset[i]) }
		}
		runs := t.Stsc.Entries
		for i := range count {
			for len(runs) > 1 && int64(runs[1].FirstChunk) <= int64(i+1) {
				runs = runs[1:]
			}
			if !yield(offset(i), int64(runs[0].SamplesPerChunk)) {
				return
			}
		}
	}
}

// tableSamples unpacks the tables as it goes, so a long source costs no more memory than its index.
func tableSamples(t *mp4.StblBox) iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		var (
			number, leftInRun uint32 // samples count from 1
			dts               int64
			timeRun, shiftRun = -1, 0
			keys              []uint32
		)
		if t.Stss != nil {
			keys = t.Stss.SampleNumber
		}
		for offset, samples := range chunks(t) {
			for range samples {
				number++
				for ; leftInRun == 0; leftInRun = t.Stts.SampleCount[timeRun] {
					timeRun++
				}
				leftInRun--
				for len(keys) > 0 && keys[0] < number {
					keys = keys[1:]
				}
				s := Sample{
					Range:    Range{offset, int64(t.Stsz.GetSampleSize(int(number)))},
					PTS:      dts,
					Duration: int64(t.Stts.SampleTimeDelta[timeRun]),
					Key:      t.Stss == nil || len(keys) > 0 && keys[0] == number,
				}
				if t.Ctts != nil {
					for t.Ctts.EndSampleNr[shiftRun+1] < number {
						shiftRun++
					}
					s.PTS += int64(t.Ctts.SampleOffset[shiftRun])
				}
				if !yield(s) {
					return
				}
				offset, dts = offset+s.Size, dts+s.Duration
			}
		}
	}
}
