package protect_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/mask"
)

func (s scene) inEnglish(viewer *drive.Customer, transfer string) writeclient.Transfer {
	s.t.Helper()
	read := drive.Must(viewer.Write().GetTransferWithResponse(s.t.Context(), transfer, &writeclient.GetTransferParams{AcceptLanguage: new("en")}))(s.t)
	require.Equal(s.t, "200", drive.Outcome(read))
	return *read.JSON200
}

func (s scene) nameOf(c *drive.Customer) string {
	return drive.Must(c.Write().GetMeWithResponse(s.t.Context()))(s.t).JSON200.Name
}

func TestATransferSaysWhyItFailedAndWhichLimitItMet(t *testing.T) {
	s := shared(t)
	from, to, other := s.NewCustomer(150), s.NewCustomer(0), s.NewCustomer(0)
	why := func(payee *drive.Customer, amount int64) string {
		declined := from.Send(rand.Text(), from.Request(payee.Destination(), amount)).ApplicationProblemJSON422
		assert.Equal(t, declined.Transfer.Limit, declined.Limit)
		return declined.Limit + ": " + s.inEnglish(from, declined.Transfer.TransferID).Message
	}
	assert.Equal(t, ": Not enough money", why(to, 151))
	require.Equal(t, "200", drive.Result(from.Write().LowerLimitsWithResponse(t.Context(),
		writeclient.LimitChange{PerTransfer: new(int64(50)), PerRecipient: new(int64(60)), Daily: new(int64(80))})))
	from.Pay(to, 40)
	assert.Equal(t, "per_transfer: Over the limit for one transfer", why(other, 51))
	assert.Equal(t, "per_recipient: Over the daily limit for this recipient", why(to, 21))
	assert.Equal(t, "daily: Over the daily limit", why(other, 41))

	later := from.Request(to.Destination(), 1)
	later.ExecuteAt = new(time.Date(time.Now().Year(), time.Now().Month()+2, 25, 0, 0, 0, 0, time.UTC))
	assert.Equal(t, later.ExecuteAt.Format("Scheduled for 09:00 KST on 2 January 2006"), s.inEnglish(from, s.open(from.Send("later", later), "scheduled")).Message)
}

func TestAReviewIsOnlyForMoneyThatIsThereAndItsSenderCanCancelIt(t *testing.T) {
	s := shared(t)
	poor, rich, to := s.ordinary(5_000_000), s.ordinary(30_000_000), s.NewCustomer(0)
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(s.stepUp(poor, poor.Request(to.Destination(), 10_000_000))))

	escrow := rich.Request(to.Destination(), 10_000_000)
	escrow.ExecuteAt, escrow.Hold = new(time.Now().Add(time.Hour)), new(writeclient.Hold("escrow"))
	for _, request := range []writeclient.TransferRequest{rich.Request(to.Destination(), 10_000_000), escrow} {
		waiting := s.open(s.stepUp(rich, request), "risk_review")
		assert.Equal(t, "404 not_found", drive.Result(to.Write().CancelTransferWithResponse(t.Context(), waiting, nil)))
		for range 2 {
			assert.Equal(t, "FAILED cancelled", summary(drive.Must(rich.Write().CancelTransferWithResponse(t.Context(), waiting, nil))(t).JSON200))
		}
		assert.Equal(t, "409 already_decided", drive.Result(s.Ops(drive.Maker).ApproveReviewWithResponse(t.Context(), "rev_"+waiting[4:])))
	}
	assert.Equal(t, [3]int64{30_000_000, 30_000_000, 0}, money(rich))
}

func TestBothPartiesCanOpenATransferOnceItIsInTheirHistory(t *testing.T) {
	s := shared(t)
	from, to, stranger, ctx := s.NewCustomer(100), s.NewCustomer(0), s.NewCustomer(0), t.Context()
	paid := from.Pay(to, 10).TransferID
	seen := s.inEnglish(to, paid)
	assert.Equal(t, "Received", seen.Message)
	assert.True(t, seen.Incoming)
	assert.Zero(t, seen.SourceVersion)
	assert.Equal(t, &writeclient.Sender{Name: s.nameOf(from), BankCode: "097", AccountNumber: mask.AccountNumber(from.AccountNumber)}, seen.Sender)
	assert.Equal(t, "404 not_found", drive.Result(stranger.Write().GetTransferWithResponse(ctx, paid, nil)))
	assert.Equal(t, "404 not_found", drive.Result(to.Write().OpenClaimWithResponse(ctx, paid, writeclient.NewClaim{Reason: "not mine to claim"})))

	later := from.Request(to.Destination(), 1)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	for _, unpaid := range []string{s.open(from.Send("later", later), "scheduled"), drive.TransferIn(from.Send("big", from.Request(to.Destination(), 1000))).TransferID} {
		assert.Equal(t, "404 not_found", drive.Result(to.Write().GetTransferWithResponse(ctx, unpaid, nil)))
	}

	drive.Must(s.SendCredit(ctx, sandboxclient.NetworkCredit{AccountNumber: to.AccountNumber, Amount: 5, Reference: rand.Text()}))(t)
	credit := drive.Must(to.Read().ListTransactionsWithResponse(ctx, to.AccountID, nil))(t).JSON200.Items[0]
	assert.Equal(t, credit.Counterparty.Name, s.inEnglish(to, credit.TransferID).Sender.Name)
}

func TestADelegateLearnsNoWholeNumberFromTheOwnersTransfers(t *testing.T) {
	s := shared(t)
	owner, delegate, landlord := s.NewCustomer(100), s.NewCustomer(0), s.NewCustomer(0)
	require.Equal(t, "201", drive.Result(owner.Write().GrantDelegationWithResponse(t.Context(), owner.AccountID, nil, writeclient.Terms{CustomerID: delegate.CustomerID, Access: "view"})))
	paid := owner.Pay(landlord, 10).TransferID
	assert.Equal(t, landlord.AccountNumber, s.inEnglish(owner, paid).Destination.AccountNumber)
	assert.Equal(t, mask.AccountNumber(landlord.AccountNumber), s.inEnglish(delegate, paid).Destination.AccountNumber)
}

func TestRecentRecipientsHaveNamesAndAreCheckedAgainForFree(t *testing.T) {
	s := shared(t)
	from, friend, ctx := s.NewCustomer(100), s.NewCustomer(0), t.Context()
	from.Pay(friend, 1)
	s.becomes(from, drive.TransferIn(from.Send("abroad", from.Request(elsewhere, 1))).TransferID, "POSTED")
	from.Pay(friend, 1)
	from.Pay(from.OpenPot("Mine"), 1)
	require.Equal(t, "422 insufficient_funds", s.try(from, s.NewCustomer(0).Destination(), 1000))

	var recent []writeclient.RecentRecipient
	drive.Eventually(t, func(c *assert.CollectT) {
		first := drive.Must(from.Write().ListRecipientsWithResponse(ctx, &writeclient.ListRecipientsParams{Limit: new(1)}))(t).JSON200
		rest := drive.Must(from.Write().ListRecipientsWithResponse(ctx, &writeclient.ListRecipientsParams{Cursor: first.NextCursor}))(t).JSON200
		recent = append(first.Items, rest.Items...) //nolint:gocritic // the first page is not used again
		require.Len(c, recent, 2)
		assert.NotEmpty(c, recent[1].HolderName, "the bank asks, although the customer never did")
	})
	assert.Equal(t, [2]string{friend.AccountNumber, mask.Name(s.nameOf(friend))}, [2]string{recent[0].AccountNumber, recent[0].HolderName})

	for range 20 {
		require.Equal(t, "404 recipient_not_found", drive.Result(from.Write().CheckRecipientWithResponse(ctx, writeclient.Destination{BankCode: "097", AccountNumber: "1"})))
	}
	assert.Equal(t, "429 rate_limited", drive.Result(from.Write().CheckRecipientWithResponse(ctx, writeclient.Destination{BankCode: "097", AccountNumber: "2"})))
	assert.Equal(t, recent[1].HolderName, drive.Must(from.Write().CheckRecipientWithResponse(ctx, elsewhere))(t).JSON200.HolderName)
	assert.Equal(t, "200", drive.Result(from.Write().CheckRecipientWithResponse(ctx, friend.Destination())))
}
