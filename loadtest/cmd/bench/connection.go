package main

import (
	"bufio"
	"net"
	"time"

	"github.com/valyala/fasthttp"
)

// patience is longer than a service takes over any request.
const patience = 30 * time.Second

// connection sends requests that are already bytes, one at a time. The generator
// shares the machine with the bank, and a whole HTTP client costs half as much again.
type connection struct {
	address  string
	conn     net.Conn // nil until the first request, and after a failure
	reader   *bufio.Reader
	deadline time.Time

	request []byte
	reply   fasthttp.Response
}

// open connects ahead of the first request, as a load balancer would have.
func (c *connection) open() {
	c.request = []byte("GET /healthz HTTP/1.1\r\nHost: bank\r\n\r\n")
	_ = c.exchange() // or else the first request tries again
}

// exchange sends c.request, and reads c.reply.
func (c *connection) exchange() (err error) {
	if c.conn == nil {
		if c.conn, err = net.DialTimeout("tcp", c.address, patience); err != nil { //nolint:noctx // it has a timeout
			return err
		}
		c.reader, c.deadline = bufio.NewReaderSize(c.conn, 1024), time.Time{}
	}
	if time.Until(c.deadline) < patience/2 { // moving it for every request would show in the profile
		c.deadline = time.Now().Add(patience)
		_ = c.conn.SetDeadline(c.deadline)
	}
	if _, err = c.conn.Write(c.request); err == nil {
		err = c.reply.Read(c.reader)
	}
	if err != nil || c.reply.ConnectionClose() {
		c.close()
	}
	return err
}

func (c *connection) close() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}
