package reconcile_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) confirm(b opsclient.Break, cause, note string) string {
	return drive.Result(s.Ops(drive.Maker).ConfirmBreakWithResponse(s.t.Context(), b.BreakID, opsclient.BreakConfirmation{Cause: opsclient.BreakCause(cause), Note: note}))
}

func eachDifferenceHasItsCause(s scene) {
	t, started := s.t, time.Now()
	exact, charged, short, twice, returned, absent := s.pay(1000), s.pay(2000), s.pay(3000), s.pay(4000), s.pay(5000), s.pay(6000)
	rejected := s.send("0001", 10)
	s.becomes(rejected, "FAILED")

	assert.Equal(t, "201 9/1/7", s.uploadFor(started.Add(-time.Minute), pastGrace(), csvOf(
		exact.line(), line(charged.reference, -2500), line(short.reference, -2990), twice.line(), returned.line(),
		twice.line(), line(returned.reference, 5000), line("a stranger's", 7000), rejected.line())))
	open := s.breaks("open")
	require.Equal(t, []string{
		"urgent missing_on_our_side 10", "missing_on_our_side 7000", "missing_on_their_side 6000", "return_not_applied 5000",
		"duplicate 4000", "fee 500", "amount_mismatch 10",
	}, told(open))
	metrics := drive.Metrics(t, s.Addresses.WriteMetrics)
	assert.Regexp(t, `wonjang_unreconciled_breaks\{cause="missing_on_our_side",currency="KRW",route="\w+",status="open",urgent="true"\} [1-9]`, metrics)
	assert.Regexp(t, `wonjang_unreconciled_amount\{cause="fee",.*status="open".*\} 500\n`, metrics)
	for i, want := range []sent{rejected, {}, absent, returned, twice, charged, short} {
		assert.Equal(t, want.id, open[i].TransferID)
	}
	read := drive.Must(s.Ops(drive.Support).GetBreakWithResponse(t.Context(), open[4].BreakID))(t).JSON200
	require.Len(t, read.Lines, 1)
	assert.Equal(t, []int64{-4000, -8000, 2, 5}, []int64{read.Ours, read.Theirs, int64(read.Lines[0].Times), int64(read.Lines[0].Row)})

	// The network takes back its second booking, and then books another fee.
	assert.Equal(t, "201 2/1/1", s.upload(csvOf(line(twice.reference, 4000), line(charged.reference, -500))))
	assert.ElementsMatch(t, []string{"duplicate 4000 statement_arrived", "fee 500 superseded"}, told(s.breaks("cleared")))
	assert.Contains(t, told(s.breaks("open")), "amount_mismatch 1000")
	assert.Subset(t, s.story(twice), []string{"rail break.open", "rail break.clear statement_arrived"})
	assert.Equal(t, "409 already_cleared", s.confirm(open[4], "duplicate", ""))
}

func theQueueIsOrderedAndConfirmed(s scene) {
	t := s.t
	assert.Equal(t, "201 2/0/2", s.upload(csvOf(line("older", -500), line("small", 5))))
	assert.Equal(t, "201 2/0/2", s.upload(csvOf(line("newer", -500), line("large", -90_000))))
	assert.Equal(t, "201 1/0/1", s.upload(csvOf(line("newest", -500))))
	open := s.breaks("open")
	var order []string
	for _, b := range open {
		order = append(order, b.Reference)
	}
	require.Equal(t, []string{"large", "older", "newer", "newest", "small"}, order)

	assert.Equal(t, "400 invalid_request cause", s.confirm(open[1], "", ""))
	assert.Equal(t, "400 invalid_request note", s.confirm(open[1], "other", ""))
	assert.Equal(t, "404 not_found", s.confirm(opsclient.Break{BreakID: "brk_none"}, "fee", ""))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).ConfirmBreakWithResponse(t.Context(), open[1].BreakID, opsclient.BreakConfirmation{Cause: "fee"})))
	assert.Equal(t, []string{"200", "200", "200"}, []string{s.confirm(open[1], "fee", ""), s.confirm(open[1], "fee", ""), s.confirm(open[2], "other", "<이자>")})
	assert.Equal(t, "409 already_decided", s.confirm(open[1], "fee", "A note that would be kept nowhere"))
	raced := drive.Race(t, 2, func(i int) (string, error) {
		return s.confirm(open[3], []string{"late_file", "duplicate"}[i], ""), nil
	})
	assert.ElementsMatch(t, []string{"200", "409 already_decided"}, raced)

	assert.Equal(t, "201 1/0/0", s.upload(csvOf(line("older", -500))), "what a person has explained is not asked again")
	assert.Len(t, s.breaks("open"), 2)
	assert.Len(t, s.breaks("confirmed"), 3)
	for reader, note := range map[int]string{drive.Maker: "<이자>", drive.Support: ""} {
		assert.Equal(t, note, drive.Must(s.Ops(reader).GetBreakWithResponse(t.Context(), open[2].BreakID))(t).JSON200.Note)
	}
	fees := drive.Must(s.Ops(drive.Support).GetBreakAgreementWithResponse(t.Context()))(t).JSON200.Items[0]
	assert.Equal(t, "fee 1/3, other 1", fmt.Sprintf("%s %d/%d, other %d", fees.SuggestedCause, fees.Agreed, fees.Confirmed, fees.Chosen["other"]))
	assert.Equal(t, 2, s.count(`SELECT count(DISTINCT decision) FROM audit_events
		WHERE object_id = (SELECT id FROM breaks WHERE reference = 'newer') AND action = 'break.confirm' AND details::text NOT LIKE '%이자%'`))
}

func onlyWhatAStatementCoversIsMissing(s scene) {
	t, early := s.t, time.Now().Add(-time.Minute)
	first := s.pay(1000)
	cutOff := drive.Must(s.Ops(drive.Support).GetTransferWithResponse(t.Context(), first.id))(t).JSON200.UpdatedAt.Add(time.Millisecond)
	// The network has booked a credit that is still on its way here.
	arriving := time.Now().Add(grace/2).Format(time.RFC3339Nano) + ",arriving,70\n"
	s.uploadFor(early, cutOff, csvOf(arriving))
	assert.NotContains(t, told(s.breaks("open")), "missing_on_their_side 1000", "a payment this near the cut-off may be on the next statement")
	s.awaitBreaks("open", "missing_on_our_side 70")

	next := pastGrace()
	assert.Equal(t, "201 0/0/1", s.uploadFor(cutOff, next, csvOf()))
	assert.Contains(t, told(s.breaks("open")), "missing_on_their_side 1000")

	// This one is confirmed 5 s after it is sent, and the statement of the time between has not come.
	slow := s.send("0004", 2000)
	gapEnd := time.Now()
	s.becomes(slow, "POSTED")
	assert.Equal(t, "201 0/0/1", s.uploadFor(gapEnd, pastGrace(), csvOf()))
	assert.Contains(t, told(s.breaks("open")), "late_file 2000")

	assert.Equal(t, "201 2/2/0", s.uploadFor(next, gapEnd, csvOf(slow.line(), first.line())))
	assert.ElementsMatch(t, []string{"late_file 2000 statement_arrived", "missing_on_their_side 1000 statement_arrived"}, told(s.breaks("cleared")))
}
