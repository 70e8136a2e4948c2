package promise

import "maps"

// Import is a file from another core that was run until the command said that it was done.
type Import struct {
	Balances map[string]int64 // by external id; each customer has one account
	Failure  string           // why the command never said so
}

// filesAreImportedOnce is P2 for an import: however often it is killed and run again, each customer has the balance in the file.
func filesAreImportedOnce(e Evidence, complain complain) {
	wanted := map[string]int64{}
	for _, file := range e.Imports {
		if maps.Copy(wanted, file.Balances); file.Failure != "" {
			complain("a file was never imported: %s", file.Failure)
		}
	}
	if !maps.Equal(wanted, e.Ledger.Imported) {
		complain("the files have the balances %v, and the ledger has %v", wanted, e.Ledger.Imported)
	}
}
