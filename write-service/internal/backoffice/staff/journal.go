package staff

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/store/journal"
)

const maxJournals = 4

var (
	errTooManyJournals = &problem.Error{
		Kind: problem.Unavailable, Code: "overloaded", RetryAfter: 5 * time.Second,
		Detail: "This instance is sending as many journals as it can at once. Ask again shortly.",
	}

	// openJournals has a token for each journal that this process is sending.
	openJournals = make(chan struct{}, maxJournals)

	journalsEnded = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_journals_total", Help: "Journals that were read whole, were cut short, or were refused because too many were open.",
	}, []string{"outcome"})
)

// JournalPeriod asks for the entries after From, and at or before To. Either may be nil, for the beginning or the present.
type JournalPeriod struct{ From, To *time.Time }

// Journal gives a period's entries one by one. It must be closed.
type Journal struct {
	To time.Time

	period   *journal.Period
	unmasked bool
	page     []journal.Transaction       // what is left of it
	current  ledgermodel.FeedTransaction // with the legs that are left
	lines    int64
	ended    bool
	closing  sync.Once
}

func (s Services) openJournal(ctx context.Context, unmasked bool, wanted JournalPeriod) (*Journal, error) {
	from, to := *cmp.Or(wanted.From, &time.Time{}), *cmp.Or(wanted.To, new(clock.Now().UTC().Truncate(time.Microsecond)))
	switch {
	case to.Before(from) && wanted.To == nil:
		return nil, problem.Field("from", "must not be in the future")
	case to.Before(from):
		return nil, problem.Field("to", "must not be before from")
	}
	period, err := journal.OpenPeriod(ctx, s.BulkPool, from, to)
	if err != nil {
		return nil, err
	}
	select {
	case openJournals <- struct{}{}:
	default:
		journalsEnded.WithLabelValues("refused").Inc()
		return nil, errTooManyJournals
	}
	j := &Journal{To: to, period: period, unmasked: unmasked}
	// A failure to read the first page is then a problem, and not a reply that is cut short.
	if err := j.advance(ctx); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// advance moves on to a transaction that has a leg left, if there is one.
func (j *Journal) advance(ctx context.Context) (err error) {
	for len(j.current.Legs) == 0 {
		if len(j.page) == 0 {
			if j.page, err = j.period.Next(ctx); err != nil || len(j.page) == 0 {
				return err
			}
		}
		j.current, j.page = feedView(j.page[0], j.unmasked), j.page[1:]
	}
	return nil
}

// Next returns the next line, or io.EOF after the last. After any other error, the journal can only be closed.
func (j *Journal) Next(ctx context.Context) (ledgermodel.JournalLine, error) {
	if j.ended = len(j.current.Legs) == 0; j.ended {
		return ledgermodel.JournalLine{}, io.EOF
	}
	t, leg := j.current, j.current.Legs[0]
	j.current.Legs = j.current.Legs[1:]
	j.lines++
	err := j.advance(ctx)
	return ledgermodel.JournalLine{
		Line: j.lines, PostedAt: t.PostedAt, TransactionID: t.TransactionID, Kind: t.Kind, TransferID: t.TransferID, Reverses: t.Reverses,
		AccountID: leg.AccountID, AccountCode: leg.AccountCode, Direction: leg.Direction, Amount: leg.Amount, Currency: t.Currency,
		SequenceNo: leg.SequenceNo, BalanceAfter: leg.BalanceAfter, Description: cmp.Or(leg.Description, t.Description), Metadata: t.Metadata,
		Last: len(j.current.Legs) == 0,
	}, err
}

// Close makes room for another journal.
func (j *Journal) Close() {
	j.closing.Do(func() {
		outcome := "cut_short"
		if j.ended {
			outcome = "whole"
		}
		journalsEnded.WithLabelValues(outcome).Inc()
		<-openJournals
	})
}
