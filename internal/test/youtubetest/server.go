// Package youtubetest is a stand-in for YouTube on loopback, for tests. It speaks enough of the
// real protocol for kkdai/youtube and yt-dlp, serves real streams, and misbehaves on request.
//
// It is a proxy with a certificate of its own, and answers for every host itself, so
// nothing that is pointed at it can leave the machine.
package youtubetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Secret is in every signed URL, so that a test can look for leaks.
const Secret = "SIGNED-FOR-THIS-CLIENT"

// A Server is the stand-in. Its methods are safe for concurrent use.
type Server struct {
	proxy    *httptest.Server
	roots    *x509.CertPool
	certFile string

	mu        sync.Mutex
	videos    map[string]Video
	files     map[string][]byte
	misbehave func(Request) Fault
	requests  []*Request
	epoch     int // URLs of an earlier one have expired
}

// New starts a stand-in that has no videos, and stops it when the test ends.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{videos: map[string]Video{}, files: map[string][]byte{}, roots: x509.NewCertPool()}
	certificate := selfSigned(t)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	s.roots.AppendCertsFromPEM(authority)
	s.certFile = testenv.WriteFile(t, filepath.Join(t.TempDir(), "authority.pem"), string(authority))

	site := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	site.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	site.Config.ErrorLog = log.New(io.Discard, "", 0) // clients that hang up are part of the tests
	site.StartTLS()
	s.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, site.Listener.Addr().String())
		} else {
			s.serve(w, r)
		}
	}))
	t.Cleanup(func() {
		s.proxy.CloseClientConnections()
		site.CloseClientConnections()
		s.proxy.Close()
		site.Close()
	})
	return s
}

// Env is the variables that send a process's requests to the stand-in.
func (s *Server) Env() []string {
	env := []string{"SSL_CERT_FILE=" + s.certFile, "NO_PROXY=", "no_proxy="}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"} {
		env = append(env, name+"="+s.proxy.URL)
	}
	return env
}

// Transport does the same within the test's own process.
func (s *Server) Transport() http.RoundTripper {
	proxy, _ := url.Parse(s.proxy.URL)
	return &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: s.roots}}
}

func tunnel(w http.ResponseWriter, address string) {
	site, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer site.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(site, buffered)
		site.Close()
	}()
	_, _ = io.Copy(client, site)
}

// selfSigned is a certificate for the stand-in's hosts that is its own authority.
func selfSigned(t testing.TB) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "stand-in"},
		DNSNames:  []string{"youtube.com", "*.youtube.com", "*.googlevideo.com", "raw.githubusercontent.com", fileHost},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	raw, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{raw}, PrivateKey: key}
}
