package console

import (
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var sendCreditBack = action{name: "send_back", fields: []field{{Name: "reason"}}, command: runs(staff.RequestSendBack, readReversal, nil)}

var sendUnclaimedBack = action{
	name: "send_unclaimed_back", fields: []field{{Name: "sender_bank", Optional: true}, {Name: "reason"}},
	command: runs(staff.RequestBreakSendBack, func(v *visit, r *staff.Request[opsmodel.BreakSendBack]) error {
		r.Key, r.Body = v.idempotencyKey(), opsmodel.BreakSendBack{BankCode: strings.TrimSpace(v.field("sender_bank")), Reason: v.field("reason")}
		return nil
	}, nil),
}

func (v *visit) sendBackButtons(b opsmodel.Break) []button {
	if b.Returnable == 0 {
		return nil
	}
	fitted := sendUnclaimedBack
	fitted.fields = []field{{Name: "sender_bank", Optional: !b.TransferID.IsZero()}, {Name: "reason"}}
	return v.offer(b.BreakID.String(), v.subjectOfBreak(b, b.Returnable), fitted)
}

// mayHaveGoneBack reports whether any of some send-backs has gone, or is on its way.
func mayHaveGoneBack(sendBacks []opsmodel.SendBack) bool {
	return slices.ContainsFunc(sendBacks, func(s opsmodel.SendBack) bool { return s.Status != "FAILED" && s.Status != "REVERSED" })
}

func (v *visit) sendBackSection(sendBacks []opsmodel.SendBack, currency money.Currency) section {
	return section{Title: v.say("title.send_backs"), Table: table{
		Name: "send-backs", Headings: []string{"transfer", "created", "status", "parties", "amount"},
		Rows: namedRows(v, sendBacks, func(s opsmodel.SendBack) row {
			status := v.pill("status", s.Status).withNote(v.word("reason", s.Reason))
			return row{Cells: []cell{transferLink(s.TransferID), when(s.CreatedAt), status, v.partiesCell(s.TransferID), v.amount(s.Amount, currency)}}
		}),
	}}
}

// tellSentBack says how a send-back stood when its approval was answered.
func (t locale) tellSentBack(s opsmodel.SendBack) receipt {
	switch s.Status {
	case "POSTED":
		return receipt{Action: "sent_back"}
	case "FAILED":
		return receipt{Action: "not_sent_back", Detail: t.word("reason", s.Reason)}
	}
	return receipt{Action: "sending_back"}
}
