package opsapi

import (
	"cmp"
	"mime"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// These functions read the parts of a command's request. The command checks what they say.

// asBody is for a command that takes the same parameters as a query.
func asBody[Body any](read func(*fiber.Ctx) (Body, error)) func(*fiber.Ctx, *staff.Request[Body]) error {
	return func(c *fiber.Ctx, r *staff.Request[Body]) (err error) {
		r.Body, err = read(c)
		return err
	}
}

func deviceOwner(c *fiber.Ctx, r *staff.Request[id.Customer]) error {
	r.Body = httpapi.PathID[id.Customer](c, "id")
	return nil
}

func backEndKey(c *fiber.Ctx, r *staff.Request[id.BackEndKey]) error {
	r.Body = httpapi.PathID[id.BackEndKey](c, "key")
	return nil
}

func currencyLimitChange(c *fiber.Ctx, r *staff.Request[staff.CurrencyLimitChange]) (err error) {
	if r.Body.Currency, err = httpapi.PathCurrency(c); err != nil {
		return err
	}
	return httpapi.Decode(c, &r.Body.Limits)
}

// statementFile reads what describes an upload. The file itself stays unread until the command wants it.
func statementFile(c *fiber.Ctx, r *staff.Request[staff.StatementFile]) (err error) {
	mediaType, parameters, _ := mime.ParseMediaType(c.Get(fiber.HeaderContentType))
	file := &r.Body
	file.Route, file.Name, file.Encoding = c.Query("route"), c.Query("file_name"), cmp.Or(c.Query("encoding"), parameters["charset"])
	if file.DryRun, err = httpapi.QueryBool(c, "dry_run", false); err != nil {
		return err
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		return problem.Field("body", "must be the file itself, and not a form; with curl, use --data-binary")
	}
	file.From, file.To, err = httpapi.QueryPeriod(c)
	if bothAreTimes := file.From != nil && file.To != nil; err != nil && !bothAreTimes { // the command judges their order
		return err
	}
	if file.Content, err = httpapi.Upload(c, staff.MaxUploadBytes); err != nil {
		return err
	}
	if file.DryRun || len(c.Request().Header.PeekAll("Idempotency-Key")) == 0 { // a dry run has no use for a key
		return nil
	}
	return route.RequiredKey(c, r)
}
