package httpapi

import (
	"io"
	"net"
	"sync/atomic"
	"time"
)

const (
	lingerTime  = time.Second
	lingerBytes = 16 << 20
)

// lingeringListener's connections can outlive a request that was refused unread.
// Closing one at once would reset it, and its sender would never see the 413.
type lingeringListener struct{ net.Listener }

func (l lingeringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if stream, ok := conn.(stream); ok {
		return &lingeringConn{stream: stream}, nil
	}
	return conn, err
}

// stream is a TCP or a TLS connection.
type stream interface {
	net.Conn
	CloseWrite() error
}

type lingeringConn struct {
	stream
	unread atomic.Bool
	ended  atomic.Bool // the other side has stopped sending
}

func (c *lingeringConn) Read(into []byte) (int, error) {
	count, err := c.stream.Read(into)
	if err == io.EOF { //nolint:errorlint // Read never wraps it
		c.ended.Store(true)
	}
	return count, err
}

func lingerOnClose(conn net.Conn) {
	if lingering, ok := conn.(*lingeringConn); ok {
		lingering.unread.Store(true)
	}
}

func (c *lingeringConn) Close() error {
	if c.unread.Load() && c.CloseWrite() == nil && c.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.CopyN(io.Discard, c.stream, lingerBytes)
	}
	return c.stream.Close()
}
