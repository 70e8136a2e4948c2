package opsapi

import (
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
)

const longestNote = 500

type lineView struct {
	Statement id.Statement   `json:"statement_id"`
	Row       int            `json:"row"`
	Date      string         `json:"date"`
	BookedAt  time.Time      `json:"booked_at,omitzero"`
	Amount    money.Amount   `json:"amount"`
	Currency  money.Currency `json:"currency"`
	Times     int            `json:"times"`
	Note      string         `json:"note,omitzero"`
}

func breakOf(b reconcile.Break, unmasked bool) reconcile.Break {
	if !unmasked {
		b.Note = "" // free text, which is bound to hold names and numbers
	}
	return b
}

func (a API) listBreaks(c *fiber.Ctx, who operator.Operator) error {
	var checks problem.Checks
	search := reconcile.Search{Status: reconcile.Status(c.Query("status"))}
	if search.Status != "" {
		checks.Field("status", problem.OneOf(search.Status, reconcile.Statuses))
	}
	if text := strings.TrimSpace(c.Query("transfer_id")); text != "" {
		wanted, err := id.Parse[id.Transfer](text)
		checks.Field("transfer_id", err)
		search.Transfer = &wanted
	}
	if err := checks.Err(); err != nil {
		return err
	}
	page, err := httpapi.ReadPage[reconcile.Place](c)
	if err != nil {
		return err
	}
	breaks, next, err := search.Find(c.UserContext(), a.Pool, page.After, page.Limit)
	if err != nil {
		return err
	}
	for i := range breaks {
		breaks[i] = breakOf(breaks[i], who.SeesUnmasked())
	}
	return httpapi.Send(c, fiber.StatusOK, httpapi.List[reconcile.Break]{Items: breaks, NextCursor: httpapi.Cursor(c, next)})
}

func (a API) getBreak(c *fiber.Ctx, who operator.Operator) error {
	return a.sendBreak(c, httpapi.PathID[id.Break](c, "id"), who.SeesUnmasked())
}

func (a API) sendBreak(c *fiber.Ctx, wanted id.Break, unmasked bool) error {
	found, lines, err := reconcile.FindBreak(c.UserContext(), a.Pool, wanted)
	if err != nil {
		return err
	}
	views := make([]lineView, len(lines))
	for i, l := range lines {
		views[i] = lineView{l.Statement, l.Row, l.Day.Format(time.DateOnly), l.At.UTC(), l.Amount, l.Currency, l.Times, ""}
		if unmasked { // a note is often a name
			views[i].Note = l.Note
		}
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		reconcile.Break
		Lines []lineView `json:"lines"`
	}{breakOf(found, unmasked), views})
}

func (a API) confirmBreak(c *fiber.Ctx, act audit.Act) error {
	var choice struct {
		Cause reconcile.Cause `json:"cause"`
		Note  string          `json:"note"`
	}
	if err := httpapi.Decode(c, &choice); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Field("cause", problem.OneOf(choice.Cause, reconcile.Causes))
	if choice.Note != "" || choice.Cause == reconcile.Other {
		checks.Field("note", checkLine(choice.Note, longestNote))
	}
	if err := checks.Err(); err != nil {
		return err
	}
	if err := reconcile.Confirm(c.UserContext(), a.Pool, a.Trail, act, choice.Cause, choice.Note); err != nil {
		return err
	}
	return a.sendBreak(c, id.Break(act.Object.ID), true)
}

func (a API) getAgreement(c *fiber.Ctx, _ operator.Operator) error {
	agreements, err := reconcile.Agreements(c.UserContext(), a.Pool)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, httpapi.List[reconcile.Agreement]{Items: agreements})
}
