package imports

import "github.com/wonjang/wonjang/shared/id"

// The audit actions that other code reads back. Their records are sealed, which an import's own row is not.
const (
	CheckAction    = "import.check"    // on the import, with its File
	PostAction     = "import.post"     // on an opening transaction, with its Source
	CustomerAction = "customer.import" // on a customer, with their Source
)

// Source says where a customer or an opening transaction came from, and who allowed it.
type Source struct {
	Import   id.Import   `json:"import_id"`
	Approval id.Approval `json:"approval_id"`
}
