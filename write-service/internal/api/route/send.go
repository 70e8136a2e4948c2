package route

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// OK sends a result with 200.
func OK[Result any](c *fiber.Ctx, result Result) error {
	return httpapi.Send(c, fiber.StatusOK, result)
}

// Created sends a result with 201.
func Created[Result any](c *fiber.Ctx, result Result) error {
	return httpapi.Send(c, fiber.StatusCreated, result)
}

// All is for a list that is always one page.
func All[Item any](c *fiber.Ctx, items []Item) error {
	return OK(c, httpapi.List[Item]{Items: items})
}

func sendPage[Item, Position any](c *fiber.Ctx, page staff.Page[Item, Position]) error {
	return OK(c, ListOf(c, page))
}

// ListOf returns a page with the cursor of the next.
func ListOf[Item, Position any](c *fiber.Ctx, page staff.Page[Item, Position]) httpapi.List[Item] {
	return httpapi.List[Item]{Items: page.Items, NextCursor: httpapi.Cursor(c, page.Next)}
}
