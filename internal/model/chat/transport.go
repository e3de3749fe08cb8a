package chat

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, 1024
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		ended := make(chan struct{})
		return &readFirstConn{Conn: conn, ended: ended, end: sync.OnceFunc(func() { close(ended) })}, nil
	}
	return transport
}

// A readFirstConn reports a failed write only after what the server sent has been read. A server that
// refuses a large request answers and hangs up in the middle of it, and net/http would report whichever it
// noticed first: the answer, or a broken pipe.
type readFirstConn struct {
	net.Conn
	ended <-chan struct{} // nothing more will be read
	end   func()
}

// readPatience bounds the wait where the reader itself waits for the writer, as it can in TLS and HTTP/2.
const readPatience = 5 * time.Second

func (c *readFirstConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if err != nil {
		select {
		case <-c.ended:
		case <-time.After(readPatience):
		}
	}
	return n, err
}

func (c *readFirstConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		c.end()
	}
	return n, err
}

func (c *readFirstConn) Close() error {
	c.end()
	return c.Conn.Close()
}
