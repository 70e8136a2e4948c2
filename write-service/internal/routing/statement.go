package routing

import (
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

const wholeInBasisPoints = 10_000

// Statements says how a route's statements come, and are read.
type Statements struct {
	UploadOnly bool               `yaml:"upload_only"` // its gateway has none to fetch
	Encoding   statement.Encoding `yaml:"encoding"`    // of its CSV files
	// Grace is how far apart the two sides may book one movement of money.
	Grace time.Duration `yaml:"grace"`
}

// Fee is what a route charges for a payment.
type Fee struct {
	Fixed       money.Amount `yaml:"fixed"`
	BasisPoints money.Amount `yaml:"basis_points"`
}

// On returns the fee for an amount, rounded down.
func (f Fee) On(amount money.Amount) money.Amount {
	// In two parts, as the product of the whole amount could overflow.
	return f.Fixed + amount/wholeInBasisPoints*f.BasisPoints + amount%wholeInBasisPoints*f.BasisPoints/wholeInBasisPoints
}

func (f *faults) checkStatements(at string, r Route) {
	f.unless(0 <= r.Fee.Fixed && r.Fee.Fixed <= money.MaxAmount, "%s.fee.fixed: must be from 0 to 2^53-1", at)
	f.unless(0 <= r.Fee.BasisPoints && r.Fee.BasisPoints <= wholeInBasisPoints, "%s.fee.basis_points: must be from 0 to 10000", at)
	f.unless(r.Statements.Grace >= 0, "%s.statements.grace: must not be negative", at)
}
