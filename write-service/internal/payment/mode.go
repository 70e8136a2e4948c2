package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// ModeAdmits reports whether the operating mode lets a customer's transfer set out.
func ModeAdmits(b *book.Book, t transfer.Transfer) bool {
	if t.Rail == transfer.Internal {
		return b.Terms.Mode.Reached(mode.SameBank)
	}
	return b.Terms.Sends(t.Destination.BankCode)
}
