// Package console is the operators' web console. Its pages and forms call the same use
// cases as the operator API, those of package staff, so the roles, the masking, the
// second operator's approval and the audit records are the same in both.
package console

import (
	"log/slog"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

const (
	home = "/console"

	contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Console holds what the pages use.
type Console struct {
	Office staff.Office
	Log    *slog.Logger
	Routes []string // to other banks, the usual one first
}

// The pages of the side bar, in groups. Each is at home + "/" + its name.
var menu = []struct {
	Name  string
	Pages []string
}{
	{"look", []string{"overview", "customers", "transfers", "batches", "standing-orders", "transactions", "holds"}},
	{"queues", []string{"unknown", "attention", "breaks", "missing-statements", "reviews", "claims", "approvals", "adjustments", "open-items", "notifications"}},
	{"books", []string{"statements", "settlements", "trial-balance", "verifications", "imports"}},
	{"manage", []string{"operators", "services", "mode", "jobs"}},
}

var listings = []listing{
	customerList, batchList, standingOrderList, transactionList, holdList, unknownQueue, attentionQueue, breakQueue, reviewQueue, claimQueue, approvalQueue, adjustmentList, openItemQueue, deadLetters,
	missingStatements, statementList, closedDays, verificationList, importList, jobList, operatorList, backEndList,
}

// Register adds the console to the app that serves the operator API.
func (s Console) Register(app *fiber.App) {
	start := func(c *fiber.Ctx) error { return c.Redirect(home + "/overview") }
	app.Get("/", start)
	pages := app.Group(home, setSecurityHeaders)
	pages.Get("/", start)
	pages.Get("/static/:name", serveStatic)

	pages.Get("/sign-in", s.public(showSignIn))
	pages.Post("/sign-in", s.public(signIn))
	pages.Get("/sign-in/provider", s.public(goToProvider))
	app.Get(identity.ReturnPath, s.public(returnFromProvider))
	pages.Get("/invitation", s.public(showInvitation))
	pages.Post("/invitation", s.public(acceptInvitation))
	pages.Get("/token", s.signedIn(showToken))
	pages.Post("/token", s.inSession(rotateToken))
	pages.Post("/token/use", s.inSession(useToken))
	pages.Post("/sign-out", s.signedIn(signOut))
	pages.Post("/do/:action", s.signedIn(submit))

	pages.Get("/overview", s.signedIn(showOverview))
	pages.Get("/search", s.signedIn(find))
	pages.Get("/customers/:id", s.signedIn(showCustomer))
	pages.Get("/approvals/:id", s.signedIn(showApproval))
	pages.Get("/transfers", s.signedIn(showSearch))
	pages.Get("/transfers.csv", s.signedIn(exportSearch))
	pages.Get("/transfers/:id", s.signedIn(showTransfer))
	pages.Get("/batches/:id", s.signedIn(showBatch))
	pages.Get("/standing-orders/:id", s.signedIn(showStandingOrder))
	pages.Get("/transactions/:id", s.signedIn(showTransaction))
	pages.Get("/holds/:id", s.signedIn(showHold))
	pages.Get(chosenPath, s.signedIn(showChosenReviews))
	pages.Get("/breaks/:id", s.signedIn(showBreak))
	pages.Get("/statements/:id", s.signedIn(showStatement))
	pages.Get("/layouts/:route", s.signedIn(showLayout))
	pages.Post("/statements", httpapi.WithBudget(staff.UploadBudget, s.inSession(upload)))
	pages.Get("/settlements/:day", s.signedIn(showSettlement))
	pages.Get("/settlements/:day/report.csv", s.signedIn(exportSettlement))
	pages.Get("/settlements/:day/parts", s.signedIn(showParts(settlementParts)))
	pages.Get("/settlements/:day/parts.csv", s.signedIn(exportParts(settlementParts)))
	pages.Get("/verifications/:id", s.signedIn(showVerification))
	pages.Get("/imports/:id", s.signedIn(showImport))
	pages.Get("/services/:id", s.signedIn(showBackEnd))
	pages.Get("/mode", s.signedIn(showMode))
	pages.Get("/trial-balance", s.signedIn(showTrialBalance))
	pages.Get("/trial-balance.csv", s.signedIn(exportTrialBalance))
	pages.Get("/trial-balance/:currency/:name/parts", s.signedIn(showParts(balanceParts)))
	pages.Get("/trial-balance/:currency/:name/parts.csv", s.signedIn(exportParts(balanceParts)))
	for _, l := range listings {
		pages.Get("/"+l.name, s.signedIn(l.show))
		pages.Get("/"+l.name+".csv", s.signedIn(l.export))
	}
	pages.Get("/*", s.signedIn(func(*visit) error { return problem.Missing("page") }))
}

func setSecurityHeaders(c *fiber.Ctx) error {
	c.Set(fiber.HeaderContentSecurityPolicy, contentSecurityPolicy)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	return c.Next()
}
