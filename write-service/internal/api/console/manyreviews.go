package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// Reviews that are ticked in the queue lead to a page that shows them, and whose buttons name
// exactly those that it showed as pending. The same page then shows how each has ended.
const (
	chosenPath = "/reviews/chosen"
	ticked     = "review" // the parameter, which is repeated
)

var (
	approveReviews = action{name: "pass_reviews", tone: "primary", command: runs(staff.ApproveReviews, readChosen, tellDecided)}
	rejectReviews  = action{name: "fail_reviews", tone: "danger", command: runs(staff.RejectReviews, readChosen, tellDecided)}
)

// tickableReviewRow is reviewRow with a box to tick, if the operator can decide it.
func (v *visit) tickableReviewRow(r opsmodel.Review) row {
	shown := v.reviewRow(r)
	if len(shown.Buttons) > 0 {
		shown.Cells[0].Tick = r.ReviewID.String()
	}
	return shown
}

// AllTicked returns the address that ticking every box would lead to, or "" if there are none.
func (t table) AllTicked() string {
	all := url.Values{}
	for _, r := range t.Rows {
		if tick := r.Cells[0].Tick; tick != "" {
			all.Add(ticked, tick)
		}
	}
	if len(all) == 0 {
		return ""
	}
	return home + chosenPath + "?" + all.Encode()
}

type chosenReviews struct {
	Table   table
	Pending int
	Totals  string // of those that are pending, in each currency
	Buttons []button
}

func showChosenReviews(v *visit) error {
	var named []string
	for _, text := range v.c.Context().QueryArgs().PeekMulti(ticked) {
		named = append(named, string(text))
	}
	chosen, err := staff.ParseReviewIDs(named)
	if err != nil && len(named) > 0 { // with none, the page says to tick some
		return problem.Field(ticked, err.Error())
	}
	page := chosenReviews{Table: table{Name: "chosen-reviews", Headings: reviewQueue.headings}}
	var pending, totals []string
	sums := map[money.Currency]money.Amount{}
	for _, each := range chosen {
		r, err := ask(v, staff.GetReview, each)
		if err != nil {
			return err
		}
		shown := row{Cells: v.reviewRow(r).Cells}
		if r.Status == opsmodel.ReviewStatusPending {
			pending = append(pending, each.String())
			sums[r.Transfer.Currency] += r.Transfer.Amount
		} else {
			shown.Cells[slices.Index(page.Table.Headings, "status")].Note = v.say("review.transfer_is", v.statusText(r.Transfer))
		}
		page.Table.Rows = append(page.Table.Rows, shown)
	}
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		totals = append(totals, v.money(sums[currency], currency))
	}
	if page.Pending, page.Totals = len(pending), strings.Join(totals, " · "); page.Pending > 0 {
		page.Buttons = v.offer(strings.Join(pending, " "), "", approveReviews, rejectReviews)
	}
	return v.render("chosen-reviews", "reviews", page)
}

func readChosen(v *visit, r *staff.Request[opsmodel.ChosenReviews]) error {
	r.Body.ReviewIDs = strings.Fields(v.field("id"))
	return nil
}

func tellDecided(v *visit, results opsmodel.ReviewResults) receipt {
	var refused []string
	for _, each := range results.Items {
		if each.Code != "" {
			refused = append(refused, v.say("reviews.refused", short(id.Transfer(each.ReviewID).String()), v.problemText(each.Code)))
		}
	}
	all := len(results.Items)
	return receipt{Detail: joinNonEmpty(" ", v.say("reviews.decided", grouped(all-len(refused)), grouped(all)), strings.Join(refused, " "))}
}
