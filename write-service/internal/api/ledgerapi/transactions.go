package ledgerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

func readTransactionFilter(c *fiber.Ctx) (staff.TransactionFilter, error) {
	from, to, err := httpapi.QueryPeriod(c)
	return staff.TransactionFilter{Period: staff.Period{From: from, To: to}, AccountID: c.Query("account_id"), Metadata: httpapi.QueryMap(c, "metadata")}, err
}
