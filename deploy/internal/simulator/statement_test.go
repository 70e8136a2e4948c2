package simulator

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAGatewayGivesItsOwnRoutesStatementOfADay(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	before := time.Now()
	b.pay(Primary, "here", "1100000")
	b.pay(Alternate, "elsewhere", "1100000")
	ask := func(day time.Time) reply { return b.call(Primary, "statements", `{"date":"`+date(day)+`"}`) }

	assert.Contains(t, []string{textOf(ask(before).body, "Refs/TxId"), textOf(ask(time.Now()).body, "Refs/TxId")}, "here")
	assert.Empty(t, textOf(ask(before.AddDate(0, 0, -1)).body, "Refs/TxId"))
	assert.Equal(t, http.StatusBadRequest, ask(before.AddDate(0, 0, 2)).status)
	assert.Equal(t, http.StatusBadRequest, b.call(Primary, "statements", `{"date":"03/04/2026"}`).status)
}

func TestAGatewayLeavesOutWhatWasBookedBeforeTheTimeAskedFor(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	b.pay(Primary, "earlier", "1100000")
	since := time.Now()
	b.pay(Primary, "later", "1100000")
	ask := func(day time.Time) reply {
		return b.call(Primary, "statements", `{"date":"`+date(day)+`","since":"`+since.Format(time.RFC3339Nano)+`"}`)
	}

	rest := ask(since).body
	assert.NotContains(t, rest, "earlier")
	assert.Equal(t, dateTime(since), textOf(rest, "FrToDt/FrDtTm"))
	if date(time.Now()) == date(since) {
		assert.Equal(t, "later", textOf(rest, "Refs/TxId"))
	}
	assert.Equal(t, http.StatusBadRequest, ask(since.AddDate(0, 0, -1)).status)
}
