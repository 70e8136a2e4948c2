package simulator

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// crash restarts on what the file holds now, so nothing that a clean stop writes
// can help. It adds the half line of a write that was cut short.
func (b *bed) crash() {
	written, err := os.ReadFile(b.config.Journal)
	require.NoError(b, err)
	b.stop()
	require.NoError(b, os.WriteFile(b.config.Journal, append(written, `{"kind":"rece`...), 0o600))
	b.start()
}

func TestAnsweredPaymentsSurviveACrash(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	var senders sync.WaitGroup
	for i := range 100 {
		senders.Go(func() {
			reference := fmt.Sprint("r", i)
			assert.Equal(t, "ACSC", b.pay("088", reference, "1234").String())
			written, _ := os.ReadFile(b.config.Journal)
			assert.Contains(t, string(written), `"`+reference+`"`)
		})
	}
	senders.Wait()
	before, entries := b.payments(), textsOf(b.statement(Primary), "NtryRef")
	require.Len(t, before, 100)
	b.crash()
	assert.Equal(t, before, b.payments())
	assert.Equal(t, entries, textsOf(b.statement(Primary), "NtryRef"))
	assert.Equal(t, "ACSC", b.inquire("088", "r7"))
}

func TestUnfinishedWorkAndModesSurviveACrash(t *testing.T) {
	t.Parallel()
	b := newBed(t, func(c *Config) { c.Delays.Pending, c.Delays.Return = time.Second, time.Second })
	b.setMode("002", "normal")
	b.setMode("003", "refuse")
	b.setBankDown(true)
	b.credit(sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 700, Reference: "credit"})
	b.pay("088", "pending", "0004")
	b.pay("088", "back", "0006")
	b.crash()

	b.await(func() bool { return b.payment("pending").Settled && b.payment("back").Returned })
	b.crash()
	b.setBankDown(false)
	b.await(func() bool {
		written, err := os.ReadFile(b.config.Journal)
		require.NoError(t, err)
		return bytes.Count(written, []byte(`"ACSC"`)) == 2 // the credit's answer and the return's
	})

	b.crash()
	assert.ElementsMatch(t, []string{"credit", "pending", "back", "back"}, textsOf(b.statement(Primary), "Refs/TxId"))
	assert.Equal(t, "ACSC", b.inquire("002", "pending"))
	require.ErrorIs(t, b.pay("003", "r", "1234").err, syscall.ECONNREFUSED)
}

func TestDamagedJournalIsRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "books")
	require.NoError(t, os.WriteFile(path, []byte("{}\nrubbish\n{}\n"), 0o600))
	_, err := openBooks(path)
	require.ErrorContains(t, err, "line 2")
}

func TestNothingIsSaidAfterAFailedWrite(t *testing.T) {
	t.Parallel()
	b, err := openBooks(filepath.Join(t.TempDir(), "books"))
	require.NoError(t, err)
	require.NoError(t, b.journal.file.Close())
	o, err := readPayment([]byte(paymentXML("r", "1234")))
	require.NoError(t, err)
	_, err = b.receive(o, UsualDelays)
	require.ErrorIs(t, err, os.ErrClosed)
	_, err = b.inquire("", "r")
	require.ErrorIs(t, err, os.ErrClosed)
}

// BenchmarkPayments counts the callers' work too, as they share the process.
func BenchmarkPayments(b *testing.B) {
	route := newBed(b).config.Routes[Primary]
	defer func(usual http.RoundTripper) { web.Transport = usual }(web.Transport)
	web.Transport = &http.Transport{MaxIdleConnsPerHost: 1024}
	var sent atomic.Int64
	b.SetParallelism(32)
	b.ResetTimer()
	b.RunParallel(func(turns *testing.PB) {
		for turns.Next() {
			body := paymentXML(fmt.Sprint(sent.Add(1)), "1234")
			assert.Equal(b, 200, post(b.Context(), "http://"+route.Address+"/payments", signature(route.Secret, "payments", body), body).status)
		}
	})
}
