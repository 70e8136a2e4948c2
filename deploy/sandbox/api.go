package sandbox

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Register adds the sandbox's own routes and pages to an app.
func (b *Bank) Register(app *fiber.App) {
	routes := app.Group("/sandbox", refuseOtherSites)
	once := oncePerKey()
	routes.Post("/customers", once, b.postCustomers)
	routes.Post("/phones", once, b.postPhone)
	routes.Get("/operators", func(c *fiber.Ctx) error {
		return httpapi.Send(c, fiber.StatusOK, sandboxclient.Operators{Items: b.Operators})
	})
	routes.Get("/services", b.getServices)
	routes.Get("/parts", func(c *fiber.Ctx) error {
		var list sandboxclient.Parts
		for _, p := range b.Parts() {
			list.Items = append(list.Items, b.describe(p))
		}
		return httpapi.Send(c, fiber.StatusOK, list)
	})
	routes.Post("/parts/:name/:action", b.switchPart)
	routes.Get("/inbox", b.getInbox)
	routes.Put("/inbox", b.setInboxMode)
	routes.All("/network/*", b.forwardToNetwork())
	b.registerPages(app)
}

// AllRunning returns an error that names a part which is stopped or paused.
func (b *Bank) AllRunning() error {
	for _, p := range b.Parts() {
		if state, _ := p.Status(); state != part.Running {
			return fmt.Errorf("%s is %s", p.Name, state)
		}
	}
	return nil
}

// refuseOtherSites keeps a web page that the developer has open from using an
// API that asks for no token, whether directly or by pointing its own name here.
func refuseOtherSites(c *fiber.Ctx) error {
	host, _, _ := net.SplitHostPort(c.Hostname())
	origin := c.Get(fiber.HeaderOrigin)
	if host != "localhost" && !net.ParseIP(host).IsLoopback() || origin != "" && origin != "http://"+c.Hostname() {
		return problem.New(problem.Forbidden, "forbidden", "The sandbox answers only at a loopback address, and not to other sites' pages.")
	}
	return c.Next()
}

func (b *Bank) postCustomers(c *fiber.Ctx) error {
	var wanted struct {
		sandboxclient.NewCustomers
		Balance *int64 `json:"balance"` // a pointer, to tell none from zero
	}
	if err := httpapi.Decode(c, &wanted); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Require("balance", wanted.Balance != nil)
	checks.Field("balance", between(wanted.Balance, 0, int64(money.MaxAmount)))
	checks.Field("count", between(wanted.Count, 1, 10_000))
	checks.Field("per_transfer_limit", between(wanted.PerTransferLimit, 0, int64(money.MaxAmount)))
	checks.Field("daily_limit", between(wanted.DailyLimit, 0, int64(money.MaxAmount)))
	checks.Field("token_ttl_seconds", between(wanted.TokenTTLSeconds, 1, 30*24*60*60))
	if name := wanted.Name; name != nil && (strings.TrimSpace(*name) == "" || utf8.RuneCountInString(*name) > 100 || strings.ContainsFunc(*name, unicode.IsControl)) {
		checks.Field("name", errors.New("must be one line of at most 100 characters"))
	}
	if err := checks.Err(); err != nil {
		return err
	}
	wanted.NewCustomers.Balance = *wanted.Balance
	customers, err := b.AddCustomers(c.UserContext(), wanted.NewCustomers)
	if err != nil {
		return problem.New(problem.Unavailable, "unavailable", "The bank did not do its part: "+err.Error())
	}
	return httpapi.Send(c, fiber.StatusCreated, sandboxclient.Customers{Items: customers})
}

func between[N int | int64](value *N, least, most N) error {
	if value != nil && (*value < least || *value > most) {
		return fmt.Errorf("must be an integer from %d to %d", least, most)
	}
	return nil
}

func (b *Bank) describe(p *Part) sandboxclient.Part {
	state, pid := p.Status()
	described := sandboxclient.Part{Name: p.Name, Address: p.Address, Pid: pid, State: sandboxclient.PartState(state)}
	switch p {
	case b.Postgres.Part:
		described.URL = b.OwnerURL()
	case b.Broker:
		described.Program = b.Kafka
	}
	return described
}

func (b *Bank) switchPart(c *fiber.Ctx) error {
	parts := b.Parts()
	at := slices.IndexFunc(parts, func(p *Part) bool { return p.Name == c.Params("name") })
	if at < 0 {
		return problem.Missing("part")
	}
	p := parts[at]
	switch sandboxclient.Action(c.Params("action")) {
	case sandboxclient.ActionKill:
		p.Kill()
	case sandboxclient.ActionStop:
		p.Stop()
	case sandboxclient.ActionPause:
		p.Pause()
	case sandboxclient.ActionResume:
		p.Resume()
	case sandboxclient.ActionStart:
		if err := p.Start(c.UserContext()); err != nil {
			return problem.New(problem.Unavailable, "unavailable", err.Error())
		}
	default:
		return problem.Field("action", "must be kill, stop, start, pause or resume")
	}
	return httpapi.Send(c, fiber.StatusOK, b.describe(p))
}
