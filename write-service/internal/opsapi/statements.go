package opsapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"mime"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

// UploadPath takes a large body, which the app has to allow.
const UploadPath = "/ops/v1/statements"

func (a API) registerReconciliation(app *fiber.App) {
	v1 := app.Group("/ops/v1")
	v1.Post("/statements", httpapi.WithBudget(reconcile.Budget, a.change(operator.Acting, "statement.upload", toCreate[id.Statement], a.uploadStatement)))
	v1.Get("/statements", a.read(a.listStatements))
	v1.Get("/statements/:id", a.read(a.getStatement))

	v1.Get("/breaks", a.read(a.listBreaks))
	v1.Get("/breaks/agreement", a.read(a.getAgreement))
	v1.Get("/breaks/:id", a.read(a.getBreak))
	v1.Post("/breaks/:id/confirm", a.change(operator.Acting, "break.confirm", inPath[id.Break]("id"), a.confirmBreak))
}

func (a API) uploadStatement(c *fiber.Ctx, act audit.Act) error {
	file, err := a.describeFile(c)
	if err != nil {
		return err
	}
	if file.Body, err = httpapi.Upload(c, statement.MaxBytes); err != nil {
		return err
	}
	if file.Body, err = a.keyedBody(c, act, file); err != nil {
		return err
	}
	taken, seen, err := a.Statements.Upload(c.UserContext(), act, file)
	if err != nil {
		return err
	}
	if seen || file.DryRun {
		return httpapi.Send(c, fiber.StatusOK, taken)
	}
	return httpapi.Send(c, fiber.StatusCreated, taken)
}

func (a API) describeFile(c *fiber.Ctx) (file reconcile.File, err error) {
	var checks problem.Checks
	file.Route = c.Query("route")
	if _, known := a.Network.Routes[file.Route]; !known {
		checks.Field("route", fmt.Errorf("must be one of %v", slices.Sorted(maps.Keys(a.Network.Routes))))
	}
	dryRun := c.Query("dry_run", "false")
	if file.DryRun = dryRun == "true"; dryRun != "true" && dryRun != "false" {
		checks.Field("dry_run", errors.New("must be true or false"))
	}
	mediaType, parameters, _ := mime.ParseMediaType(c.Get(fiber.HeaderContentType))
	if strings.HasPrefix(mediaType, "multipart/") {
		checks.Field("body", errors.New("must be the file itself, and not a form; with curl, use --data-binary"))
	}
	if encoding := cmp.Or(c.Query("encoding"), parameters["charset"]); encoding != "" {
		checks.Field("encoding", file.Encoding.UnmarshalText([]byte(encoding)))
	}
	from, to, err := httpapi.QueryPeriod(c)
	if file.Period = (statement.Period{From: utc(from), To: utc(to)}); from != nil && to != nil && !from.Before(*to) {
		checks.Field("from", errors.New("must be before to"))
	}
	return file, cmp.Or(checks.Err(), err)
}

func (a API) listStatements(c *fiber.Ctx, _ operator.Operator) error {
	return httpapi.ListByID(c,
		func(before id.Statement, limit int) ([]reconcile.Statement, error) {
			return reconcile.ListStatements(c.UserContext(), a.Pool, before, limit)
		},
		func(s reconcile.Statement) (id.Statement, reconcile.Statement) { return s.ID, s })
}

func (a API) getStatement(c *fiber.Ctx, _ operator.Operator) error {
	found, err := reconcile.FindStatement(c.UserContext(), a.Pool, httpapi.PathID[id.Statement](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, found)
}
