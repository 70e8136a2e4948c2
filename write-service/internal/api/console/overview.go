package console

import (
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// lateAfter is the age at which a queue's oldest item is shown in red.
const lateAfter = time.Hour

type queueCard struct {
	Name, Count, Oldest, Tone string
	Status                    string   // of the list that it leads to, if not the usual one
	Amounts                   []string // one for each currency
	Warning                   string
}

type share struct {
	Label, Tone string
	Count       int64
	Percent     float64
}

func showOverview(v *visit) error {
	o, err := ask(v, staff.GetOverview, staff.None{})
	if err != nil {
		return err
	}
	latest, err := ask(v, staff.SearchTransfers, staff.TransferSearch{Limit: 8})
	allArchived := problem.IsArchived(err)
	if err != nil && !allArchived {
		return err
	}
	jobs, err := ask(v, staff.ListJobs, staff.None{})
	if err != nil {
		return err
	}
	faulty, err := v.faultyVerification()
	if err != nil {
		return err
	}
	return v.render("overview", "overview", struct {
		AsOf     time.Time
		Queues   []queueCard
		Charts   []chart
		Shares   []share
		Latest   table
		Troubled []opsmodel.Job
		Faulty   string
		Missing  []cell
	}{
		o.AsOf, v.queueCards(o.Queues), v.hourCharts(o), v.shares(o.Latest),
		table{Name: "latest", Headings: transferHeadings, Rows: namedRows(v, latest.Items, v.transferRow), Archived: allArchived},
		slices.DeleteFunc(jobs, func(j opsmodel.Job) bool { return j.Enabled && j.Failures == 0 }), faulty, v.missingNotices(o),
	})
}

func (t locale) queueCards(queues []opsmodel.Queue) (cards []queueCard) {
	for _, q := range queues {
		card := queueCard{Name: q.Name, Tone: "plain"}
		q = t.addDifferences(&card, q)
		card.Count = grouped(q.Count)
		if q.NotRepaid > 0 {
			card.Amounts = append(card.Amounts, t.say("claim.not_repaid", grouped(q.NotRepaid)))
		}
		if q.Capped {
			card.Count += "+"
		}
		if !q.OldestAt.IsZero() {
			card.Oldest, card.Tone = t.age(q.OldestAt), "wait"
			if clock.Now().Sub(q.OldestAt) > lateAfter {
				card.Tone = "bad"
			}
		}
		cards = append(cards, card)
	}
	return cards
}

// addDifferences puts on a card what its breaks come to. It returns the queue with the confirmed breaks
// counted in, since their books still differ.
func (t locale) addDifferences(card *queueCard, q opsmodel.Queue) opsmodel.Queue {
	sums := map[money.Currency]money.Amount{}
	var confirmed int64
	var confirmedSums string
	for _, d := range q.Differences {
		if sums[d.Currency] += d.Amount; d.Status == "confirmed" {
			confirmed, confirmedSums = confirmed+d.Count, joinNonEmpty(", ", confirmedSums, t.money(d.Amount, d.Currency))
		}
		if q.OldestAt.IsZero() || d.OldestAt.Before(q.OldestAt) {
			q.OldestAt = d.OldestAt
		}
	}
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		card.Amounts = append(card.Amounts, t.money(sums[currency], currency))
	}
	if confirmed > 0 {
		if card.Warning = t.say("break.still_differ", grouped(confirmed), confirmedSums); q.Count == 0 {
			card.Status = "confirmed"
		}
	}
	q.Count += confirmed
	return q
}

func (t locale) hourCharts(o opsmodel.Overview) []chart {
	var postings, balances []point
	for _, hour := range o.Hours {
		postings, balances = append(postings, point{hour.From, hour.Postings}), append(balances, point{hour.From, int64(hour.Balance)})
	}
	return []chart{
		drawChart(t.say("chart.postings"), postings, grouped),
		drawChart(t.say("chart.balance"), balances, func(minor int64) string { return t.money(money.Amount(minor), o.Currency) }),
	}
}

func (t locale) shares(latest []opsmodel.Standing) (shares []share) {
	for _, s := range latest[:min(len(latest), 7)] {
		label := joinNonEmpty(" · ", t.word("status", s.Status), t.word("reason", s.Reason))
		shares = append(shares, share{label, toneOf(s.Status), s.Count, max(1, float64(100*s.Count/latest[0].Count))})
	}
	return shares
}
