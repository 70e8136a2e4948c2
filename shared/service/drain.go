package service

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofiber/fiber/v2"
)

const (
	// stopBudget is under the 20 s that a stop is promised to take.
	stopBudget = 19500 * time.Millisecond
	// longestDelay leaves the rest of it to the requests in progress.
	longestDelay = 4 * time.Second
)

// Drain holds the flags that let a process work behind a load balancer, and leave it, without losing a request.
type Drain struct {
	DrainDelay time.Duration `default:"3s" help:"How long to go on taking requests once /readyz says that the process is stopping; at most 4s."`

	IdleTimeout time.Duration `default:"11m" help:"How long a connection is kept between requests. It must be longer than the load balancer keeps one."`
}

// Validate is called as the command line is parsed.
func (d Drain) Validate() error {
	if d.DrainDelay < 0 || d.DrainDelay > longestDelay {
		return errors.New("--drain-delay must be from 0s to 4s, so that a stop takes at most 20s")
	}
	if d.IdleTimeout < time.Second {
		return errors.New("--idle-timeout must be at least 1s")
	}
	return nil
}

// untilDrained returns a context that ends the drain delay after ctx does.
func (p *Process) untilDrained(ctx context.Context) (context.Context, context.CancelFunc) {
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		p.stopping.Store(true)
		time.AfterFunc(p.Drain.DrainDelay, stopServing)
		time.AfterFunc(stopBudget, p.exitUnfinished)
	})
	return serving, stopServing
}

// askClientsToDisconnect has clients close their own connections while the process
// stops. If it closed one itself, a request might be on its way.
func (p *Process) askClientsToDisconnect(c *fiber.Ctx) error {
	err := c.Next()
	if p.stopping.Load() {
		c.Response().SetConnectionClose()
	}
	return err
}

// exitUnfinished ends a process that is kept from stopping, as by a database that
// hangs. That is a crash, and like any other it loses nothing.
func (p *Process) exitUnfinished() {
	p.log.Error("work was still in progress at the end of the time to stop")
	os.Exit(1)
}
