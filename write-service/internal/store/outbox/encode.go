package outbox

import (
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// row is the events of one commit. Every transfer has three, which are written member by member because reflection
// took a tenth of the service's time. A test holds the result to what the types in package events give.
type row struct {
	book   *book.Book
	now    string // the book's time, as JSON has it
	text   []byte // of the event that is being written
	events []encoded
	err    error
}

type encoded struct{ aggregate, payload textElement }

// textElement is a postgres.Element.
type textElement []byte

func (*textElement) ElementOID() uint32                 { return pgtype.TextOID }
func (t *textElement) AppendElement(into []byte) []byte { return append(into, *t...) }

func newRow(b *book.Book) *row { return &row{book: b, now: b.Now.Format(time.RFC3339Nano)} }

const (
	usualEvent = 448 // bytes, which is a little more than an account's event takes, or a transfer's
	usualID    = 30
)

// add appends an event, whose state the last argument writes, unless nothing that is published has changed.
func add[ID id.Any](r *row, kind events.Type, aggregate ID, previous, version int64, state func()) {
	if version == previous {
		return
	}
	r.text = append(make([]byte, 0, usualEvent), '{')
	if traceparents := r.book.TraceparentsOf(aggregate); len(traceparents) > 0 {
		r.name("traceparents")
		r.marshal(traceparents)
	}
	identifier(r, "id", id.New[id.Event]())
	r.number("schema_version", events.SchemaVersion)
	r.string("type", string(kind))
	aggregateText := identifier(r, "aggregate_id", aggregate)
	r.number("version", version)
	r.number("previous_version", previous)
	r.string("occurred_at", r.now)
	r.name("state")
	state()
	r.events = append(r.events, encoded{aggregateText, append(r.text, '}')})
}

// account writes an events.Account.
func (r *row) account(a *ledger.Account) {
	r.text = append(r.text, '{')
	identifier(r, "owner_id", a.Owner)
	r.string("account_number", a.Number)
	r.string("currency", string(a.Currency))
	r.string("status", string(a.Status))
	r.number("ledger_balance", int64(a.Balance))
	r.number("available_balance", int64(a.Available()))
	if a.Name != "" {
		r.string("name", a.Name)
	}
	if a.Pot {
		r.name("pot")
		r.text = append(r.text, "true"...)
	}
	r.text = append(r.text, '}')
}

// transfer writes an events.Transfer.
func (r *row) transfer(t *transfer.Transfer) {
	r.text = append(r.text, '{')
	r.string("status", string(t.Status()))
	if reason := t.Reason(); reason != "" {
		r.string("reason", string(reason))
	}
	r.string("rail", string(t.Rail))
	identifier(r, "source_account_id", t.Source)
	if !t.DestinationAccount.IsZero() {
		identifier(r, "destination_account_id", t.DestinationAccount)
	}
	r.number("amount", int64(t.Amount))
	r.string("currency", string(t.Currency))
	if t.Fee != 0 {
		r.number("fee", int64(t.Fee))
	}
	r.text = append(r.text, '}')
}

// marshal writes any other value.
func (r *row) marshal(value any) {
	text, err := json.Marshal(value)
	r.text, r.err = append(r.text, text...), errors.Join(r.err, err)
}

// name begins a member.
func (r *row) name(name string) {
	if r.text[len(r.text)-1] != '{' {
		r.text = append(r.text, ',')
	}
	r.text = append(append(append(r.text, '"'), name...), `":`...)
}

func (r *row) string(name, value string) {
	r.name(name)
	var err error
	if r.text, err = jsontext.AppendQuote(r.text, value); err != nil {
		r.err = errors.Join(r.err, err)
	}
}

func (r *row) number(name string, value int64) {
	r.name(name)
	r.text = strconv.AppendInt(r.text, value, 10)
}

// identifier writes a member, and returns the id's text.
func identifier[ID id.Any](r *row, name string, value ID) []byte {
	r.name(name)
	r.text = append(r.text, '"')
	start := len(r.text)
	r.text = append(id.AppendBare(append(r.text, value.Prefix()...), value), '"')
	return r.text[start : len(r.text)-1]
}
