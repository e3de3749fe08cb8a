package demo

import (
	"context"
	"fmt"
	"hash/crc32"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/release"
)

// serve starts a stand-in model on loopback, and returns its base URL.
func serve(ctx context.Context, model standin.Model) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("the stand-in model cannot listen on loopback: %w", err)
	}
	server := &http.Server{Handler: model, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // a failure shows in eval
	return "http://" + listener.Addr().String() + "/v1", func() { _ = server.Close() }, nil
}

// What the demo's prompts end with, by which a stand-in knows the form of its reply.
const (
	oneLetter  = "###B###"
	twoLetters = "###B,E###"
	sixScores  = "###["
)

const options = 5

// observe does well on Task 2, whose distractors mostly lie on both sides of the evidence. It takes
// any people that it sees to get on well.
func observe(m standin.Message) string {
	switch {
	case strings.Contains(m.Text, oneLetter) && len(m.Frames) >= options:
		shown := m.Frames[:options]
		middle := slices.Sorted(slices.Values(shown))[options/2]
		letter := release.Letter(slices.Index(shown, middle))
		return fmt.Sprintf("The options are frames %v, and %d is the middle one.\n###%s###", shown, middle, letter)
	case strings.Contains(m.Text, sixScores):
		return "They seem to get on.\n###[1,1,1,0,1,1]###"
	case strings.Contains(m.Text, twoLetters) || len(m.Frames) == 0:
		return guess(m)
	}
	return "They seem to get on.\n###1###"
}

// guess draws its answer from the prompt's text, so that the demo gives the same figures each time.
func guess(m standin.Message) string {
	seed := int(crc32.ChecksumIEEE([]byte(m.Text)) >> 1)
	draw := func() int {
		drawn := seed % options
		seed /= options
		return drawn
	}
	switch {
	case strings.Contains(m.Text, oneLetter):
		return "###" + release.Letter(draw()) + "###"
	case strings.Contains(m.Text, twoLetters):
		first := draw()
		return "###" + release.Letter(first) + "," + release.Letter((first+1)%options) + "###"
	case strings.Contains(m.Text, sixScores):
		return fmt.Sprintf("###[%d,%d,%d,%d,%d,%d]###", draw()-2, draw()-2, draw()-2, draw()-2, draw()-2, draw()-2)
	}
	return fmt.Sprintf("###%d###", draw()-2)
}
