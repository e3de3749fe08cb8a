package chat

import "net/http"

// SetTransport lets a test answer calls without a network, as it must under a fake clock.
func (c *Client) SetTransport(transport http.RoundTripper) { c.http.Transport = transport }

// Key is the API key that was chosen.
func (e Endpoint) Key() string { return e.key }
