package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
)

func (s Services) reportStolenPhone(ctx context.Context, act audit.Act, r Request[opsmodel.StolenPhone]) (view opsmodel.Lockdown, err error) {
	var device id.Device
	if r.Body.DeviceID != nil {
		if device, err = id.Parse[id.Device](*r.Body.DeviceID); err != nil {
			return view, problem.Field("device_id", err.Error())
		}
		if device.IsZero() { // which would stand for them all
			return view, problem.Missing("device")
		}
	}
	stopped, err := theft.Report(ctx, s.Pool, s.Committer, act, device)
	if err != nil {
		return view, err
	}
	owner, revoked := id.Customer(act.Object.ID), viewsOf(stopped.Devices, func(d customer.Device) id.Device { return d.ID })
	sent, err := theft.SentLately(ctx, s.Pool, owner, revoked)
	view = opsmodel.Lockdown{
		CustomerID:         owner,
		RevokedDeviceIDs:   revoked,
		EndedDelegationIDs: viewsOf(stopped.Delegations, func(d customer.Delegation) id.Delegation { return d.ID }),
		StoppedTransferIDs: append([]id.Transfer{}, stopped.Transfers...), FrozenAccountIDs: stopped.Frozen, SharedAccountIDs: stopped.Shared,
		PausedStandingOrderIDs: append([]id.StandingOrder{}, stopped.Orders...), SentLately: transferViews(sent, true),
	}
	view.NextSteps = StepsAfterTheft(len(sent) > 0, stopped.HasDevice, len(stopped.Frozen) > 0)
	return view, err
}

// StepsAfterTheft returns what staff have yet to do for a customer whose phone was stolen, in order.
func StepsAfterTheft(sentLately, hasDevice, frozen bool) (steps []string) {
	if sentLately {
		steps = append(steps, "check_transfers")
	}
	if hasDevice {
		steps = append(steps, "check_devices")
	} else {
		steps = append(steps, "enrol_device")
	}
	if frozen {
		steps = append(steps, "unfreeze")
	}
	return steps
}
