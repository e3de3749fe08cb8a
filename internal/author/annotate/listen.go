package annotate

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/web"
)

// A Server is a session's page, at an address on this machine.
type Server struct {
	// URL has a token that no other user of the machine, and no other site, can guess.
	URL string

	listener net.Listener
	handler  http.Handler
}

// CheckAddress refuses an address that other machines could reach. It may be empty.
func CheckAddress(address string) error {
	if host, _, err := net.SplitHostPort(address); address != "" && (err != nil || !isLoopback(host)) {
		return option.Errorf("%s is %q, expected a loopback address such as 127.0.0.1:8765; "+
			"a rater on another machine reaches that through ssh -L", listenOption, address)
	}
	return nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

var tokenForm = regexp.MustCompile(`^[A-Z2-7]{26,}$`)

// Listen listens at a loopback address, or at a free port if that is empty. It keeps the token and,
// if it can, the port of the last session with this output, so that a tab left open can still save.
func (s *Session) Listen(address string) (*Server, error) {
	if err := CheckAddress(address); err != nil {
		return nil, err
	}
	memo, token, choices := beside(s.out, "address"), rand.Text(), []string{"127.0.0.1:0"}
	text, _ := os.ReadFile(memo) // there is none at first
	if last, err := url.Parse(string(text)); err == nil && isLoopback(last.Hostname()) {
		if old := strings.Trim(last.Path, "/"); tokenForm.MatchString(old) {
			token, choices = old, append([]string{last.Host}, choices...)
		}
	}
	if address != "" {
		choices = []string{address}
	}
	server := &Server{handler: s.handler(token)}
	var err error
	for _, choice := range choices {
		if server.listener, err = net.Listen("tcp", choice); err == nil {
			server.URL = "http://" + server.listener.Addr().String() + "/" + token + "/"
			_ = os.WriteFile(memo, []byte(server.URL), 0o600) // without it, the next session has a new address
			return server, nil
		}
	}
	return nil, err
}

// beside names a hidden file that belongs to the file at path.
func beside(path, kind string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+kind)
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error { return web.Serve(ctx, s.listener, s.handler) }
