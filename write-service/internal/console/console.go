// Package console is the operators' web console. It is a client of the operator
// API, which it calls in process with the signed-in operator's token, so roles,
// masking, maker-checker and audit are the API's. It stores only its sessions.
package console

import (
	"log/slog"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
)

const (
	home = "/console"

	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Console holds what the pages use.
type Console struct {
	Roster operator.Roster
	Pool   *pgxpool.Pool
	Log    *slog.Logger
	Routes []string // to other banks, the usual one first
}

// The pages of the side bar, in groups. Each is at home + "/" + its name.
var menu = []struct {
	Name  string
	Pages []string
}{
	{"look", []string{"overview", "transfers"}},
	{"queues", []string{"unknown", "attention", "breaks", "reviews", "claims", "approvals", "open-items", "notifications"}},
	{"books", []string{"statements", "settlements", "trial-balance", "verifications", "jobs"}},
}

var listings = []listing{
	unknownQueue, attentionQueue, breakQueue, reviewQueue, claimQueue, approvalQueue, openItemQueue, deadLetters,
	statementList, closedDays, verificationList, jobList,
}

// Register adds the console to the app that serves the operator API.
func (s Console) Register(app *fiber.App) {
	start := func(c *fiber.Ctx) error { return c.Redirect(home + "/overview") }
	app.Get("/", start)
	pages := app.Group(home, harden)
	pages.Get("/", start)
	pages.Get("/static/:name", serveStatic)

	pages.Get("/sign-in", s.open(showSignIn))
	pages.Post("/sign-in", s.open(signIn))
	pages.Post("/sign-out", s.signedIn(signOut))
	pages.Post("/do/:action", s.signedIn(submit))

	pages.Get("/overview", s.signedIn(showOverview))
	pages.Get("/transfers", s.signedIn(showSearch))
	pages.Get("/transfers.csv", s.signedIn(exportSearch))
	pages.Get("/transfers/:id", s.signedIn(showTransfer))
	pages.Get("/breaks/:id", s.signedIn(showBreak))
	pages.Get("/statements/:id", s.signedIn(showStatement))
	pages.Post("/statements", httpapi.WithBudget(reconcile.Budget, s.inSession(upload)))
	pages.Get("/settlements/:day", s.signedIn(showSettlement))
	pages.Get("/settlements/:day/report.csv", s.signedIn(exportSettlement))
	pages.Get("/verifications/:id", s.signedIn(showVerification))
	pages.Get("/trial-balance", s.signedIn(showTrialBalance))
	pages.Get("/trial-balance.csv", s.signedIn(exportTrialBalance))
	for _, l := range listings {
		pages.Get("/"+l.name, s.signedIn(l.show))
		pages.Get("/"+l.name+".csv", s.signedIn(l.export))
	}
	pages.Get("/*", s.signedIn(func(*visit) error { return problem.Missing("page") }))
}

func harden(c *fiber.Ctx) error {
	c.Set(fiber.HeaderContentSecurityPolicy, policy)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	return c.Next()
}
