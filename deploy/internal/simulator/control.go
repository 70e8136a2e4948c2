package simulator

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

const maxText = 140

var (
	accountNumber = regexp.MustCompile(`^[0-9]{1,34}$`)
	separators    = strings.NewReplacer("-", "", " ", "")
)

// controlAPI serves /sandbox/network, which the sandbox forwards here.
func (n *network) controlAPI() *fiber.App {
	app := httpapi.New(httpapi.Config{
		Log: n.log, OpenAPI: openapi.Sandbox, Budget: 2 * bankTimeout,
		Ready: func(context.Context) error { return n.books.journal.sync() },
	})
	n.registerControl(app)
	return app
}

func (n *network) registerControl(app *fiber.App) {
	routes := app.Group("/sandbox/network", n.requireToken)
	routes.Get("/payments", n.getPayments)
	routes.Get("/statement", n.getStatement)
	routes.Post("/credits", n.postCredit)
	routes.Get("/banks/:code", n.requireMember, n.getMode)
	routes.Put("/banks/:code", n.requireMember, n.putMode)
}

func (n *network) requireToken(c *fiber.Ctx) error {
	if subtle.ConstantTimeCompare([]byte(c.Get(fiber.HeaderAuthorization)), []byte("Bearer "+n.ControlToken)) != 1 {
		return problem.New(problem.Forbidden, "forbidden", "Use the sandbox's own address.")
	}
	return c.Next()
}

func (n *network) getPayments(c *fiber.Ctx) error {
	payments, err := n.books.listPayments()
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, sandboxclient.NetworkPayments{Items: payments})
}

func (n *network) getStatement(c *fiber.Ctx) error {
	route := c.Query("route", Primary)
	if _, known := n.Routes[route]; !known {
		return problem.Field("route", "must be primary or alternate")
	}
	entries, now, err := n.books.entriesSoFar()
	if err != nil {
		return err
	}
	c.Set(fiber.HeaderContentType, xmlType)
	return c.Send(writeStatement(route, entries, now, now))
}

func (n *network) requireMember(c *fiber.Ctx) error {
	if n.members[c.Params("code")] == nil {
		return problem.Field("code", "must be a member bank: "+strings.Join(MemberCodes, ", "))
	}
	return c.Next()
}

func (n *network) getMode(c *fiber.Ctx) error {
	return httpapi.Send(c, fiber.StatusOK, sandboxclient.BankMode{Mode: string(n.books.modeOf(c.Params("code")))})
}

func (n *network) putMode(c *fiber.Ctx) error {
	var wanted sandboxclient.BankMode
	if err := httpapi.Decode(c, &wanted); err != nil {
		return err
	}
	if !slices.Contains([]mode{normal, slow, silent, hang, refuse, refuseInquiries}, mode(wanted.Mode)) {
		return problem.Field("mode", "must be normal, slow, silent, hang, refuse or refuse_inquiries")
	}
	if err := n.setMode(c.UserContext(), c.Params("code"), mode(wanted.Mode)); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, wanted)
}

func (n *network) postCredit(c *fiber.Ctx) error {
	wanted := sandboxclient.NetworkCredit{BankCode: "088"}
	if err := httpapi.Decode(c, &wanted); err != nil {
		return err
	}
	credit := transfer{
		Route: Primary, Reference: wanted.Reference, EndToEndID: wanted.Reference, Bank: wanted.BankCode,
		Account: separators.Replace(wanted.AccountNumber), Amount: wanted.Amount, Sender: cmp.Or(wanted.SenderName, holderName), Memo: wanted.Memo,
		Date: wanted.SettlementDate, Fault: wanted.Fault,
	}
	if err := checkCredit(credit); err != nil {
		return err
	}
	delivery, err := n.books.orderCredit(credit)
	if err != nil {
		return err
	}
	answer, status := pending, fiber.StatusOK
	if delivery != nil {
		select {
		case answer = <-delivery.firstAnswer:
		case <-time.After(bankTimeout):
		}
	}
	if answer == pending {
		status = fiber.StatusAccepted
	}
	return httpapi.Send(c, status, sandboxclient.NetworkCreditResult{Reference: credit.Reference, Status: answer.Status, Reason: answer.Reason})
}

func checkCredit(t transfer) error {
	var checks problem.Checks
	check := func(field string, valid bool, rule string) {
		if !valid {
			checks.Field(field, errors.New(rule))
		}
	}
	// The answer is matched by its reference, so that has to come through XML unchanged.
	printable := !strings.ContainsFunc(t.Reference, func(r rune) bool { return !unicode.IsPrint(r) }) && strings.TrimSpace(t.Reference) == t.Reference
	check("account_number", accountNumber.MatchString(t.Account), "must be 1 to 34 digits")
	check("amount", t.Amount >= 1 && t.Amount <= int64(money.MaxAmount), fmt.Sprintf("must be an integer from 1 to %d", int64(money.MaxAmount)))
	check("reference", printable && checkID("reference", t.Reference) == nil, "must be 1 to 35 printable characters, with no space at either end")
	_, badDate := time.Parse(time.DateOnly, t.Date)
	check("settlement_date", t.Date == "" || badDate == nil, "must be a date, such as 2026-03-04")
	check("fault", slices.Contains([]string{"", extraBooking, undelivered}, t.Fault), "must be extra_booking or undelivered")
	check("bank_code", bankCode.MatchString(t.Bank) && t.Bank != ourBank, "must be another bank's three digits")
	for _, text := range [][2]string{{"sender_name", t.Sender}, {"memo", t.Memo}} {
		check(text[0], utf8.RuneCountInString(text[1]) <= maxText && !strings.ContainsRune(text[1], 0), "must be at most 140 characters, with no NUL")
	}
	return checks.Err()
}
