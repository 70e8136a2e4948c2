package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
)

var (
	stopEveryPhone = action{name: "phone_stolen", tone: "danger", command: runs(staff.ReportStolenPhone, nil, tellStopped)}
	stopThisPhone  = action{name: "this_phone_stolen", tone: "danger", command: runs(staff.ReportStolenPhone, readStolenPhone, tellStopped)}
)

func readStolenPhone(v *visit, r *staff.Request[opsmodel.StolenPhone]) error {
	owner, device := v.customerAndPart()
	r.ID, r.Body.DeviceID = owner, &device
	return nil
}

func tellStopped(v *visit, done opsmodel.Lockdown) receipt {
	told := v.say("stolen.counts",
		grouped(len(done.RevokedDeviceIDs)), grouped(len(done.FrozenAccountIDs)), grouped(len(done.StoppedTransferIDs)), grouped(len(done.EndedDelegationIDs)))
	if len(done.PausedStandingOrderIDs) > 0 {
		told += " " + v.say("stolen.orders", grouped(len(done.PausedStandingOrderIDs)))
	}
	if len(done.SharedAccountIDs) > 0 {
		told += " " + v.say("stolen.shared")
	}
	return receipt{Detail: told}
}

// stepsLeft returns what is yet to be done after a theft. It goes by how the customer stands, so whoever takes their next call sees it too.
func stepsLeft(c opsmodel.Customer, activity opsmodel.CustomerActivity) []string {
	hasDevice := func(revoked bool) bool {
		return slices.ContainsFunc(c.Devices, func(d opsmodel.Device) bool { return d.Revoked == revoked })
	}
	frozen := slices.ContainsFunc(c.Accounts, func(a opsmodel.Account) bool { return a.Status == opsmodel.AccountStatusFrozen })
	stolen := !activity.PhoneStolenAt.IsZero() && c.Status == opsmodel.CustomerStatusActive
	toCheck := len(activity.SentByRevokedDevices) > 0
	stolenLately := stolen && clock.Now().Sub(activity.PhoneStolenAt) < theft.Lately
	if frozen && hasDevice(true) || stolen && !hasDevice(false) || stolenLately && toCheck {
		return staff.StepsAfterTheft(toCheck, hasDevice(false), frozen)
	}
	return nil
}

// buttonsAfterTheft offers only the ways to ask for a thief's transfer back, and none while a request for that waits.
func (v *visit) buttonsAfterTheft(pending []opsmodel.Approval) func(opsmodel.Transfer) []button {
	return func(t opsmodel.Transfer) []button {
		asked := slices.ContainsFunc(pending, func(a opsmodel.Approval) bool { return a.TransferID == t.TransferID })
		return slices.DeleteFunc(v.buttonsOf(t), func(b button) bool { return asked || b.Name == forceReturned.name })
	}
}

// whoStopsPhones names a few of those who have the role.
func (v *visit) whoStopsPhones() string {
	const most = 5
	var names []string
	newest, _ := ask(v, staff.ListOperators, staff.Selection[staff.None, id.Operator]{Limit: longestPage}) // if it fails, the role will do
	for _, each := range slices.Backward(newest.Items) {
		if len(names) < most && !each.Disabled && slices.Contains(each.Roles, opsmodel.RoleOperator) {
			names = append(names, each.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), v.say("stolen.ask_an_admin"))
}
