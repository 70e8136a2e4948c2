package staff

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

const (
	// MaxExamined is the most rows of the ledger that one page of a check looks at.
	MaxExamined = notification.MaxExamined

	longestCheck = 24 * time.Hour
	usualCheck   = time.Hour
	// By default a check leaves out the latest postings, whose events are still on their way.
	checkGrace = time.Minute
)

// Period is a span of time. Either end is nil if it was not given.
type Period struct{ From, To *time.Time }

// NotificationCheck asks which of a period's postings lack a notification. Its limit counts the rows that are examined.
type NotificationCheck = Selection[Period, notification.Window]

// MissingNotifications is what one page of a check has found.
type MissingNotifications struct {
	Page[opsmodel.MissingNotification, notification.Window]
	Examined int
}

// parseNotificationID returns an id that names nothing for any text but an id.
func parseNotificationID(text string) notification.ID {
	parsed, _ := notification.ParseID(text)
	return parsed
}

// byNotificationID names what the notification is about, which puts a resend in its transfer's timeline.
func byNotificationID(text string) audit.Object { return parseNotificationID(text).Object() }

func (s Services) resendNotification(ctx context.Context, act audit.Act, r Request[None]) (opsmodel.Notification, error) {
	resent, err := s.Notifications.Resend(ctx, act, parseNotificationID(r.ID))
	if err != nil {
		return opsmodel.Notification{}, err
	}
	return notificationView(resent), nil
}

func (s Services) resendDeadLetters(ctx context.Context, act audit.Act, _ Request[None]) (resent int, err error) {
	return s.Notifications.ResendOldest(ctx, act)
}

func (s Services) listNotifications(ctx context.Context, _ operator.Operator, wanted Selection[StatusAndTransfer, notification.ID]) (page Page[opsmodel.Notification, notification.ID], err error) {
	var search notification.Search
	if search.Status, err = parseStatus(wanted.Filter.Status, notification.Statuses); err != nil {
		return page, err
	}
	if search.Transfer, err = parseTransferID(strings.TrimSpace(wanted.Filter.TransferID)); err != nil {
		return page, err
	}
	records, next, err := search.Find(ctx, s.Pool, wanted.After, wanted.Limit)
	page.Items, page.Next = viewsOf(records, notificationView), next
	return page, err
}

func (s Services) findMissingNotifications(ctx context.Context, _ operator.Operator, check NotificationCheck) (MissingNotifications, error) {
	window, err := windowOf(check)
	if err != nil {
		return MissingNotifications{}, err
	}
	found, err := notification.Check(ctx, s.Pool, window, check.Limit)
	return missingView(found), err
}

func (s Services) sendMissingNotifications(ctx context.Context, act audit.Act, r Request[NotificationCheck]) (MissingNotifications, error) {
	window, err := windowOf(r.Body)
	if err != nil {
		return MissingNotifications{}, err
	}
	found, err := s.Notifications.SendMissing(ctx, act, window, r.Body.Limit)
	return missingView(found), err
}

// windowOf returns what is left to check: the whole period, or the rest of it after the page before.
func windowOf(check NotificationCheck) (notification.Window, error) {
	if check.After != nil {
		return *check.After, nil
	}
	to := *cmp.Or(check.Filter.To, new(clock.Now().Add(-checkGrace)))
	from := *cmp.Or(check.Filter.From, new(to.Add(-usualCheck)))
	if to.Before(from) || to.Sub(from) > longestCheck {
		return notification.Window{}, problem.Field("from", "must be within the 24 hours before to, which is a minute ago unless given")
	}
	return notification.Between(from, to), nil
}

func missingView(found notification.Findings) (view MissingNotifications) {
	view.Examined, view.Next = found.Examined, found.Rest
	for _, n := range found.Missing {
		view.Items = append(view.Items, opsmodel.MissingNotification{
			NotificationID: n.ID.String(), TransferID: n.ID.Transfer(), DeviceID: n.ID.Device(), BatchID: n.ID.Batch(), Kind: string(n.ID.Kind), OccurredAt: n.At,
		})
	}
	return view
}

func notificationView(r notification.Record) opsmodel.Notification {
	return opsmodel.Notification{
		NotificationID: r.ID.String(), TransferID: r.ID.Transfer(), DeviceID: r.ID.Device(), BatchID: r.ID.Batch(), Kind: string(r.ID.Kind), Status: string(r.Status),
		UpdatedAt: r.ChangedAt.UTC(), Tries: r.Tries, LastError: r.LastError, NextTryAt: utc(r.NextTryAt),
	}
}
