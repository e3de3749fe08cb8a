// Package youtubetest is a stand-in for YouTube on loopback, for tests. It speaks enough of the
// real protocol for kkdai/youtube and yt-dlp, serves real streams, and misbehaves on request.
//
// It is a proxy with a certificate authority of its own, and answers for every host itself, so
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
	authority, certificate := certificates(t)
	s.roots.AddCert(authority)
	s.certFile = testenv.WriteFile(t, filepath.Join(t.TempDir(), "authority.pem"),
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority.Raw})))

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

func certificates(t testing.TB) (*x509.Certificate, tls.Certificate) {
	t.Helper()
	issue := func(template, issuer *x509.Certificate, issuerKey *ecdsa.PrivateKey) (*x509.Certificate, *ecdsa.PrivateKey) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			t.Fatal(err)
		}
		if issuer == nil {
			issuer, issuerKey = template, key
		}
		template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
		raw, err := x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), issuerKey)
		if err != nil {
			t.Fatal(err)
		}
		certificate, err := x509.ParseCertificate(raw)
		if err != nil {
			t.Fatal(err)
		}
		return certificate, key
	}
	authority, authorityKey := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "stand-in authority"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil, nil)
	leaf, key := issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "stand-in"},
		DNSNames:    []string{"youtube.com", "*.youtube.com", "*.googlevideo.com", "raw.githubusercontent.com", fileHost},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, authority, authorityKey)
	return authority, tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: key}
}
