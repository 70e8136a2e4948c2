package sandbox

import (
	"io"
	"net"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/proxy"

	"github.com/wonjang/wonjang/shared/problem"
)

const (
	loseReplyHeader = "Sandbox-Lose-Reply"
	forwardBudget   = 15 * time.Second // more than a service gives a request
)

// forwardTo passes what is under a prefix to one of the services. They allow
// no other origin, so this is how the sandbox's pages reach them.
func forwardTo(address, prefix string) fiber.Handler {
	forward := proxy.Balancer(proxy.Config{
		Servers: []string{address}, Timeout: forwardBudget,
		ModifyRequest: func(c *fiber.Ctx) error {
			c.Request().SetRequestURI(strings.TrimPrefix(string(c.Request().URI().RequestURI()), prefix))
			return nil
		},
	})
	return func(c *fiber.Ctx) error {
		lose := c.Get(loseReplyHeader, "false")
		if lose != "true" && lose != "false" {
			return problem.Field(loseReplyHeader, "must be true or false")
		}
		if err := forward(c); err != nil {
			return problem.New(problem.Unavailable, "unavailable", "The service did not answer: "+err.Error())
		}
		// A refusal gets through, or an app would never learn that it must step up.
		if lose == "true" && c.Response().StatusCode() < fiber.StatusMultipleChoices {
			c.Context().HijackSetNoResponse(true)
			c.Context().Hijack(keepSilent)
		}
		return nil
	}
}

// keepSilent waits for the caller to give up. If the connection were closed,
// a browser would send the request again by itself, unseen by the app.
func keepSilent(conn net.Conn) {
	_ = conn.SetReadDeadline(time.Now().Add(forwardBudget))
	_, _ = io.Copy(io.Discard, conn)
}
