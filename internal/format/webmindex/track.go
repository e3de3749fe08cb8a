package webmindex

import "time"

// A Kind is what a track holds.
type Kind uint64

// The kinds that a listed file may have.
const (
	Video     Kind = 1
	Audio     Kind = 2
	Subtitles Kind = 0x11
)

// A Track is one stream of a listed file.
type Track struct {
	Kind    Kind
	Codec   string // such as V_VP9
	Private []byte // the codec's own description
	Default bool
	Picture Picture

	number        uint64
	frameDuration time.Duration
}

// A Picture is what a video track says of its frames.
type Picture struct {
	Width, Height int
	// Plain is set where nothing crops, stretches or turns them, or says more of their colours than is here.
	Plain bool
	// These are the codes of H.273, in which 2 means unspecified.
	Matrix, Transfer, Primaries uint
	Range                       uint // 0 for unspecified, 1 for limited, 2 for full
}

func parseTracks(content []byte) (tracks []Track, video int, err error) {
	video = -1
	for id, entry := range children(content) {
		if id != idTrackEntry {
			continue
		}
		isDefault := child(entry, idFlagDefault)
		t := Track{
			Kind: Kind(number(child(entry, idTrackType))), Codec: string(child(entry, idCodec)),
			Private: child(entry, idCodecPrivate), Default: len(isDefault) == 0 || number(isDefault) != 0,
			number:        number(child(entry, idTrackNumber)),
			frameDuration: time.Duration(number(child(entry, idDefaultDuration))),
		}
		switch {
		case t.Kind != Video && t.Kind != Audio && t.Kind != Subtitles || t.Codec == "":
			return nil, 0, noIndex("a track is of an unknown kind")
		case child(entry, idTrackScale) != nil:
			return nil, 0, noIndex("a track has a clock of its own")
		case t.Kind != Video:
		case video >= 0:
			return nil, 0, noIndex("it has several video tracks")
		case child(entry, idEncodings) != nil || number(child(entry, idCodecDelay)) != 0:
			return nil, 0, noIndex("its frames are compressed, encrypted or delayed")
		default:
			video, t.Picture = len(tracks), parsePicture(child(entry, idVideo))
		}
		tracks = append(tracks, t)
	}
	if video < 0 {
		return nil, 0, noIndex("it has no video track")
	}
	return tracks, video, nil
}

func parsePicture(settings []byte) Picture {
	const unspecified, inPixels, unknownUnit = 2, 0, 4
	width, height := number(child(settings, idPixelWidth)), number(child(settings, idPixelHeight))
	p := Picture{
		Width: int(width), Height: int(height), Plain: true,
		Matrix: unspecified, Transfer: unspecified, Primaries: unspecified,
	}
	for id, content := range children(settings) {
		switch value := number(content); id {
		case idPixelWidth, idPixelHeight, idFlagInterlaced, idColour:
		case idDisplayWidth:
			p.Plain = p.Plain && value == width
		case idDisplayHeight:
			p.Plain = p.Plain && value == height
		case idDisplayUnit:
			p.Plain = p.Plain && (value == inPixels || value == unknownUnit)
		default:
			p.Plain = false
		}
	}
	for id, content := range children(child(settings, idColour)) {
		switch value := uint(number(content)); id {
		case idMatrix:
			p.Matrix = value
		case idTransfer:
			p.Transfer = value
		case idPrimaries:
			p.Primaries = value
		case idRange:
			p.Range = value
		case idChromaSitingX, idChromaSitingY:
		default:
			p.Plain = false
		}
	}
	return p
}
