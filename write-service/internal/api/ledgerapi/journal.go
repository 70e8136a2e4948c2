package ledgerapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/spreadsheet"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
)

const (
	asNDJSON, asCSV = "application/x-ndjson", "text/csv"

	// A reader that takes longer than this over a stretch of bytes is cut off, so that it cannot keep its place for ever.
	stretch, stretchBudget = 1 << 20, time.Minute
)

func journalPeriod(c *fiber.Ctx) (period staff.JournalPeriod, err error) {
	if c.Accepts(asNDJSON, asCSV) == "" {
		return period, problem.Field("Accept", "must allow "+asCSV+" or "+asNDJSON)
	}
	if period.From, err = httpapi.QueryInstant(c, "from"); err != nil {
		return period, err
	}
	period.To, err = httpapi.QueryInstant(c, "to")
	return period, err
}

// sendJournal leaves the journal to the server, which reads it as fast as the caller does once the handler has returned.
func (a API) sendJournal(c *fiber.Ctx, journal *staff.Journal) error {
	body := &journalBody{journal: journal, conn: c.Context().Conn(), log: a.Log}
	body.ctx, body.end = context.WithCancel(context.WithoutCancel(c.UserContext()))
	go body.cutOffAt(c.Context().Done())

	c.Set("Journal-To", journal.To.Format(time.RFC3339Nano))
	c.Set(fiber.HeaderContentType, asNDJSON)
	if body.write = writeJSONLine; c.Accepts(asNDJSON, asCSV) == asCSV {
		c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
		body.write = startSheet(&body.unsent)
	}
	c.Context().SetBodyStream(body, -1)
	return nil
}

// journalBody is a reply's body. If it fails, the server closes the connection without the chunk that ends a reply.
type journalBody struct {
	ctx     context.Context //nolint:containedctx // Read takes none
	end     context.CancelFunc
	journal *staff.Journal
	write   func(*bytes.Buffer, ledgermodel.JournalLine) error
	conn    net.Conn
	log     *slog.Logger

	unsent        bytes.Buffer
	leftOfStretch int
}

func (b *journalBody) Read(into []byte) (int, error) {
	for b.unsent.Len() < len(into) {
		line, err := b.journal.Next(b.ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = b.write(&b.unsent, line)
		}
		if err != nil {
			b.log.WarnContext(b.ctx, "a journal was cut short", "error", err)
			return 0, errors.New("the journal was cut short") // never an EOF, which would end the reply as if it were whole
		}
	}
	if b.leftOfStretch <= 0 {
		b.leftOfStretch = stretch
		if err := errors.Join(b.conn.SetWriteDeadline(time.Now().Add(stretchBudget)), b.ctx.Err()); err != nil {
			return 0, err
		}
	}
	n, err := b.unsent.Read(into)
	b.leftOfStretch -= n
	return n, err
}

func (b *journalBody) Close() error {
	b.end()
	b.journal.Close()
	return nil
}

// cutOffAt ends the reply when the server stops, which would otherwise wait for it.
func (b *journalBody) cutOffAt(stopping <-chan struct{}) {
	select {
	case <-b.ctx.Done():
	case <-stopping:
		b.end()
		_ = b.conn.SetWriteDeadline(time.Now())
	}
}

func writeJSONLine(to *bytes.Buffer, line ledgermodel.JournalLine) error {
	if err := json.MarshalWrite(to, &line, json.Deterministic(true)); err != nil {
		return err
	}
	return to.WriteByte('\n')
}

// startSheet writes the headings, and returns the function that writes a line below them.
func startSheet(to *bytes.Buffer) func(*bytes.Buffer, ledgermodel.JournalLine) error {
	sheet := spreadsheet.New("line", "posted_at", "transaction_id", "kind", "transfer_id", "reverses", "account_id", "account_code",
		"direction", "amount", "currency", "sequence_no", "balance_after", "description", "metadata", "last")
	sheet.MoveTo(to)
	return func(to *bytes.Buffer, l ledgermodel.JournalLine) (err error) {
		var metadata []byte // it starts with a brace, so a spreadsheet takes it for text
		if len(l.Metadata) > 0 {
			metadata, err = json.Marshal(l.Metadata, json.Deterministic(true))
		}
		sheet.Add(l.Line, spreadsheet.Verbatim(l.PostedAt.Format(time.RFC3339Nano)), l.TransactionID, l.Kind, orBlank(l.TransferID), orBlank(l.Reverses), l.AccountID, l.AccountCode,
			l.Direction, int64(l.Amount), l.Currency, l.SequenceNo, int64(l.BalanceAfter), l.Description, spreadsheet.Verbatim(metadata), spreadsheet.Verbatim(strconv.FormatBool(l.Last)))
		sheet.MoveTo(to)
		return err
	}
}

func orBlank(id interface{ IsZero() bool }) any {
	if id.IsZero() {
		return ""
	}
	return id
}
