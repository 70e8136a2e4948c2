package simulator

import (
	"context"
	"io"
	"log"
	"net"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/wait"
)

// mode is how a member bank behaves on the primary route.
type mode string

const (
	normal mode = "normal"
	slow   mode = "slow"
	silent mode = "silent"
	hang   mode = "hang"
	refuse mode = "refuse"

	refuseInquiries mode = "refuse_inquiries"
)

// listener is an address that can be shut, so that connections are really refused.
type listener struct {
	address string
	handler fasthttp.RequestHandler

	socket net.Listener       // nil while shut
	hangUp context.CancelFunc // closes its connections
}

func (l *listener) open(ctx context.Context) error {
	if l.socket != nil {
		return nil
	}
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", l.address)
	if err != nil {
		return err
	}
	// No idle timeout: closing a kept connection as it is reused would be a fault that nobody asked for.
	server := &fasthttp.Server{Handler: l.handler, NoDefaultServerHeader: true, Logger: log.New(io.Discard, "", 0)}
	untilShut, shut := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for {
			conn, err := socket.Accept()
			if err != nil && !wait.For(untilShut, 10*time.Millisecond) {
				return
			}
			if err == nil {
				go func() {
					defer context.AfterFunc(untilShut, func() { _ = conn.Close() })()
					_ = server.ServeConn(conn)
				}()
			}
		}
	}()
	l.socket, l.hangUp = socket, shut
	return nil
}

func (l *listener) shut() {
	if l.socket == nil {
		return
	}
	_ = l.socket.Close()
	l.hangUp()
	l.socket = nil
}

func (l *listener) follow(ctx context.Context, m mode) error {
	if m == refuse {
		l.shut()
		return nil
	}
	return l.open(ctx)
}

func (n *network) openListeners(ctx context.Context) error {
	for name, route := range n.Routes {
		l := &listener{address: route.Address, handler: gateway{network: n, route: name}.handler()}
		n.general = append(n.general, l)
		if err := l.open(ctx); err != nil {
			return err
		}
	}
	for code, address := range n.Members {
		l := &listener{address: address, handler: gateway{network: n, route: Primary, member: code}.handler()}
		n.members[code] = l
		if err := l.follow(ctx, n.books.modeOf(code)); err != nil {
			return err
		}
	}
	return nil
}

func (n *network) closeListeners() {
	n.switching.Lock()
	defer n.switching.Unlock()
	for _, l := range n.general {
		l.shut()
	}
	for _, l := range n.members {
		l.shut()
	}
}

func (n *network) setMode(ctx context.Context, code string, m mode) error {
	n.switching.Lock()
	defer n.switching.Unlock()
	if err := n.books.write(record{Kind: modeSet, Bank: code, Mode: m}); err != nil {
		return err
	}
	return n.members[code].follow(ctx, m)
}
