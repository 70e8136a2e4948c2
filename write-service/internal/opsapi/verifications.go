package opsapi

import (
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/idempotency"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/verification"
)

type verificationView struct {
	ID         id.Verification        `json:"verification_id"`
	Status     string                 `json:"status"`
	OK         bool                   `json:"ok"`
	CreatedAt  time.Time              `json:"created_at"`
	FinishedAt time.Time              `json:"finished_at,omitzero"`
	Findings   []verification.Finding `json:"findings,omitzero"` // nil in a list
	verification.Report
}

func viewVerification(v verification.Verification) (id.Verification, verificationView) {
	view := verificationView{
		ID: v.ID, Status: "done", OK: v.OK(), CreatedAt: v.CreatedAt.UTC(), FinishedAt: v.FinishedAt.UTC(), Findings: v.Findings, Report: v.Report,
	}
	if v.FinishedAt.IsZero() {
		view.Status = "running"
	}
	return v.ID, view
}

// errRepeat rolls back a verification whose key already has one.
var errRepeat = errors.New("the request is a repeat")

func (a API) requestVerification(c *fiber.Ctx, act audit.Act) error {
	var accepted struct {
		ID id.Verification `json:"verification_id"`
	}
	keyed, err := httpapi.OptionalKey(c)
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(c.UserContext(), a.Pool, func(tx pgx.Tx) error {
		// The key stands for whichever one the request was answered with, which may be one that was already waiting.
		err := pgx.BeginFunc(c.UserContext(), tx, func(tx pgx.Tx) error {
			requested, err := verification.Request(c.UserContext(), tx, id.Verification(act.Object.ID))
			if err != nil {
				return err
			}
			if accepted.ID, err = idempotency.Reserve(c.UserContext(), tx, act.Actor, keyed.Key, keyed.Hash, requested); err == nil && accepted.ID != requested {
				return errRepeat
			}
			return err
		})
		if errors.Is(err, errRepeat) {
			httpapi.MarkReplayed(c)
		} else if err != nil {
			return err
		}
		return a.Trail.Write(c.UserContext(), tx, clock.Now(), act.Allowed(accepted))
	})
	if err != nil {
		return postgres.Explain(err)
	}
	c.Location("/ops/v1/verifications/" + accepted.ID.String())
	return httpapi.Send(c, fiber.StatusAccepted, accepted)
}

func (a API) getVerification(c *fiber.Ctx, _ operator.Operator) error {
	found, err := verification.Find(c.UserContext(), a.Pool, httpapi.PathID[id.Verification](c, "id"))
	if err != nil {
		return err
	}
	_, view := viewVerification(found)
	return httpapi.Send(c, fiber.StatusOK, view)
}

func (a API) listVerifications(c *fiber.Ctx, _ operator.Operator) error {
	return httpapi.ListByID(c, func(before id.Verification, limit int) ([]verification.Verification, error) {
		return verification.List(c.UserContext(), a.Pool, before, limit)
	}, viewVerification)
}
