package console

import (
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	closeCustomer  = action{name: "close_customer", tone: "danger", command: runs(staff.CloseCustomer, nil, nil)}
	reopenCustomer = action{name: "reopen_customer", command: runs(staff.ReopenCustomer, nil, nil)}
	eraseCustomer  = action{
		name: "erase_customer", tone: "danger", fields: []field{{Name: "reason", Optional: true}},
		command: runs(staff.RequestErasure, func(v *visit, r *staff.Request[opsmodel.Erasure]) error {
			r.Key, r.Body.Reason = v.idempotencyKey(), v.fieldIfGiven("reason")
			return nil
		}, nil),
	}
)

// customerActions returns what can be done to a customer as a whole. Nothing can, once they are erased.
func customerActions(status opsmodel.CustomerStatus) []action {
	return map[opsmodel.CustomerStatus][]action{
		opsmodel.CustomerStatusActive: {stopEveryPhone, amendCustomer, closeCustomer},
		opsmodel.CustomerStatusClosed: {reopenCustomer, amendCustomer, eraseCustomer},
	}[status]
}

// withoutButtons is for the sections of a customer who has left.
func withoutButtons(sections []section) {
	for i := range sections {
		sections[i].Buttons = nil
		for j := range sections[i].Table.Rows {
			sections[i].Table.Rows[j].Buttons = nil
		}
	}
}
