package rail_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

// unhurried gives a test time to strike while calls are open. Bank 020 takes one
// call at a time, so a second payment waits in its queue, committed and not yet sent.
func unhurried(file *sandbox.NetworkFile) {
	file.Routes["primary"].CallTimeout, file.Routes["primary"].FinalityWindow = 10*time.Second, 11*time.Second
	file.Institutions["020"] = &sandbox.NetworkInstitution{Pool: 1}
}

func (s scene) awaitLog(part *sandbox.Part, pattern string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		log, _ := os.ReadFile(part.LogPath)
		assert.Regexp(c, pattern, string(log))
	})
}

func TestAKillAtAnyPointConvergesWithNoRetry(t *testing.T) {
	var during, after, goingBack *tap
	s := own(t, func(file *sandbox.NetworkFile) {
		unhurried(file)
		during, after = newTap(t, file, "020", paymentsAnswer), newTap(t, file, "088", paymentsAnswer)
		goingBack = newTap(t, file, "081", returnsAnswer)
		takesNoReturns := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(takesNoReturns.Close)
		file.Routes["primary"].InstitutionURLs["089"] = takesNoReturns.URL
	})
	s.RestartWith(s.WriteService, "WONJANG_LOG_LEVEL=debug") // at which a payment that settles has its line
	beforeTheCall, duringTheCall, afterTheAnswer := s.prepare("020", "6789"), s.prepare("020", "6789"), s.prepare("088", "6789")
	rival := drive.Must(s.Ledger().Begin(t.Context()))(t)

	sentBack, unsupported := s.takeCredit("081", "0000"), s.takeCredit("089", "0000")
	unsupported.startSendingBack()
	unsupported.ends("FAILED cannot_send_back", "")
	sentBack.startSendingBack()
	goingBack.await(&goingBack.held, 1)
	afterTheAnswer.start()
	duringTheCall.start()
	after.await(&after.held, 1)
	during.await(&during.held, 1)
	// While its row is locked, the answer can be heard and cannot be committed.
	drive.Must(rival.Exec(t.Context(), `SELECT FROM transfers WHERE id = $1 FOR UPDATE`, drive.Must(id.Parse[id.Transfer](afterTheAnswer.id()))(t)))(t)
	beforeTheCall.start().id()
	after.release()
	s.awaitLog(s.WriteService, `"call":"payment","institution":"088".*"outcome":"settled"`)
	s.WriteService.Kill()

	var reserved int
	require.NoError(t, rival.QueryRow(t.Context(), `SELECT count(*) FROM transfers WHERE status = 'RESERVED'`).Scan(&reserved))
	require.Equal(t, 4, reserved, "the kill came too late")
	require.NoError(t, rival.Rollback(t.Context()))
	during.release()
	goingBack.release()
	require.NoError(t, s.WriteService.Start(t.Context()))

	beforeTheCall.ends("FAILED not_processed", "")
	duringTheCall.ends("POSTED", "primary 1/1")
	afterTheAnswer.ends("POSTED", "primary 1/1")
	sentBack.ends("POSTED", "primary 300 1/1")
	s.CheckBooks()
}

func TestASenderPausedPastItsSendByTimePaysNobody(t *testing.T) {
	var wire *tap
	s := own(t, func(file *sandbox.NetworkFile) {
		unhurried(file)
		wire = newTap(t, file, "020", paymentOnItsWay)
	})
	sender := drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles", "api"))(t)
	onTheWire, inTheQueue := s.prepare("020", "6789"), s.prepare("020", "6789")
	throughSender := func(sent *sending) {
		twin := *sent
		twin.from = sent.from.WritingTo(sender.Address)
		twin.start().id()
	}
	throughSender(onTheWire)
	wire.await(&wire.held, 1)
	throughSender(inTheQueue)
	sender.Pause()

	onTheWire.ends("FAILED not_processed", "")
	inTheQueue.ends("FAILED not_processed", "")

	// The customer has the money back, and only now does the payment arrive.
	wire.release()
	wire.await(&wire.passed, 1)
	sender.Resume()
	sender.Stop() // which waits for it to record both calls

	onTheWire.ends("FAILED not_processed", "primary 1/0")
	inTheQueue.becomes("FAILED not_processed")
	for _, p := range drive.Must(s.NetworkPayments(t.Context()))(t) {
		assert.False(t, p.Settled)
	}
	s.CheckBooks()
}

func TestALateAnswerRacingAnInquiryPostsOnce(t *testing.T) {
	const count = 20
	var wire *tap
	s := own(t, func(file *sandbox.NetworkFile) {
		file.Routes["primary"].CallTimeout, file.Routes["primary"].FinalityWindow = time.Minute, 2*time.Minute
		wire = newTap(t, file, "088", paymentsAnswer, inquirysAnswer)
	})
	drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles", "worker"))(t)
	ledger := s.Ledger()
	sent := make([]*sending, count)
	for i := range sent {
		sent[i] = s.send("088", "6789")
	}
	wire.await(&wire.held, count)
	// Each falls due twice, as if its sender and then a worker had stalled.
	for round := range 2 {
		drive.Must(ledger.Exec(t.Context(), `UPDATE transfers SET next_action_at = now() WHERE status = 'RESERVED'; UPDATE agenda SET due_at = now()`))(t)
		wire.await(&wire.held, (2+round)*count)
	}

	wire.release()

	drive.Eventually(t, func(c *assert.CollectT) {
		var heard int
		require.NoError(c, ledger.QueryRow(t.Context(), `SELECT count(*) FROM audit_events WHERE details ->> 'outcome' = 'settled'`).Scan(&heard))
		assert.Equal(c, 3*count, heard)
	})
	for _, each := range sent {
		each.ends("POSTED", "primary 1/1")
	}
	s.CheckBooks()
}
