package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
)

// actAlone has one operator ask for a customer's device, a colleague, a back end and a credit, and then try to be the second person too.
func (a *actor) actAlone(ctx context.Context) {
	ops, victim := a.bank.opsAPI(), pick(a, a.rich)
	approveOwn := func(what string, request *opsclient.Approval) {
		if request != nil {
			alone(a, "approve their own "+what, http.StatusForbidden, func() (*opsclient.ApproveReply, error) {
				return ops.ApproveWithResponse(ctx, request.ApprovalID)
			})
		}
	}

	if device := alone(a, "enrol a device", http.StatusAccepted, func() (*opsclient.EnrolDeviceReply, error) {
		return ops.EnrolDeviceWithResponse(ctx, victim.CustomerID, opsclient.NewDevice{PublicKeyPem: publicKeyOf(a.merchant)})
	}); device != nil {
		approveOwn("device", device.JSON202)
	}
	if credit := alone(a, "credit an account", http.StatusAccepted, func() (*opsclient.RequestAdjustmentReply, error) {
		return ops.RequestAdjustmentWithResponse(ctx, victim.AccountID,
			&opsclient.RequestAdjustmentParams{IdempotencyKey: fmt.Sprint(a.dice.Uint64())}, opsclient.Adjustment{Amount: 1, Reason: "Alone"})
	}); credit != nil {
		approveOwn("credit", credit.JSON202)
	}
	if backEnd := alone(a, "register a back end", http.StatusAccepted, func() (*opsclient.CreateServiceReply, error) {
		return ops.CreateServiceWithResponse(ctx, opsclient.NewService{
			Name: fmt.Sprint(a.dice.Uint64()), Scopes: []opsclient.Scope{opsclient.ScopeCustomers}, PublicKeyPem: publicKeyOf(a.merchant),
		})
	}); backEnd != nil {
		approveOwn("back end", backEnd.JSON202)
	}
	if invited := alone(a, "create an operator", http.StatusAccepted, func() (*opsclient.CreateOperatorReply, error) {
		return ops.CreateOperatorWithResponse(ctx, opsclient.NewOperator{Name: fmt.Sprint(a.dice.Uint64()), Roles: []opsclient.Role{opsclient.RoleApprover}})
	}); invited != nil && invited.JSON202 != nil {
		approveOwn("invitation", invited.JSON202)
		alone(a, "join with their own half twice", http.StatusUnauthorized, func() (*opsclient.AcceptInvitationReply, error) {
			return ops.AcceptInvitationWithResponse(ctx, opsclient.Invitation{Halves: slices.Repeat([]string{invited.JSON202.InvitationHalf}, 2)})
		})
	}
}

// alone makes a call once, and notes the answer.
func alone[R drive.Reply](a *actor, what string, fair int, do func() (R, error)) R {
	call, reply := timed(do)
	a.history.note(func(h *promise.History) {
		h.SoloActs = append(h.SoloActs, promise.SoloAct{Call: call, What: what, Fair: fair})
	})
	return reply
}

// publicKeyOf returns the key of a customer's device. If it cannot, the bank's refusal fails the round.
func publicKeyOf(c *customer) string {
	device, err := sandbox.DeviceOf(c.Customer)
	if err != nil {
		return ""
	}
	public, _ := sandbox.PublicPEM(device.Key)
	return public
}

// leaveWaiting holds a transfer for longer than any round, so that only a revocation can end it.
func (c *clients) leaveWaiting(ctx context.Context, doomed *customer) {
	o := doomed.pays(1, c.merchant)
	o.ExecuteAt = time.Now().Add(24 * time.Hour)
	c.notePayment(c.send(ctx, o, 0))
	c.history.note(func(h *promise.History) { h.LeftWaiting = append(h.LeftWaiting, o.Key) })
}

// readAccess leaves out the devices of those whom the back end signs up.
func readAccess(ctx context.Context, db postgres.Querier) (promise.Access, error) {
	return postgres.One(ctx, db, "ledger", pgx.RowToStructByPos[promise.Access], `SELECT
		(SELECT count(*) FROM devices d JOIN customers c ON c.id = d.customer_id WHERE NOT starts_with(c.name, $1)), (SELECT count(*) FROM operators),
		(SELECT count(*) FROM service_keys k JOIN approvals a ON a.id = k.id WHERE a.status = 'approved')`, applicantPrefix)
}
