// Package proof holds the checks that show whether Redis agrees with the ledger.
// They run as commands, while the service goes on.
package proof
