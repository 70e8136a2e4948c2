package rail_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestEveryBehaviourOfTheNetworkEndsAsItShould(t *testing.T) {
	s := shared(t)
	rows := []struct{ bank, digits, ending, network, replay string }{
		{"088", "0001", "FAILED rail_rejected", "primary 1/0", "422 rail_rejected"},
		{"088", "0002", "POSTED", "primary 1/1", "201"},
		{"088", "0003", "FAILED not_processed", "primary 1/0", "422 not_processed"},
		{"088", "0004", "POSTED", "primary 1/1", "201"},
		{"088", "0005", "POSTED", "primary 1/1", "201"},
		{"088", "0006", "REVERSED", "primary 1/1", "201"},
		{"088", "0007", "POSTED", "primary 1/1", "201"},
		{"088", "0008", "FAILED not_processed", "primary 1/1", "422 not_processed"},
		{"088", "6789", "POSTED", "primary 1/1", "201"},
		{"002", "6789", "FAILED rail_unavailable", "", "422 rail_unavailable"},
		{"004", "6789", "POSTED", "alternate 1/1", "201"},
		{"999", "6789", "FAILED recipient_not_found", "", "422 recipient_not_found"},
	}
	sent := make([]*sending, len(rows))
	for i, row := range rows {
		sent[i] = s.send(row.bank, row.digits)
	}

	for i, row := range rows {
		sent[i].becomes(row.ending)
		again := sent[i].from.Send(sent[i].key, sent[i].request)
		assert.Equal(t, row.replay, drive.Outcome(again))
		if failed := again.ApplicationProblemJSON422; failed != nil {
			assert.Equal(t, failed.Code == "not_processed" || failed.Code == "rail_unavailable", *failed.Transfer.Retryable)
		}
		sent[i].ends(row.ending, row.network)
	}
	s.CheckBooks()

	assert.Equal(t, []string{
		"auth", "risk", "limit", "state RECEIVED", "state VALIDATED", "state RESERVED",
		"rail rail.payment primary not_sent no_connection connection",
		"rail rail.payment alternate settled", "state POSTED", "posting payment",
	}, sent[10].story())
}

func TestTheAppIsToldToWaitWhileTheResultIsUnknown(t *testing.T) {
	s := shared(t)
	sent := s.send("003", "6789") // which starts out hanging

	first := <-sent.answered
	require.Equal(t, "202", drive.Outcome(first))
	assert.Equal(t, "network", first.JSON202.PendingReason)
	assert.Equal(t, "/v1/transfers/"+sent.id(), first.HTTPResponse.Header.Get("Location"))
	sent.ends("UNKNOWN", "")

	again := drive.Must(sent.from.Write().CreateTransferWithResponse(t.Context(),
		&writeclient.CreateTransferParams{IdempotencyKey: sent.key, AcceptLanguage: new("en")}, sent.request))(t)
	require.Equal(t, "202", drive.Outcome(again))
	assert.Equal(t, "Confirming, do not send again", again.JSON202.Message)
	assert.NotNil(t, again.JSON202.LastCheckedAt)
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(sent.from.Send("more", sent.from.Request(sent.request.Destination, 701))))
	open := drive.Must(sent.from.Write().ListTransfersWithResponse(t.Context(), &writeclient.ListTransfersParams{Status: new(writeclient.ListTransfersParamsStatusOpen)}))(t)
	assert.Len(t, open.JSON200.Items, 1)
	unknown := drive.Must(s.Ops(drive.Support).SearchTransfersWithResponse(t.Context(), &opsclient.SearchTransfersParams{Status: new("UNKNOWN")}))(t)
	assert.Contains(t, string(unknown.Body), first.JSON202.TransferID)
	assert.NotContains(t, string(unknown.Body), "110123456789")

	require.NoError(t, s.SetBankMode(t.Context(), "003", "normal"))
	drive.Eventually(t, func(c *assert.CollectT) {
		again, err := sent.from.TrySend(sent.key, sent.request)
		require.NoError(c, err)
		assert.Equal(c, "422 not_processed", drive.Outcome(again))
	})
	assert.EqualValues(t, 1000, sent.from.Account().AvailableBalance)
}

func TestOneKeyOverTwoInstancesIsSentOnce(t *testing.T) {
	s := shared(t)
	second := drive.Must(s.AddService(t.Context(), sandbox.WriteProgram))(t)
	sent := s.prepare("088", "6789")
	instances := []*drive.Customer{sent.from, sent.from.WritingTo(second.Address)}

	for i := range 50 {
		twin := *sent
		twin.from = instances[i%2]
		twin.start()
	}

	for range 50 {
		assert.Equal(t, sent.id(), drive.TransferIn(<-sent.answered).TransferID)
	}
	sent.ends("POSTED", "primary 1/1")
}

func TestACallIsInTheLogTheTimelineAndTheMetrics(t *testing.T) {
	s := shared(t)
	sent := s.send("090", "0007")
	seen := sent.becomes("POSTED")
	reference := seen.Attempts[0].Reference

	var logged, told map[string]any
	log := string(drive.Must(os.ReadFile(s.WriteService.LogPath))(t))
	for line := range strings.Lines(log) {
		if strings.Contains(line, reference) && strings.Contains(line, `"call":"payment"`) {
			require.Nil(t, logged, "a call has one line")
			require.NoError(t, json.Unmarshal([]byte(line), &logged))
		}
	}
	for _, item := range sent.timeline() {
		if item.AdditionalProperties["call"] == "payment" {
			told = item.AdditionalProperties
		}
	}
	for _, member := range []string{
		"started_at", "connected_at", "written_at", "first_byte_at", "done_at", "failure_point", "endpoint", "request_bytes", "http_status",
	} {
		assert.NotEmpty(t, told[member], member)
		assert.Equal(t, told[member], logged[member], member)
	}
	assert.EqualValues(t, 500, told["http_status"])
	assert.NotContains(t, log, "110123450007")
	assert.NotContains(t, log, s.RouteSecret("primary"))
	assert.Contains(t, s.metrics(), `wonjang_rail_calls_total{call="payment",failure_point="their_processing",institution="090",outcome="unknown",route="primary"} 1`)
	assert.Contains(t, s.metrics(), `wonjang_rail_stage_seconds_count{institution="090",route="primary",stage="first_byte"}`)

	found := drive.Must(s.Ops(drive.Support).SearchTransfersWithResponse(t.Context(), &opsclient.SearchTransfersParams{Q: &reference}))(t)
	require.Len(t, found.JSON200.Items, 1)
	assert.Equal(t, seen.TransferID, found.JSON200.Items[0].TransferID)
}

func (s scene) metrics() string { return drive.Metrics(s.t, s.Addresses.WriteMetrics) }

func TestABreakerThatOpensAfterALostReplyChangesNothing(t *testing.T) {
	s := own(t, func(file *sandbox.NetworkFile) {
		file.Breaker = sandbox.NetworkBreaker{Failures: 1, CoolDown: 15 * time.Second} // past the finality window
		file.Institutions["020"] = &sandbox.NetworkInstitution{Alternate: "alternate"}
		file.Institutions["023"] = &sandbox.NetworkInstitution{Maintenance: []sandbox.NetworkMaintenance{{From: "00:00", To: "12:00"}, {From: "12:00", To: "00:00"}}}
	})
	refused, rerouted := s.prepare("088", "6789"), s.prepare("020", "6789")
	lost, lostWithAlternate := s.send("088", "0005"), s.send("020", "0005")
	lost.becomes("UNKNOWN")
	lostWithAlternate.becomes("UNKNOWN")

	refused.start().ends("FAILED rail_unavailable", "")
	rerouted.start().ends("POSTED", "alternate 1/1")
	s.send("023", "6789").ends("FAILED rail_unavailable", "")

	assert.NotContains(t, refused.story(), "state UNKNOWN")
	assert.Contains(t, refused.story(), "rail rail.payment primary not_sent circuit_open connection")
	lost.ends("POSTED", "primary 1/1")
	lostWithAlternate.ends("POSTED", "primary 1/1")
	assert.Contains(t, s.metrics(), `{call="inquiry",failure_point="connection",institution="088",outcome="not_sent"`, "no inquiry met the open breaker")
	s.CheckBooks()
}

func TestAfterTheWindowARouteMayTakeItsAlternateOrCallAnOperator(t *testing.T) {
	s := own(t, func(file *sandbox.NetworkFile) {
		newTap(t, file, "081", paymentOnItsWay) // and never delivered
		file.Routes["primary"].NotFound, file.Routes["primary"].FinalityWindow = "alternate", 4*time.Second
		file.Institutions["081"] = &sandbox.NetworkInstitution{Alternate: "alternate"}
		file.Inquiries.Tries = 2
	})
	require.NoError(t, s.SetBankMode(t.Context(), "020", "hang"))
	rerouted, stuck := s.send("081", "6789"), s.send("020", "6789")

	rerouted.ends("POSTED", "alternate 1/1")
	attempts := rerouted.becomes("POSTED").Attempts
	assert.Equal(t, []string{"never_processed", "settled"}, []string{attempts[0].Fate, attempts[1].Fate})

	stuck.ends("UNKNOWN tries_spent", "")
	queue := drive.Must(s.Ops(drive.Support).SearchTransfersWithResponse(t.Context(), &opsclient.SearchTransfersParams{NeedsAttention: new(true)}))(t)
	require.Len(t, queue.JSON200.Items, 1)
	assert.Equal(t, stuck.id(), queue.JSON200.Items[0].TransferID)
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, s.metrics(), `wonjang_transfers_needing_attention{reason="tries_spent"} 1`+"\n")
		assert.Regexp(c, `wonjang_queue_oldest_seconds\{queue="unknown"\} [0-9.]*[1-9]`, s.metrics())
	})

	require.NoError(t, s.SetBankMode(t.Context(), "020", "normal"))
	resume := func(operator int) string {
		return drive.Outcome(drive.Must(s.Ops(operator).ResumeInquiriesWithResponse(t.Context(), stuck.id()))(t))
	}
	assert.Equal(t, "403 forbidden", resume(drive.Support))
	assert.Equal(t, "200", resume(drive.Maker))
	stuck.ends("FAILED not_processed", "")
	assert.Equal(t, "409 not_unknown", resume(drive.Maker))
	assert.Contains(t, stuck.story(), "operator inquiries.resume")
	s.CheckBooks()
}
