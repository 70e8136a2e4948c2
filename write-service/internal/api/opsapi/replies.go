package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/spreadsheet"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// These functions send a use case's result.

// sendAccepted is for what is finished later, and can be followed at a location.
func sendAccepted(c *fiber.Ctx, location string, result any) error {
	c.Location(location)
	return httpapi.Send(c, fiber.StatusAccepted, result)
}

// sendRequested is for a request that waits for a second operator.
func sendRequested(c *fiber.Ctx, request opsmodel.Approval) error {
	return sendAccepted(c, "/ops/v1/approvals/"+request.ApprovalID.String(), request)
}

func sendCreatedOrRequested[Result any](c *fiber.Ctx, result staff.DoneOrRequested[Result]) error {
	if result.Done != nil {
		return route.Created(c, result.Done)
	}
	return sendRequested(c, result.Requested)
}

func sendClosedDay(c *fiber.Ctx, day opsmodel.SettlementDay) error {
	return sendAccepted(c, "/ops/v1/settlements/"+day.Day, day)
}

func sendVerificationID(c *fiber.Ctx, requested id.Verification) error {
	return sendAccepted(c, "/ops/v1/verifications/"+requested.String(), fiber.Map{"verification_id": requested})
}

func sendResentCount(c *fiber.Ctx, resent int) error { return route.OK(c, fiber.Map{"resent": resent}) }

func sendUploaded(c *fiber.Ctx, uploaded staff.UploadedStatement) error {
	if uploaded.Created {
		return route.Created(c, uploaded.Statement)
	}
	return route.OK(c, uploaded.Statement)
}

func sendFoundTransfers(c *fiber.Ctx, found staff.FoundTransfers) error {
	return route.OK(c, struct {
		httpapi.List[opsmodel.Transfer]
		AccountID id.Account `json:"account_id,omitzero"`
	}{route.ListOf(c, found.Page), found.AccountID})
}

func sendMissingNotifications(c *fiber.Ctx, missing staff.MissingNotifications) error {
	return route.OK(c, struct {
		httpapi.List[opsmodel.MissingNotification]
		Examined int `json:"examined"`
	}{route.ListOf(c, missing.Page), missing.Examined})
}

func sendTransferFile(c *fiber.Ctx, file staff.TransferFile) error {
	if file.Next != nil {
		c.Set("Next-Cursor", *httpapi.Cursor(c, file.Next))
	}
	c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
	return c.Send(file.Content)
}
