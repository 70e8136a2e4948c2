package ledgerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
)

const defaultFeedLimit, maxFeedLimit = 100, 1000

func balanceQuestion(c *fiber.Ctx) (staff.BalanceQuestion, error) {
	at, err := httpapi.QueryInstant(c, "at")
	return staff.BalanceQuestion{Account: httpapi.PathID[id.Account](c, "id"), At: at}, err
}

func feedPlace(c *fiber.Ctx) (wanted staff.Selection[staff.FeedStart, staff.FeedCursor], err error) {
	if wanted.Filter.SkipArchived, err = httpapi.QueryBool(c, "skip_archived", false); err != nil {
		return wanted, err
	}
	limit, err := httpapi.QueryInt(c, "limit", defaultFeedLimit, 1, maxFeedLimit)
	if wanted.Limit = int(limit); err == nil {
		wanted.After, err = httpapi.DecodeCursor[staff.FeedCursor](c.Query("cursor"), nil)
	}
	return wanted, err
}

func sendFeed(c *fiber.Ctx, page staff.FeedPage) error {
	return route.OK(c, ledgermodel.FeedPage{Items: page.Items, NextCursor: httpapi.EncodeCursor(&page.Next, nil), HasMore: page.More})
}
