package console_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// search follows every page.
func (s scene) search(text, status string, limit int) (ids []string) {
	s.t.Helper()
	params := opsclient.SearchTransfersParams{Q: &text, Limit: &limit}
	if status != "" {
		params.Status = &status
	}
	for {
		found := drive.Must(s.Ops(drive.Support).SearchTransfersWithResponse(s.t.Context(), &params))(s.t)
		require.Equal(s.t, "200", drive.Outcome(found))
		require.LessOrEqual(s.t, len(found.JSON200.Items), limit)
		for _, t := range found.JSON200.Items {
			ids = append(ids, t.TransferID)
		}
		if params.Cursor = found.JSON200.NextCursor; params.Cursor == nil {
			return ids
		}
	}
}

func TestSearchFindsAnAccountsTransfersOnceEach(t *testing.T) {
	s := shared(t)
	owner, friend := s.NewCustomer(0), s.NewCustomer(1000)
	savings := owner.WithNewAccount("KRW", 1000)
	all := []string{
		send(friend, owner.Destination(), 100, ""), send(savings, owner.Destination(), 100, ""), send(owner, friend.Destination(), 1, ""),
		send(owner, friend.Destination(), 9999, ""), delay(owner, friend.Destination(), 1),
	}
	for range 6 {
		send(savings, friend.Destination(), 1, "the same customer's other account")
	}
	all = append(all, send(owner, otherBank("088", "6789"), 1, ""))
	s.becomes(all[5], "POSTED")
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), s.adjust(owner, 1, "Goodwill")))(t)
	all = append(all, *approved.JSON200.TransferID)
	failed, open := all[3:4:4], all[4:5:5]
	all = slices.Clone(all)
	slices.Reverse(all)

	number := owner.AccountNumber
	for limit, text := range map[int]string{1: owner.AccountID, 2: number, 3: number[:4] + "-" + number[4:7] + " " + number[7:], 50: strings.ToUpper(owner.AccountID)} {
		assert.Equal(t, all, s.search(text, "", limit), "%s by %d", text, limit)
	}
	assert.Equal(t, failed, s.search(number, "FAILED", 50))
	assert.Equal(t, open, s.search(number, "open", 50))
	assert.Empty(t, s.search(number[:6], "", 50))
}

func TestSearchFindsIDsReferencesAndEveryCallersUseOfAKey(t *testing.T) {
	s := shared(t)
	shop, payers := s.NewCustomer(0), s.NewCustomers(sandboxclient.NewCustomers{Balance: 10, Count: new(3)})
	key := "주문 " + rand.Text()
	var keyed []string
	for _, payer := range payers {
		keyed = append(keyed, drive.TransferIn(payer.Send(key, payer.Request(otherBank("088", "6789"), 1))).TransferID)
	}
	for _, limit := range []int{1, 2, 3, 50} {
		assert.ElementsMatch(t, keyed, s.search(key, "", limit))
	}
	assert.Equal(t, keyed[:1], s.search(keyed[0], "", 1))
	assert.Equal(t, keyed[:1], s.search(s.transfer(drive.Support, keyed[0]).Attempts[0].Reference, "", 1))

	// A key can be the same text as an account's number.
	both := []string{drive.TransferIn(payers[0].Send(shop.AccountNumber, payers[0].Request(payers[1].Destination(), 1))).TransferID, payers[0].Pay(shop, 1).TransferID}
	assert.Equal(t, both, s.search(shop.AccountNumber, "", 1))
}

func TestATransferHasItsOwnEntriesOutOfABusyCommit(t *testing.T) {
	s := shared(t)
	payer, shop := s.named("홍길동", 1000), s.named("김가게", 0)
	sent := drive.Race(t, 12, func(i int) (string, error) {
		reply, err := payer.TrySend(rand.Text(), payer.Request(shop.Destination(), int64(i+1)))
		if err != nil {
			return "", err
		}
		return drive.TransferIn(reply).TransferID, nil
	})
	for i, id := range sent {
		entries := s.transfer(drive.Maker, id).Entries
		require.Len(t, entries, 2)
		for j, want := range []string{"debit 홍길동 " + payer.AccountNumber, "credit 김가게 " + shop.AccountNumber} {
			e := entries[j]
			assert.Equal(t, fmt.Sprint(want, " ", i+1), fmt.Sprint(e.Direction, " ", e.Account.Name, " ", e.Account.AccountNumber, " ", e.Amount))
		}
		assert.EqualValues(t, 1000, entries[0].BalanceAfter+entries[1].BalanceAfter)
	}
	masked := s.transfer(drive.Support, sent[0]).Entries[0].Account
	assert.Regexp(t, `^홍\*동 \*+\d{4}$`, masked.Name+" "+masked.AccountNumber)
}

func TestTheTrialBalanceAndTheOverviewAgreeWithTheLedger(t *testing.T) {
	s := shared(t)
	payer := s.NewCustomer(100)
	payer.WithNewAccount("GBP", 123_456) // which no other test uses
	s.becomes(send(payer, otherBank("088", "6789"), 10, ""), "POSTED")
	send(s.suspect(payer), otherBank("088", "6789"), 10, "")

	drive.Eventually(t, func(c *assert.CollectT) { // one that was being added up may be from before
		trial := drive.Must(s.Ops(drive.Support).GetTrialBalanceWithResponse(t.Context()))(t).JSON200
		assert.True(t, trial.Balanced)
		pounds := trial.Currencies[slices.IndexFunc(trial.Currencies, func(c opsclient.TrialBalanceCurrency) bool { return c.Currency == "GBP" })]
		assert.Contains(c, pounds.Lines, opsclient.TrialBalanceLine{Code: "customers", Name: "customers", Type: "liability", Accounts: 1, Credit: 123_456, Parts: "/ops/v1/trial-balance/GBP/customers/parts"})
		assert.Contains(c, pounds.Lines, opsclient.TrialBalanceLine{Code: "funding", Name: "funding", Type: "asset", Accounts: 1, Debit: 123_456, Parts: "/ops/v1/trial-balance/GBP/funding/parts?through=1"})
	})
	assert.Contains(t, s.desk(drive.Support).get("/console/trial-balance").text("tfoot"), "1,234.561,234.56")

	ledger := s.Ledger()
	drive.Eventually(t, func(c *assert.CollectT) { // until no other test changes anything in between
		overview := drive.Must(s.Ops(drive.Support).GetOverviewWithResponse(t.Context()))(t).JSON200
		var postings, balance int64
		reviews := opsclient.Queue{Name: "reviews"}
		require.NoError(c, ledger.QueryRow(t.Context(), `
			SELECT last_sequence_no, ledger_balance, r.* FROM accounts, (SELECT count(*), min(created_at) FROM reviews WHERE status = 'pending') r
			WHERE number = 'clearing-KRW'`).Scan(&postings, &balance, &reviews.Count, &reviews.OldestAt))
		require.Len(c, overview.Hours, 24)
		assert.Equal(c, [2]int64{postings, balance}, [2]int64{overview.Hours[22].Postings + overview.Hours[23].Postings, overview.Hours[23].Balance})
		reviews.OldestAt = new(reviews.OldestAt.UTC())
		assert.Contains(c, overview.Queues, reviews)
	})
}
