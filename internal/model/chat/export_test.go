package chat

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
)

// SetTransport lets a test answer calls without a network, as it must under a fake clock.
func (c *Client) SetTransport(transport http.RoundTripper) { c.http.Transport = transport }

// Key is the API key that was chosen.
func (e Endpoint) Key() string { return e.key }

// Trust makes the client accept the certificate of a test's server.
func (c *Client) Trust(roots *x509.CertPool) {
	c.http.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: roots}
}
