package drive

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
)

// StreamEvent is one server-sent event. A heartbeat has the name "comment".
type StreamEvent struct{ ID, Name, Data string }

// ReadEvent reads the next event of a stream.
func ReadEvent(from *bufio.Reader) (event StreamEvent, err error) {
	for {
		line, err := from.ReadString('\n')
		if err != nil || line == "\n" {
			return event, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			event.ID = value
		case "event":
			event.Name = value
		case "data":
			event.Data = value
		case "":
			event.Name = "comment"
		}
	}
}

// Stream is an app that follows its balances.
type Stream struct {
	Outcome  string // "200", or a refusal's status and code
	LastID   string
	Accounts map[string]readclient.Account // as the events so far leave them
	Close    func()

	t    testing.TB
	body *bufio.Reader
}

// OpenStream asks for a stream, which resumes from an earlier one unless that is nil. It fails the test if it is still read after a minute.
func (c Customer) OpenStream(earlier *Stream) *Stream {
	t := c.bank.t
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	s, params := &Stream{Outcome: "200", Accounts: map[string]readclient.Account{}, Close: cancel, t: t}, readclient.StreamAccountsParams{}
	if earlier != nil {
		s.Accounts, params.LastEventID = earlier.Accounts, &earlier.LastID
	}
	api := readclient.Client{Server: "http://" + c.read, Client: &http.Client{Transport: web.Transport}}
	reply := Must(api.StreamAccounts(ctx, &params, client.Bearer(c.Token)))(t) //nolint:bodyclose // it ends with its context
	if reply.StatusCode != http.StatusOK {
		s.Outcome = Result(readclient.ParseStreamAccountsReply(reply))
	}
	s.body = bufio.NewReader(reply.Body)
	return s
}

// Next reads an event, and applies it as an app would.
func (s *Stream) Next() StreamEvent {
	s.t.Helper()
	event := Must(ReadEvent(s.body))(s.t)
	switch event.Name {
	case "account":
		var account readclient.Account
		require.NoError(s.t, json.Unmarshal([]byte(event.Data), &account))
		require.GreaterOrEqual(s.t, account.Version, max(s.Accounts[account.AccountID].Version, 1))
		require.False(s.t, account.AsOf.IsZero())
		s.Accounts[account.AccountID], s.LastID = account, event.ID
	case "accounts":
		var set readclient.AccountSet
		require.NoError(s.t, json.Unmarshal([]byte(event.Data), &set))
		kept := map[string]readclient.Account{}
		for _, id := range set.AccountIds {
			if account, had := s.Accounts[id]; had {
				kept[id] = account
			}
		}
		s.Accounts, s.LastID = kept, event.ID
	}
	return event
}

// Until reads events until a condition holds.
func (s *Stream) Until(holds func() bool) {
	s.t.Helper()
	for !holds() {
		event := s.Next()
		require.NotEqual(s.t, "end", event.Name, event.Data)
	}
}

// AwaitBalance reads events until an account has a balance.
func (s *Stream) AwaitBalance(account string, balance int64) {
	s.t.Helper()
	s.Until(func() bool {
		shown, has := s.Accounts[account]
		return has && shown.LedgerBalance == balance
	})
}

// AwaitEnd reads to the end of the stream, and returns the code of its last event.
func (s *Stream) AwaitEnd() string {
	s.t.Helper()
	for {
		if event := s.Next(); event.Name == "end" {
			var end readclient.StreamEnd
			require.NoError(s.t, json.Unmarshal([]byte(event.Data), &end))
			require.Empty(s.t, Must(io.ReadAll(s.body))(s.t))
			return end.Code
		}
	}
}
