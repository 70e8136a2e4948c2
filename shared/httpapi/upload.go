package httpapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/problem"
)

// uploadStall is how long the sender of a file may be silent.
const uploadStall = 30 * time.Second

var errCutShort = problem.Field("body", "did not arrive whole")

// AllowUploads returns a step in setting up an app, which lets the handlers of some POST paths
// read a large body with Upload. An app can have only one such step.
func AllowUploads(paths ...string) func(*fiber.App) {
	return func(app *fiber.App) { streamBodies(app.Server(), paths) }
}

// streamBodies streams the bodies of some paths. fasthttp streams those of a whole server or of
// none, so every other request is held to the usual limit here, before any handler sees it.
func streamBodies(server *fasthttp.Server, paths []string) {
	handle := server.Handler
	server.StreamRequestBody = true
	server.Handler = func(request *fasthttp.RequestCtx) {
		var err error
		isUpload := request.IsPost() && slices.Contains(paths, string(request.URI().PathOriginal()))
		if !isUpload {
			err = readLimitedBody(request)
		}
		if isUpload || err != nil { // what is left unread must not be taken for the next request
			lingerOnClose(request.Conn())
			defer request.SetConnectionClose()
		}
		if err != nil {
			server.ErrorHandler(request, err)
			return
		}
		handle(request)
	}
}

func readLimitedBody(request *fasthttp.RequestCtx) error {
	if request.Request.Header.ContentLength() > maxBody {
		return fasthttp.ErrBodyTooLarge
	}
	if !request.Request.IsBodyStream() {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(wholeBody{request}, maxBody+1))
	if len(body) > maxBody {
		return fasthttp.ErrBodyTooLarge
	}
	request.Request.SetBodyRaw(body)
	return err
}

// wholeBody fails where fasthttp would take a closed connection for the body's end.
type wholeBody struct{ request *fasthttp.RequestCtx }

func (w wholeBody) Read(into []byte) (int, error) {
	count, err := w.request.RequestBodyStream().Read(into)
	if conn, ok := w.request.Conn().(*lingeringConn); ok && errors.Is(err, io.EOF) && conn.ended.Load() {
		return count, io.ErrUnexpectedEOF
	}
	return count, err
}

// WithBudget gives a handler longer than the usual time. Its context also ends
// when the server starts to shut down, which would not wait so long.
func WithBudget(budget time.Duration, handle fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(c.UserContext()), budget)
		defer cancel()
		go func(stopping <-chan struct{}) {
			select {
			case <-stopping:
				cancel()
			case <-ctx.Done():
			}
		}(c.Context().Done())
		c.SetUserContext(ctx)
		return handle(c)
	}
}

// Upload returns the body of a request to one of the paths of AllowUploads. Call
// it once the caller is known: until then they have only the usual time, and no
// more than the usual size is read. Its errors, and the reader's, are problems.
func Upload(c *fiber.Ctx, limit int64) (io.Reader, error) {
	if encoding := c.Get(fiber.HeaderContentEncoding); encoding != "" && encoding != "identity" {
		return nil, fiber.ErrUnsupportedMediaType
	}
	tooLarge := problem.New(problem.TooLarge, "body_too_large", fmt.Sprintf("The file is over %d MiB.", limit>>20))
	if int64(c.Request().Header.ContentLength()) > limit {
		return nil, tooLarge
	}
	if !c.Request().IsBodyStream() {
		return nil, problem.Field("body", "is required")
	}
	c.Locals(uploaded{}, spent{})
	return &upload{wholeBody{c.Context()}, c.Context().Conn(), c.UserContext().Err, limit, tooLarge}, nil
}

// uploaded marks a request whose body has been read as an upload. Its value is the body, or spent if that was not kept.
type (
	uploaded struct{}
	spent    struct{}
)

// WholeUpload is Upload for a body that fits in memory. Unlike a stream, that is still there if the request is held and run again.
func WholeUpload(c *fiber.Ctx, limit int64) ([]byte, error) {
	if body, kept := c.Locals(uploaded{}).([]byte); kept {
		return body, nil
	}
	stream, err := Upload(c, limit)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(stream)
	if err == nil {
		c.Locals(uploaded{}, body)
	}
	return body, err
}

type upload struct {
	body     io.Reader
	conn     net.Conn
	expired  func() error
	left     int64
	tooLarge error
}

func (u *upload) Read(into []byte) (int, error) {
	if err := errors.Join(u.expired(), u.conn.SetReadDeadline(time.Now().Add(uploadStall))); err != nil {
		return 0, fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
	}
	count, err := u.body.Read(into)
	if u.left -= int64(count); u.left < 0 {
		return count, u.tooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return count, errCutShort
	}
	return count, err
}
