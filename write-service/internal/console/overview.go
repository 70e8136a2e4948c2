package console

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/clock"
)

// lateAfter is the age at which a queue's oldest item is shown in red.
const lateAfter = time.Hour

type queueCard struct {
	Name, Count, Oldest, Tone string
}

type share struct {
	Label, Tone string
	Count       int64
	Percent     float64
}

func showOverview(v *visit) error {
	reply, err := v.api.GetOverviewWithResponse(v.ctx())
	if err != nil {
		return err
	}
	latest, err := v.api.SearchTransfersWithResponse(v.ctx(), &opsclient.SearchTransfersParams{Limit: new(8)})
	if err != nil {
		return err
	}
	jobs, err := v.api.ListJobsWithResponse(v.ctx())
	if err != nil {
		return err
	}
	faulty, err := v.faultyVerification()
	if err != nil {
		return err
	}
	o := reply.JSON200
	return v.render("overview", "overview", struct {
		AsOf     time.Time
		Queues   []queueCard
		Charts   []chart
		Shares   []share
		Latest   table
		Troubled []opsclient.Job
		Faulty   string
	}{
		o.AsOf, v.queueCards(o.Queues), v.hourCharts(o), v.shares(o.Latest),
		table{Name: "latest", Headings: transferHeadings, Rows: rowsOf(latest.JSON200.Items, v.transferRow)},
		slices.DeleteFunc(jobs.JSON200.Items, func(j opsclient.Job) bool { return j.Enabled && j.Failures == 0 }), faulty,
	})
}

func (t tongue) queueCards(queues []opsclient.Queue) (cards []queueCard) {
	for _, q := range queues {
		card := queueCard{Name: q.Name, Count: grouped(q.Count), Tone: "plain"}
		if q.Capped {
			card.Count += "+"
		}
		if q.OldestAt != nil {
			card.Oldest, card.Tone = t.age(*q.OldestAt), "wait"
			if clock.Now().Sub(*q.OldestAt) > lateAfter {
				card.Tone = "bad"
			}
		}
		cards = append(cards, card)
	}
	return cards
}

func (t tongue) hourCharts(o *opsclient.Overview) []chart {
	var postings, balances []point
	for _, hour := range o.Hours {
		postings, balances = append(postings, point{hour.From, hour.Postings}), append(balances, point{hour.From, hour.Balance})
	}
	return []chart{
		drawChart(t.say("chart.postings"), postings, grouped),
		drawChart(t.say("chart.balance"), balances, func(minor int64) string { return t.money(minor, o.Currency) }),
	}
}

func (t tongue) shares(latest []opsclient.Standing) (shares []share) {
	for _, s := range latest[:min(len(latest), 7)] {
		label := joined(" · ", t.word("status", s.Status), t.word("reason", s.Reason))
		shares = append(shares, share{label, toneOf(s.Status), s.Count, max(1, float64(100*s.Count/latest[0].Count))})
	}
	return shares
}
