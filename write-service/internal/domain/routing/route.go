package routing

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

// Route is one way to reach other banks, such as one provider's gateway.
type Route struct {
	Connector string         `yaml:"connector"` // the name of the connector that speaks the route's protocol
	Can       rail.Abilities `yaml:"-"`         // what that connector can do

	// Only the connector uses these, and it checks them.
	URL             string            `yaml:"url"`
	InstitutionURLs map[string]string `yaml:"institution_urls"` // by bank code, for banks that have an address of their own
	SecretFile      string            `yaml:"secret_file"`
	Secrets         Secrets           `yaml:"-"` // what SecretFile holds

	GatewayTimeout time.Duration `yaml:"gateway_timeout"` // within which the gateway promises to answer
	CallTimeout    time.Duration `yaml:"call_timeout"`    // how long the bank waits for an answer
	// FinalityWindow is how long after a payment's send-by time "not found" may still mean "not yet".
	FinalityWindow time.Duration  `yaml:"finality_window"`
	NotFound       NotFoundPolicy `yaml:"not_found"`
	Maintenance    []Window       `yaml:"maintenance"`

	Fee        Fee        `yaml:"fee"`
	Statements Statements `yaml:"statements"`
}

// Secrets are what the bank and a gateway sign their messages with. They change while the bank
// runs, and there are two while one replaces another.
type Secrets interface {
	// Sign returns what a function makes of the secret in use.
	Sign(with func(secret []byte) string) string
	// Verify reports whether a message from the gateway matches any secret that is accepted.
	Verify(matches func(secret []byte) bool) bool
}

// Timeout returns how long the call for an attempt to pay may take. A second attempt
// has twice as long, because the network has already shown that it is in trouble.
func (r Route) Timeout(attempt int) time.Duration {
	if attempt > 1 {
		return 2 * r.CallTimeout
	}
	return r.CallTimeout
}

// NotFoundPolicy says what happens to a transfer whose payment the network still cannot
// find after the finality window.
type NotFoundPolicy string

// The policies.
const (
	Fail          NotFoundPolicy = "fail"      // the transfer fails, and its hold is released
	TakeAlternate NotFoundPolicy = "alternate" // it is sent on the alternate route, or fails if there is none
	Wait          NotFoundPolicy = "wait"      // it stays UNKNOWN until a statement or two operators decide it
)

// TrustsNotFound reports whether "not found", after the finality window, proves that a payment
// moved no money. The connector has to promise that, and the route's policy has to rely on it.
func (r Route) TrustsNotFound() bool {
	return r.Can.NotFoundIsFinal && (r.NotFound == Fail || r.NotFound == TakeAlternate)
}

// Statements says how a route's statements arrive, and how they are read.
type Statements struct {
	UploadOnly bool             `yaml:"upload_only"` // the gateway has none to fetch, so operators upload them
	Encoding   charset.Encoding `yaml:"encoding"`    // of CSV files
	// Grace is how far apart in time the bank and the network may book one movement of money.
	Grace time.Duration `yaml:"grace"`
	// DueAfter is how long after a day's end its statement may take to arrive.
	DueAfter time.Duration `yaml:"due_after"`
}

// StatementAllowance returns DueAfter. By default a gateway has time for a few fetches, and operators have until noon.
func (r Route) StatementAllowance() time.Duration {
	if r.FetchesStatements() {
		return cmp.Or(r.Statements.DueAfter, r.Statements.Grace+3*time.Hour)
	}
	return cmp.Or(r.Statements.DueAfter, 12*time.Hour)
}

// FetchesStatements reports whether the route's statements come from the network itself.
// If they do not, uploads are all that the bank knows of the network's books.
func (r Route) FetchesStatements() bool { return r.Can.FetchStatements && !r.Statements.UploadOnly }

const wholeInBasisPoints = 10_000

// Fee is what a route charges the bank for a payment.
type Fee struct {
	Fixed       money.Amount `yaml:"fixed"`
	BasisPoints money.Amount `yaml:"basis_points"`
}

// On returns the fee for an amount, rounded down.
func (f Fee) On(amount money.Amount) money.Amount {
	// The amount is split in two, because multiplying all of it could overflow.
	return f.Fixed + amount/wholeInBasisPoints*f.BasisPoints + amount%wholeInBasisPoints*f.BasisPoints/wholeInBasisPoints
}
