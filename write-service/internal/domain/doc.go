// Package domain holds the bank's types and rules. Nothing here does I/O, so a rule is a function
// that can be tested alone. A new rule goes here, and a command in a higher layer applies it.
//
//	ledger    accounts, the chart of accounts, and postings
//	transfer  a transfer, its request and its states
//	voucher   what a back end says about a transaction that it posts, and its idempotency keys
//	hold      money that a back end has set aside
//	bulk      a customer's batch of payments
//	standing  a standing order, and when its rule falls due
//	fee       what a transfer costs its sender
//	book      the rows of one commit in memory, and what a command is
//	customer  customers, devices and delegations
//	limit     how much may be sent
//	risk      the policy, and how it grades a transfer
//	approval  the rule that a second person decides
//	openitem  advances, and money in suspense
//	imports   a file from another core, and how much of it is imported
//	mode      what is let through during a recovery
//	audit     what an audit record says
//	rail      what is said to and by an interbank network
//	routing   which route reaches which bank, and when
package domain
