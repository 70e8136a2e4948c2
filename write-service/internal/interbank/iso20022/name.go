package iso20022

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// NameOf implements connector.Connector. A message names a payment twice: its TxId is
// the bank's own reference for the attempt, and its UETR is made from the same parts.
func (*Connector) NameOf(attempt transfer.Reference) rail.PaymentName {
	return rail.PaymentName{Reference: attempt.String(), UETR: uetrOf(attempt)}
}

// AttemptNamed implements connector.Connector.
func (*Connector) AttemptNamed(text string) transfer.Reference {
	return cmp.Or(transfer.ParseReference(text), attemptWith(transfer.ParseUETR(text)))
}

// uetrOf returns the transfer's id, marked as a version 4 UUID, with the attempt's number in
// its first four bits. Those bits are zero in every id until the year 2527. So a UETR leads
// back to its attempt without an index.
func uetrOf(attempt transfer.Reference) transfer.UETR {
	raw := uuid.UUID(attempt.Transfer)
	raw[0], raw[6] = byte(attempt.Attempt&0x0f)<<4|raw[0]&0x0f, 0x40|raw[6]&0x0f
	return transfer.UETR(raw.String())
}

// attemptWith undoes uetrOf. Another bank's UETR gives a transfer that does not exist.
func attemptWith(uetr transfer.UETR) transfer.Reference {
	if uetr == "" {
		return transfer.Reference{}
	}
	raw := uuid.MustParse(string(uetr)) // ParseUETR has checked it
	number := int(raw[0] >> 4)
	if number == 0 {
		return transfer.Reference{}
	}
	raw[0], raw[6] = raw[0]&0x0f, 0x70|raw[6]&0x0f
	return transfer.Reference{Transfer: id.Transfer(raw), Attempt: number}
}

// optionalName reads a payment's name, either part of which may be absent.
func (r *reader) optionalName(referencePath, uetrPath string) rail.PaymentName {
	written := r.optional(uetrPath, maxText)
	name := rail.PaymentName{Reference: r.optional(referencePath, maxID), UETR: transfer.ParseUETR(written)}
	if written != "" && name.UETR == "" {
		r.fail(uetrPath, "must be a version 4 UUID")
	}
	return name
}

// requiredName reads a payment's name, which must have at least one part.
func (r *reader) requiredName(referencePath, uetrPath string) rail.PaymentName {
	name := r.optionalName(referencePath, uetrPath)
	if name == (rail.PaymentName{}) {
		r.fail(referencePath, "or "+uetrPath+" is required")
	}
	return name
}

// checkOriginal reports whether an answer's transaction names a payment at all, and notes a fault
// if that is not the one asked about. The UETR counts only when there is no reference,
// because a gateway may give a payment a UETR of its own.
func (r *reader) checkOriginal(transaction string, about rail.PaymentName) (named bool) {
	const notAskedAbout = "is not the reference that was asked about"
	if reference := r.optional(transaction+"/OrgnlTxId", maxID); reference != "" {
		if reference != about.Reference {
			r.fail("OrgnlTxId", notAskedAbout)
		}
		return true
	}
	uetr := r.optionalName(transaction+"/OrgnlTxId", transaction+"/OrgnlUETR").UETR
	if uetr != "" && uetr != about.UETR {
		r.fail("OrgnlUETR", notAskedAbout)
	}
	return uetr != ""
}
