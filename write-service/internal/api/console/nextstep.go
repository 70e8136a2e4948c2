package console

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// nextStep says in a few words what a break needs, or which request it waits for.
func (t locale) nextStep(b opsmodel.Break) cell {
	if len(b.PendingRequests) > 0 {
		return cell{Text: t.say("break.pending"), Tone: "wait", Note: t.word("approval", b.PendingRequests[0].Kind)}
	}
	return plain(t.word("next", b.NextStep))
}

func (v *visit) subjectOfBreak(b opsmodel.Break, amount money.Amount) string {
	return joinNonEmpty("\n", v.reference(b.Reference).Text+" · "+v.money(amount, b.Currency), v.movementText(v.movementOf(b.TransferID)))
}

// waysOut returns the buttons for a break's next step.
func (v *visit) waysOut(b opsmodel.Break) []button {
	aboutTransfer := func(wanted ...action) []button {
		return v.offer(b.TransferID.String(), v.subjectOfBreak(b, b.Amount), wanted...)
	}
	switch {
	case b.NextStep == "resolve_unknown":
		return aboutTransfer(resumeInquiries, forceResult)
	case b.NextStep == "resolve_as_posted" && b.Attempt != 0:
		return filledIn(aboutTransfer(forcePaidOnRoute), map[string]string{"attempt": strconv.Itoa(b.Attempt)})
	case b.NextStep == "resolve_as_posted":
		return aboutTransfer(forcePaid)
	case b.NextStep == "apply_return", b.NextStep == "refund_sender":
		return aboutTransfer(forceReturned)
	case len(b.BookableTo) == 0:
		return nil
	}
	fitted, accounts := bookBreak, field{Name: "book_to"}
	for _, account := range b.BookableTo {
		accounts.Choices = append(accounts.Choices, string(account))
	}
	fitted.fields = slices.Concat([]field{accounts}, bookBreak.fields[1:])
	return append(v.sendBackButtons(b), filledIn(v.offer(b.BreakID.String(), v.subjectOfBreak(b, b.Amount), fitted), map[string]string{"book_to": accounts.Choices[0]})...)
}

// causeButtons returns the button that confirms a break's cause, or the one that corrects it.
func (v *visit) causeButtons(b opsmodel.Break) []button {
	name, can := map[string]action{"open": confirmBreak, "confirmed": correctCause}[b.Status]
	if !can {
		return nil
	}
	return filledIn(v.offer(b.BreakID.String(), v.subjectOfBreak(b, b.Amount), name), map[string]string{"cause": string(cmp.Or(b.Cause, b.SuggestedCause)), "note": b.Note})
}

func filledIn(buttons []button, values map[string]string) []button {
	for i := range buttons {
		buttons[i].Values = values
	}
	return buttons
}

var (
	causeFields = []field{
		{Name: "cause", Choices: []string{
			"fee", "interest", "amount_mismatch", "late_file", "duplicate", "missing_on_our_side", "missing_on_their_side", "return_not_applied",
			"uploaded_reversal", "overbooked", "other",
		}},
		{Name: "note", Optional: true},
	}
	confirmBreak = action{name: "confirm_break", tone: "primary", fields: causeFields, command: runs(staff.ConfirmBreak, readCause, nil)}
	correctCause = action{name: "correct_cause", fields: causeFields, command: runs(staff.CorrectBreakCause, readCause, nil)}

	bookBreak = action{
		name: "book_break", command: runs(staff.RequestBooking, readBooking, nil),
		fields: []field{{Name: "book_to", Choices: []string{"fees", "interest", "losses", "suspense"}}, {Name: "booked_part", Optional: true}, {Name: "reason"}},
	}
)

func readCause(v *visit, r *staff.Request[opsmodel.BreakConfirmation]) error {
	r.Body = opsmodel.BreakConfirmation{Cause: opsmodel.BreakCause(v.field("cause")), Note: v.field("note")}
	return nil
}

func readBooking(v *visit, r *staff.Request[opsmodel.Booking]) (err error) {
	r.Key, r.Body = v.idempotencyKey(), opsmodel.Booking{Account: opsmodel.BookingAccount(v.field("book_to")), Reason: v.field("reason")}
	r.Body.Amount, err = parseAmount(v.field("booked_part"))
	return err
}
