package ledger

import "github.com/wonjang/wonjang/shared/money"

// AccountType says where an account belongs in the bank's financial statements.
type AccountType string

// The types of account.
const (
	Asset     AccountType = "asset"
	Liability AccountType = "liability" // every customer's account is one: the bank owes them its balance
	Equity    AccountType = "equity"
	Income    AccountType = "income"
	Expense   AccountType = "expense"
)

// AccountTypes lists them in the order of the statements.
var AccountTypes = []AccountType{Asset, Liability, Equity, Income, Expense}

// BankAccount is a line of the chart of accounts. The bank has one account
// for it in each currency, which a migration opens.
type BankAccount struct {
	Name string
	Type AccountType
}

// The bank's own accounts.
var (
	FundingAccount    = BankAccount{"funding", Asset}      // the cash behind operators' adjustments
	ClearingAccount   = BankAccount{"clearing", Asset}     // payments to and from other banks, until they are settled
	SettlementAccount = BankAccount{"settlement", Asset}   // the bank's money with whoever settles the network
	ReceivableAccount = BankAccount{"receivable", Asset}   // what customers owe the bank
	SuspenseAccount   = BankAccount{"suspense", Liability} // money that has nowhere to go yet
	LossesAccount     = BankAccount{"losses", Expense}     // what the bank has written off
	FeesAccount       = BankAccount{"fees", Expense}       // what the network has charged the bank
	InterestAccount   = BankAccount{"interest", Income}    // what the bank's position with the network has earned
	MigrationAccount  = BankAccount{"migration", Asset}    // what another core has to hand over for the balances imported from it
)

// FeeIncomeAccounts together have what customers have paid in fees. A commit uses one of
// them, so that commits which take fees do not all wait for a single row.
var FeeIncomeAccounts = []BankAccount{{"fee_income_1", Income}, {"fee_income_2", Income}, {"fee_income_3", Income}, {"fee_income_4", Income}}

// Chart lists the accounts that are built in. The bank can define more.
var Chart = append([]BankAccount{
	FundingAccount, ClearingAccount, SettlementAccount, ReceivableAccount, SuspenseAccount, LossesAccount, FeesAccount, InterestAccount, MigrationAccount,
}, FeeIncomeAccounts...)

// Number returns the number of the account in a currency, such as "funding-KRW". A
// customer can name only numbers that are made of digits, and so cannot reach it.
func (a BankAccount) Number(currency money.Currency) string { return a.Name + "-" + string(currency) }
