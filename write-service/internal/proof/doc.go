// Package proof shows that the books are right, and have not been altered. A new check goes in
// verification, and so does the list of legs that each kind of transfer must have posted.
//
//	seal          signed checkpoints over the ledger and the audit trail, and archives of them
//	archive       a period's files, and its way out of the database and back
//	verification  the checks of every promise, and the trial balance
//	cut           the job that seals each period's opening balances
package proof
