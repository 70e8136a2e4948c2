package rail_test

import (
	"context"
	"crypto/rand"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestARequestsCallsAreLoggedUnderItsCorrelationIDAndWithNoSecret(t *testing.T) {
	s := shared(t)
	sender, secrets := s.NewCustomer(1000), []string{"a private memo"}
	secrets = append(secrets, sender.Token, sender.AccountNumber)
	tagged := func(correlation string) writeclient.RequestEditorFn {
		return func(_ context.Context, r *http.Request) error {
			r.Header.Set("X-Correlation-Id", correlation)
			return nil
		}
	}
	awaitLines := func(correlation string, patterns ...string) {
		drive.Eventually(t, func(c *assert.CollectT) {
			log, _ := os.ReadFile(s.WriteService.LogPath)
			var own strings.Builder
			for line := range strings.Lines(string(log)) {
				if strings.Count(line, `"correlation_id"`) == 1 && strings.Contains(line, correlation) {
					own.WriteString(line)
				}
			}
			for _, pattern := range patterns {
				assert.Regexp(c, pattern, own.String())
			}
		})
	}

	for _, payment := range []struct {
		bank, number string
		lines        []string
	}{
		{"088", "770123459999", nil}, // which settles, and has no line
		{"088", "770123450001", []string{`"code":"AC01"`}},
		{"088", "770123450007", []string{`"http_status":500`}},
		{"088", "770123450002", []string{`"code":"timeout"`}}, // written after the request has had its answer
		{"004", "770123450001", []string{`"route":"primary".*"outcome":"not_sent"`, `"route":"alternate"`}},
	} {
		correlation, request := rand.Text(), sender.Request(writeclient.Destination{BankCode: payment.bank, AccountNumber: payment.number}, 10)
		request.Memo, secrets = secrets[0], append(secrets, payment.number)
		drive.Must(sender.Write().CreateTransferWithResponse(t.Context(), &writeclient.CreateTransferParams{IdempotencyKey: rand.Text()}, request, tagged(correlation)))(t)
		awaitLines(correlation, payment.lines...)
	}
	correlation := rand.Text()
	drive.Must(sender.Write().CheckRecipientWithResponse(t.Context(), writeclient.Destination{BankCode: "088", AccountNumber: "770123459999"}, tagged(correlation)))(t)
	awaitLines(correlation, `"call":"recipient_check"`)

	log := string(drive.Must(os.ReadFile(s.WriteService.LogPath))(t))
	assert.NotRegexp(t, `"call":"payment".*"outcome":"settled"`, log)
	for _, secret := range secrets {
		assert.NotContains(t, log, secret)
	}
}
