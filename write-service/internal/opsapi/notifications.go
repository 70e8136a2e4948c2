package opsapi

import (
	"cmp"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/notification"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

const (
	longestCheck = 24 * time.Hour
	usualCheck   = time.Hour
	// By default a check leaves out the latest postings, whose events are still on their way.
	checkGrace = time.Minute
)

type notificationView struct {
	ID        notification.ID     `json:"notification_id"`
	Transfer  id.Transfer         `json:"transfer_id,omitzero"`
	Device    id.Device           `json:"device_id,omitzero"`
	Kind      notification.Kind   `json:"kind"`
	Status    notification.Status `json:"status"`
	UpdatedAt time.Time           `json:"updated_at"`
	Tries     int                 `json:"tries,omitzero"`
	LastError string              `json:"last_error,omitzero"`
	NextTryAt time.Time           `json:"next_try_at,omitzero"`
}

func notificationOf(r notification.Record) notificationView {
	view := notificationView{
		ID: r.ID, Transfer: r.ID.Transfer(), Device: r.ID.Device(), Kind: r.ID.Kind, Status: r.Status, UpdatedAt: r.ChangedAt.UTC(), Tries: r.Tries, LastError: r.LastError,
	}
	if r.NextTryAt != nil {
		view.NextTryAt = r.NextTryAt.UTC()
	}
	return view
}

func (a API) listNotifications(c *fiber.Ctx, _ operator.Operator) error {
	search := notification.Search{Status: notification.Status(c.Query("status"))}
	if err := problem.OneOf(search.Status, notification.Statuses); search.Status != "" && err != nil {
		return problem.Field("status", err.Error())
	}
	if text := strings.TrimSpace(c.Query("transfer_id")); text != "" {
		wanted, err := id.Parse[id.Transfer](text)
		if err != nil {
			return problem.Field("transfer_id", err.Error())
		}
		search.Transfer = &wanted
	}
	page, err := httpapi.ReadPage[notification.ID](c)
	if err != nil {
		return err
	}
	records, next, err := search.Find(c.UserContext(), a.Pool, page.After, page.Limit)
	if err != nil {
		return err
	}
	list := httpapi.List[notificationView]{NextCursor: httpapi.Cursor(c, next)}
	for _, r := range records {
		list.Items = append(list.Items, notificationOf(r))
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

func notificationInPath(c *fiber.Ctx) notification.ID {
	parsed, _ := notification.ParseID(c.Params("id")) // any other text finds nothing
	return parsed
}

// notifiedTransfer puts a resend in its transfer's timeline.
func notifiedTransfer(c *fiber.Ctx) audit.Object { return notificationInPath(c).Object() }

func manyNotifications(*fiber.Ctx) audit.Object { return notification.Many }

func (a API) resendNotification(c *fiber.Ctx, act audit.Act) error {
	resent, err := a.Notifications.Resend(c.UserContext(), act, notificationInPath(c))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, notificationOf(resent))
}

func (a API) resendDeadLetters(c *fiber.Ctx, act audit.Act) error {
	resent, err := a.Notifications.ResendOldest(c.UserContext(), act)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, map[string]int{"resent": resent})
}

func (a API) findMissingNotifications(c *fiber.Ctx, _ operator.Operator) error {
	return answerCheck(c, func(window notification.Window, examine int) (notification.Findings, error) {
		return notification.Check(c.UserContext(), a.Pool, window, examine)
	})
}

func (a API) sendMissingNotifications(c *fiber.Ctx, act audit.Act) error {
	return answerCheck(c, func(window notification.Window, examine int) (notification.Findings, error) {
		return a.Notifications.SendMissing(c.UserContext(), act, window, examine)
	})
}

type missingView struct {
	ID         notification.ID   `json:"notification_id"`
	Transfer   id.Transfer       `json:"transfer_id,omitzero"`
	Device     id.Device         `json:"device_id,omitzero"`
	Kind       notification.Kind `json:"kind"`
	OccurredAt time.Time         `json:"occurred_at"`
}

func answerCheck(c *fiber.Ctx, check func(window notification.Window, examine int) (notification.Findings, error)) error {
	window, err := readWindow(c)
	if err != nil {
		return err
	}
	examine, err := httpapi.QueryInt(c, "examine", notification.MaxExamined, 1, notification.MaxExamined)
	if err != nil {
		return err
	}
	found, err := check(window, int(examine))
	if err != nil {
		return err
	}
	list := httpapi.List[missingView]{NextCursor: httpapi.Cursor(c, found.Rest)}
	for _, n := range found.Missing {
		list.Items = append(list.Items, missingView{n.ID, n.ID.Transfer(), n.ID.Device(), n.ID.Kind, n.At})
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		httpapi.List[missingView]
		Examined int `json:"examined"`
	}{list, found.Examined})
}

// readWindow prefers a cursor, which holds the rest of the window that it came from.
func readWindow(c *fiber.Ctx) (notification.Window, error) {
	page, err := httpapi.ReadPage[notification.Window](c)
	if err != nil {
		return notification.Window{}, err
	}
	if page.After != nil {
		return *page.After, nil
	}
	from, to, err := httpapi.QueryPeriod(c)
	if err != nil {
		return notification.Window{}, err
	}
	to = cmp.Or(to, new(clock.Now().Add(-checkGrace)))
	from = cmp.Or(from, new(to.Add(-usualCheck)))
	if to.Before(*from) || to.Sub(*from) > longestCheck {
		return notification.Window{}, problem.Field("from", "must be within the 24 hours before to, which is a minute ago unless given")
	}
	return notification.Between(*from, *to), nil
}
