package customerapi

import (
	"bytes"
	"fmt"
	"net"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/retail/live"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

// A write waits only when the kernel's buffer is full, which means that the client has long stopped reading.
const streamWriteTimeout = 2 * time.Second

func (a API) streamAccounts(c *fiber.Ctx, caller token.Session) error {
	bearer := httpapi.BearerToken(c)
	request := live.Request{Caller: caller, Recheck: func() error { return a.Tokens.Recheck(bearer) }}
	if last := c.Get("Last-Event-ID"); last != "" {
		position, err := live.ParsePosition(last)
		if err != nil {
			return problem.Field("Last-Event-ID", err.Error())
		}
		request.Resume = &position
	}
	if c.Method() == fiber.MethodHead {
		setStreamHeaders(c)
		return nil
	}
	return a.Streams.Open(c.UserContext(), request, func() live.Client { return a.takeConnection(c) })
}

func setStreamHeaders(c *fiber.Ctx) {
	c.Set(fiber.HeaderContentType, "text/event-stream; charset=utf-8")
	c.Set("X-Accel-Buffering", "no") // or nginx would hold events back
}

// eventStream writes server-sent events to a connection.
type eventStream struct {
	api     API
	conn    net.Conn
	head    []byte // the reply's headers, until they are sent
	chunked bool
}

// takeConnection takes a request's connection from the server. Its buffers, its timeouts and its wait
// for requests at shutdown are all made for short replies, and would be wrong for a stream.
func (a API) takeConnection(c *fiber.Ctx) *eventStream {
	s := &eventStream{api: a, conn: c.Context().Conn(), chunked: c.Request().Header.IsHTTP11()}
	setStreamHeaders(c)
	header := &c.Response().Header
	if s.chunked {
		header.SetContentLength(-1)
	}
	header.SetConnectionClose()
	s.head = bytes.Clone(header.Header())
	c.Context().HijackSetNoResponse(true)
	c.Context().Hijack(func(net.Conn) {})
	_ = s.conn.SetDeadline(time.Time{}) // if that fails, so does the first write
	return s
}

// Send implements live.Client.
func (s *eventStream) Send(events []live.Event) error {
	var body []byte
	for _, e := range events {
		name, data := s.view(e)
		encoded, err := json.Marshal(data) // which has no line break
		if err != nil {
			return err
		}
		if e.End == nil {
			body = fmt.Appendf(body, "id: %s\n", e.Position)
		}
		body = fmt.Appendf(body, "event: %s\ndata: %s\n\n", name, encoded)
	}
	if len(events) == 0 {
		body = []byte(": heartbeat\n\n")
	}
	if s.chunked {
		body = fmt.Appendf(nil, "%x\r\n%s\r\n", len(body), body)
		if len(events) > 0 && events[len(events)-1].End != nil {
			body = append(body, "0\r\n\r\n"...)
		}
	}
	if s.head != nil {
		body, s.head = append(s.head, body...), nil
	}
	if err := s.conn.SetWriteDeadline(time.Now().Add(streamWriteTimeout)); err != nil {
		return err
	}
	_, err := s.conn.Write(body)
	return err
}

func (s *eventStream) view(e live.Event) (name string, data any) {
	switch {
	case e.Account != nil:
		return "account", s.api.viewAccount(*e.Account)
	case e.Set != nil:
		set := model.AccountSet{AsOf: e.Set.AsOf, Version: e.Set.Version}
		for _, b := range e.Set.Balances {
			set.AccountIds = append(set.AccountIds, b.AccountID)
		}
		return "accounts", set
	}
	return "end", model.StreamEnd{Code: e.End.Code, Detail: e.End.Detail}
}

// Close implements live.Client.
func (s *eventStream) Close() { _ = s.conn.Close() }

// AwaitClose implements live.Client. A client has nothing more to send, so any read ends the stream.
func (s *eventStream) AwaitClose() {
	_, _ = s.conn.Read(make([]byte, 1))
	s.Close()
}
