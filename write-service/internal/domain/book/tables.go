package book

import (
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// The rows that commands can use. Package store/tables says how each is locked, read and written.

// Declaring one of these locks its rows until the commit.
var (
	BackEnds = newTable("back ends", func(e *voucher.BackEnd) id.BackEnd { return e.ID })

	Customers = newTable("customers", func(c *customer.Customer) id.Customer { return c.ID }).
			startingStageIf(func(before, after *customer.Customer) bool { return !before.Allowance().SameLimits(after.Allowance()) })

	Accounts         = newTable("accounts", func(a *ledger.Account) id.Account { return a.ID })
	AccountsByNumber = newIndex(Accounts, "accounts by number", func(a *ledger.Account) string { return a.Number })

	Transfers = newTable("transfers", func(t *transfer.Transfer) id.Transfer { return t.ID })
	Approvals = newTable("approvals", func(a *approval.Approval) id.Approval { return a.ID })
	Breaks    = newTable("breaks", func(b *booking.Break) id.Break { return b.ID })
	Imports   = newTable("imports", func(i *imports.Import) id.Import { return i.ID })
)

// These are read once the locks are held. The lock of whoever they belong to guards them, so
// a command declares that customer, account or transfer too.
var (
	Devices           = newTable("devices", func(d *customer.Device) id.Device { return d.ID })
	DevicesByCustomer = newIndex(Devices, "devices by customer", func(d *customer.Device) id.Customer { return d.Customer })

	DeviceDetails           = newTable("device details", func(d *customer.DeviceDetails) id.Device { return d.Device })
	DeviceDetailsByCustomer = newIndex(DeviceDetails, "device details by customer", func(d *customer.DeviceDetails) id.Customer { return d.Customer })

	// CustomersByExternalID is only for reading. No lock guards it, and a unique index decides a race.
	// It keeps a customer under an id that the batch has since taken from them.
	CustomersByExternalID = newIndex(Customers, "customers by external id", func(c *customer.Customer) string { return c.ExternalID })

	TransfersByKey = newIndex(Transfers, "transfers by key", func(t *transfer.Transfer) transfer.Key { return t.Key })
	CreditsByUETR  = newIndex(Transfers, "credits by UETR", uetrOfCredit)
	// EscrowsByPayee has at least those whose money is still held.
	EscrowsByPayee = newIndex(Transfers, "escrows by payee", payeeOfEscrow)

	Recipients = newTable("recipients", func(r *limit.Recipient) limit.Pair { return r.Pair })
	Reviews    = newTable("reviews", func(r *risk.Review) id.Review { return r.ID })

	Delegations = newTable("delegations", func(d *customer.Delegation) id.Delegation { return d.ID }).
			startingStageIf(func(before, after *customer.Delegation) bool { return before.DailyCap != after.DailyCap })
	// DelegationsByAccount has at least those that are in force.
	DelegationsByAccount = newIndex(Delegations, "delegations by account", func(d *customer.Delegation) id.Account { return d.Account })

	Answers = newTable("answers", func(a *voucher.Answer) voucher.Key { return a.Key })
	// A stored voucher comes without its legs and metadata. The locks of its accounts guard its reversal.
	Vouchers           = newTable("vouchers", func(v *voucher.Voucher) id.Transaction { return v.ID })
	VouchersByOriginal = newIndex(Vouchers, "vouchers by original", func(v *voucher.Voucher) id.Transaction { return v.Reverses })

	// A hold may be changed only under the lock of its account.
	Holds = newTable("holds", func(h *hold.Hold) id.Hold { return h.ID })

	// A batch may be changed only under the lock of its source account, and added only under its sender's too.
	Batches      = newTable("batches", func(b *bulk.Batch) id.Batch { return b.ID })
	BatchesByKey = newIndex(Batches, "batches by key", func(b *bulk.Batch) transfer.Key { return b.Key })
	// BatchesByAccount has at least those with lines that are yet to start.
	BatchesByAccount = newIndex(Batches, "batches by account", func(b *bulk.Batch) id.Account { return b.Source })

	// A standing order may be changed only under the lock of its customer.
	StandingOrders      = newTable("standing orders", func(o *standing.Order) id.StandingOrder { return o.ID })
	StandingOrdersByKey = newIndex(StandingOrders, "standing orders by key", func(o *standing.Order) transfer.Key { return o.Key })
	// StandingOrdersByCustomer has at least those that have not ended.
	StandingOrdersByCustomer = newIndex(StandingOrders, "standing orders by customer", func(o *standing.Order) id.Customer { return o.Customer() })

	// An open item may be changed only under the lock of its account.
	OpenItems           = newTable("open items", func(i *openitem.Item) id.OpenItem { return i.ID })
	OpenItemsByAccount  = newIndex(OpenItems, "open items by account", func(i *openitem.Item) id.Account { return i.Account })
	OpenItemsByCustomer = newIndex(OpenItems, "open items by customer", func(i *openitem.Item) id.Customer { return i.Customer })
)

// An IP address has no owner to lock. Its counters are read as they stand, and what a batch
// adds to them is added to whatever they are by the time of its commit.
var (
	AddressCounters          = newTable("address counters", func(c *risk.AddressCounter) risk.AddressRule { return c.AddressRule })
	AddressCountersByAddress = newIndex(AddressCounters, "address counters by address", func(c *risk.AddressCounter) string { return c.Address })
)

func uetrOfCredit(t *transfer.Transfer) transfer.UETR {
	if t.Sender == nil {
		return ""
	}
	return t.Sender.UETR
}

func payeeOfEscrow(t *transfer.Transfer) id.Account {
	if t.Hold != transfer.Escrow {
		return id.Account{}
	}
	return t.DestinationAccount
}

// NeedBankAccounts declares some of the bank's own accounts in a currency.
func NeedBankAccounts(needs *Needs, currency money.Currency, accounts ...ledger.BankAccount) {
	for _, account := range accounts {
		AccountsByNumber.Need(needs, account.Number(currency))
	}
}

// BankAccount returns one of the bank's own accounts in a currency that the bank keeps.
func (b *Book) BankAccount(account ledger.BankAccount, currency money.Currency) ledger.Account {
	return AccountsByNumber.Get(b, account.Number(currency))
}

// NeedFeeIncome declares the account that FeeIncome returns.
func NeedFeeIncome(needs *Needs, currency money.Currency) {
	if !needs.forAnotherBook {
		NeedBankAccounts(needs, currency, needs.book.feeStripe())
	}
}

// FeeIncome returns the account that this book's fees go to, and are given back from.
func (b *Book) FeeIncome(currency money.Currency) ledger.Account {
	return b.BankAccount(b.feeStripe(), currency)
}

func (b *Book) feeStripe() ledger.BankAccount {
	return ledger.FeeIncomeAccounts[b.Stripe%len(ledger.FeeIncomeAccounts)]
}

// SaveStandingOrder puts the next version of an order in the book, and returns that.
func (b *Book) SaveStandingOrder(o standing.Order) standing.Order {
	o.Version++
	StandingOrders.Put(b, o)
	return o
}

// LiveStandingOrders returns those of a customer's standing orders that are active or paused.
func (b *Book) LiveStandingOrders(of id.Customer) []standing.Order {
	return slices.DeleteFunc(StandingOrdersByCustomer.All(b, of), standing.Order.Ended)
}

// DelegationsInForce returns those of an account's delegations that have not been revoked.
func (b *Book) DelegationsInForce(account id.Account) []customer.Delegation {
	return slices.DeleteFunc(DelegationsByAccount.All(b, account), func(d customer.Delegation) bool { return d.RevokedAt != nil })
}

// DelegationInForce returns the delegation under which a customer may use an account, if there is one.
func (b *Book) DelegationInForce(account id.Account, delegate id.Customer) (customer.Delegation, bool) {
	for _, d := range b.DelegationsInForce(account) {
		if d.Delegate == delegate {
			return d, true
		}
	}
	return customer.Delegation{}, false
}
