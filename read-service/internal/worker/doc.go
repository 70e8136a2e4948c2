// Package worker holds the work that fills Redis without a customer asking for it:
// projector applies the ledger's events as they come, and rebuild copies the whole ledger.
package worker
