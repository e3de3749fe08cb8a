package fetch

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

var (
	httpStatus  = regexp.MustCompile(`HTTP Error (\d{3})`)
	ytDLPAdvice = regexp.MustCompile(
		`\.? (?:Use --cookies|This helps protect|You might want to use|This video is available in).*`)
	ytDLPOwnError = regexp.MustCompile(
		`(?i)^(?:unable to|could not|failed to|it |\[download\]|\[errno|[\w.]*(?:error|exception)\b)|\(caused by `)
	noNetwork = regexp.MustCompile(`(?i)unable to download|connection|timed out`)
	noFormats = regexp.MustCompile(`(?i)format is not available|no video formats|DRM protected`)
)

func saysThrottled(message string) bool {
	return strings.Contains(message, "HTTP Error 429") || throttlingWords.MatchString(strings.ToLower(message))
}

// explainYtDLP classifies yt-dlp's failure.
func explainYtDLP(failure *ytdlp.Error, hasCookies bool) error {
	message := failure.Message
	// yt-dlp does not pass on the status that came with YouTube's words.
	e := unplayable("ERROR", ytDLPAdvice.ReplaceAllString(message, ""))
	// Its own errors can sound like YouTube's: "the connection has been closed".
	quoted := e.quoted && !ytDLPOwnError.MatchString(message)
	switch status := httpStatus.FindStringSubmatch(message); {
	case quoted && e.Permanent() && e.Kind != kindGone:
		return e
	case e.Kind == kindThrottled || slices.ContainsFunc(failure.Warnings, saysThrottled):
		// After a throttled request it warns, goes on, and fails for want of what that would have brought.
		return throttled(nil)
	case quoted:
		return e
	case strings.Contains(message, "No space left on device"):
		return fmt.Errorf("yt-dlp: %w", syscall.ENOSPC)
	case status != nil:
		code, _ := strconv.Atoi(status[1]) // three digits
		e = asError(pageError(statusError(code, nil)))
	case hasCookies && strings.Contains(strings.ToLower(message), "cookie"):
		reason := "yt-dlp cannot read the cookies: " + printable(message)
		e = &Error{Kind: kindFailed, Reason: reason, Next: "check " + cookieOptions()}
	case noNetwork.MatchString(message): // its own words would hold a port
		e = &Error{Kind: kindFailed, Reason: "yt-dlp cannot reach YouTube", Next: checkNetwork, tries: 2}
	case noFormats.MatchString(message):
		e = refused("YouTube offers yt-dlp no stream")
	case strings.Contains(strings.ToLower(message), "available") && !ytDLPOwnError.MatchString(message):
		return unplayable("UNPLAYABLE", message)
	default:
		e = &Error{
			Kind: kindFailed, Reason: "yt-dlp failed: " + printable(message), refusal: ofResolver,
			Next: "run yt-dlp on the video to see more, and update it; or " + ownCopy(),
		}
	}
	if e.Kind == kindFailed {
		e.tries = min(e.tries, offlineTries) // yt-dlp has retried already
	}
	return e
}
