package youtubetest

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/url"
	"strconv"
	"strings"
)

type object = map[string]any

// playerResponse is the JSON that describes a video to a client.
func playerResponse(r *Request, v Video, epoch int) []byte {
	id := r.ID
	response := object{"playabilityStatus": object{"status": "OK", "playableInEmbed": true}}
	if v.Status != "" {
		response["playabilityStatus"] = object{"status": v.Status, "reason": v.Reason, "errorScreen": object{
			"playerErrorMessageRenderer": object{
				"reason": object{"simpleText": v.Reason}, "subreason": object{"runs": []object{{"text": v.Subreason}}},
			},
		}}
	} else {
		signed := url.Values{"id": {id}, "c": {r.Client}, "app": {r.App}, "epoch": {strconv.Itoa(epoch)}, "sig": {Secret}}.Encode()
		response["videoDetails"] = object{"videoId": id, "title": "Video " + id, "lengthSeconds": strconv.Itoa(int(v.Length.Seconds()))}
		response["streamingData"] = streamingData(v, signed)
		if len(v.Captions) > 0 {
			response["captions"] = object{"playerCaptionsTracklistRenderer": object{"captionTracks": captionTracks(v, signed)}}
		}
	}
	data, _ := json.Marshal(response) // maps of strings and numbers
	return data
}

func streamingData(v Video, signed string) object {
	var combined, adaptive []object
	for i, s := range v.Streams {
		address := fmt.Sprintf("https://rr1.googlevideo.com/videoplayback?%s&itag=%d&stream=%d", signed, s.Itag, i)
		format := object{"itag": s.Itag, "mimeType": s.MimeType, "bitrate": 1000 * s.Itag, "quality": "medium"}
		if s.Height > 0 {
			format["width"], format["height"], format["fps"] = s.Width, s.Height, 30
		}
		if !v.Terse {
			format["contentLength"] = strconv.Itoa(len(s.Data))
			format["approxDurationMs"] = strconv.FormatInt(v.Length.Milliseconds(), 10)
			address += fmt.Sprintf("&lmt=%d", crc32.ChecksumIEEE(s.Data))
		}
		if s.XTags != "" {
			address += "&xtags=" + url.QueryEscape(s.XTags)
		}
		if s.Track != "" {
			format["audioTrack"] = object{"displayName": s.Track, "id": strings.ToLower(s.Track[:2]) + ".4", "audioIsDefault": s.Default}
		}
		if s.DRC {
			format["isDrc"] = true
		}
		if format["url"] = address; s.MimeType == Combined {
			combined = append(combined, format)
		} else {
			adaptive = append(adaptive, format)
		}
	}
	return object{"formats": combined, "adaptiveFormats": adaptive}
}

func captionTracks(v Video, signed string) (tracks []object) {
	for i, c := range v.Captions {
		track := object{
			"baseUrl":      fmt.Sprintf("https://www.youtube.com/api/timedtext?%s&stream=%d&lang=%s&fmt=srv3", signed, i, c.Language),
			"languageCode": c.Language, "vssId": "." + c.Language, "name": object{"simpleText": c.Language}, "isTranslatable": true,
		}
		if c.Automatic {
			track["kind"], track["vssId"] = "asr", "a."+c.Language
		}
		if c.NeedsToken {
			track["baseUrl"] = fmt.Sprint(track["baseUrl"], "&exp=xpe")
		}
		tracks = append(tracks, track)
	}
	return tracks
}
