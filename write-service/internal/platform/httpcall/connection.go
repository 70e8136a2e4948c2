package httpcall

import (
	"bufio"
	"crypto/tls"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
)

const maxHeaderBytes = 16 << 10

// connection carries one call at a time.
type connection struct {
	stream    net.Conn
	socket    net.Conn // the same, or what is under its TLS
	limited   io.LimitedReader
	replies   *bufio.Reader
	request   []byte // is kept for its room
	idleSince time.Time
}

func newConnection(stream net.Conn) *connection {
	c := &connection{stream: stream, socket: stream, limited: io.LimitedReader{R: stream}}
	if secure, ok := stream.(*tls.Conn); ok {
		c.socket = secure.NetConn()
	}
	c.replies = bufio.NewReader(&c.limited)
	return c
}

// close does not end TLS politely, since that could wait for a server that hangs.
func (c *connection) close() { _ = c.socket.Close() }

// exchange fills in a reply, and reports whether the connection can carry another call.
func (c *connection) exchange(host string, request Request, reply *Reply) (reusable bool, err error) {
	c.request = appendRequest(c.request[:0], host, request)
	if _, err := c.stream.Write(c.request); err != nil {
		return false, err
	}
	reply.WrittenAt, c.limited.N = clock.Now(), maxHeaderBytes
	if _, err := c.replies.Peek(1); err != nil {
		return false, err
	}
	reply.FirstByteAt = clock.Now()
	// Closing the body would read all the rest of it. The connection is closed instead.
	response, err := c.readFinalHeader() //nolint:bodyclose // see above
	if err != nil {
		return false, err
	}
	reply.Status, c.limited.N = response.StatusCode, math.MaxInt64
	if length := response.ContentLength; length >= 0 {
		reply.Body = make([]byte, min(length, int64(request.MaxReply)))
		_, err = io.ReadFull(response.Body, reply.Body)
	} else {
		reply.Body, err = io.ReadAll(io.LimitReader(response.Body, int64(request.MaxReply)))
	}
	whole := err == nil && len(reply.Body) < request.MaxReply
	return whole && !response.Close && reply.Status >= http.StatusOK && c.replies.Buffered() == 0, err
}

func appendRequest(text []byte, host string, request Request) []byte {
	for _, part := range [...]string{"POST ", request.Target, " HTTP/1.1\r\nHost: ", host, "\r\nUser-Agent: wonjang\r\nContent-Length: "} {
		text = append(text, part...)
	}
	text = strconv.AppendInt(text, int64(len(request.Body)), 10)
	for _, header := range request.Headers {
		for _, part := range [...]string{"\r\n", header.Name, ": ", header.Value} {
			text = append(text, part...)
		}
	}
	return append(append(text, "\r\n\r\n"...), request.Body...)
}

// readFinalHeader passes over interim replies, such as 100 Continue.
func (c *connection) readFinalHeader() (*http.Response, error) {
	for {
		response, err := http.ReadResponse(c.replies, nil)
		if err != nil || response.StatusCode/100 != 1 || response.StatusCode == http.StatusSwitchingProtocols {
			return response, err
		}
	}
}

// silent reports, without waiting, that the server has neither closed an idle connection
// nor sent anything on it, which would be taken for the next call's reply.
func (c *connection) silent() (silent bool) {
	if c.stream != c.socket { // TLS may have read ahead
		_ = c.socket.SetReadDeadline(time.Unix(1, 0))
		if _, err := c.replies.Peek(1); !errors.Is(err, os.ErrDeadlineExceeded) || c.socket.SetReadDeadline(time.Time{}) != nil {
			return false
		}
	}
	socket, ok := c.socket.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Read(func(fd uintptr) (done bool) {
		var one [1]byte
		_, err := syscall.Read(int(fd), one[:]) // Go's sockets do not block
		silent = errors.Is(err, syscall.EAGAIN)
		return true
	})
	return silent
}
