package media

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
)

// A wavFile is 16-bit audio as ffmpeg writes it when told to add no metadata: a format chunk, then
// the samples.
type wavFile struct {
	file           *os.File
	header         []byte // all that precedes the samples
	rate, channels int
	samples        int64 // in each channel
}

// Offsets in a WAV file.
const (
	wavSizeAt       = 4
	wavFormatSizeAt = 16
	wavFormatAt     = 20
	wavChannelsAt   = 22
	wavRateAt       = 24
	wavChunkHeader  = 8
)

// readWAV reads an open file's header.
func readWAV(file *os.File) (*wavFile, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start := make([]byte, 128)
	if _, err := file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	w := &wavFile{file: file}
	size := wavFormatAt + int(binary.LittleEndian.Uint32(start[wavFormatSizeAt:])) + wavChunkHeader
	w.channels = int(binary.LittleEndian.Uint16(start[wavChannelsAt:]))
	w.rate = int(binary.LittleEndian.Uint32(start[wavRateAt:]))
	if size > len(start) || !bytes.HasPrefix(start[size-wavChunkHeader:], []byte("data")) || w.channels == 0 {
		return nil, errors.New("none of the audio can be decoded")
	}
	w.header = start[:size]
	w.samples = (stat.Size() - int64(size)) / w.bytesOf(1)
	return w, nil
}

func (w *wavFile) bytesOf(samples int64) int64 { return samples * int64(w.channels) * 2 }

// copyTo writes a file of total samples: count from first on, then silence.
func (w *wavFile) copyTo(path string, first, count, total int64) error {
	headerSize := int64(len(w.header))
	size := headerSize + w.bytesOf(total)
	if size > math.MaxUint32 {
		return errors.New("the audio would take more than 4 GB, which is the limit of a WAV file")
	}
	header := bytes.Clone(w.header)
	binary.LittleEndian.PutUint32(header[wavSizeAt:], uint32(size-wavChunkHeader))
	binary.LittleEndian.PutUint32(header[headerSize-4:], uint32(w.bytesOf(total)))

	if _, err := w.file.Seek(headerSize+w.bytesOf(first), io.SeekStart); err != nil {
		return err
	}
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = out.Write(header); err == nil {
		_, err = io.CopyN(out, w.file, w.bytesOf(count))
	}
	if err == nil {
		err = out.Truncate(size)
	}
	return errors.Join(err, out.Close())
}
