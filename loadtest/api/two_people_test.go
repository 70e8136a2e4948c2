package api_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/openapi"
)

// onePersonIsEnough says, of each operation that changes something and never waits for a second
// operator, why it cannot move a customer's money, take over their account or make a checker.
var onePersonIsEnough = map[string]string{
	"createCustomer openAccount":                                 "there is nothing in it yet",
	"setLimits setCurrencyLimits setRiskProfile unfreezeAccount": "only the customer's own device can use what it allows",
	"approveReview approveReviews approveBatch":                  "it lets the customer's own request go on",
	"revokeDevice retireDevice freezeAccount disableOperator":    "it only takes access away",
	"cancelTransfer rejectReview rejectReviews reject":           "the money stays with its owner",
	"closeAccount":                           "the account is empty, owes nothing and awaits no escrow",
	"closeCustomer":                          "every account is empty, and nothing is unfinished",
	"reopenCustomer":                         "their accounts stay closed, and a new device takes two operators",
	"amendCustomer":                          "a name gives no access, and a back end cannot enrol a phone by an external id that an operator gave",
	"reportStolenPhone":                      "it takes access away, and the money stays with its owner",
	"withdrawApproval closeClaim":            "it ends a request, and the money stays where it is",
	"stopImport":                             "it takes an approval away, and what was imported stays",
	"cancelBatch rejectBatch":                "the money stays with its owner",
	"pauseStandingOrder cancelStandingOrder": "the money stays with its owner, and only the customer can resume one",
	"setLayout":                              "it only says how an uploaded file is read",
	"approve":                                "it is the second person",
	"rotateToken":                            "it gives a token only to whoever has the last, and they stay the same operator",
	"acceptInvitation":                       "it takes a half from each of two people",
	"removeServiceKey revokeService":         "it only takes access away",
	"createToken":                            "it takes a key that two people have approved",
	"attachEvidence recordVerdict":           "a claim that is won only requests a reversal",
	"uploadStatement confirmBreak correctBreakCause": "a file only requests a resolution, and a cause is only a label",
	"resumeInquiries":                      "the network gives the result",
	"dismissAttention":                     "the transfer has its result, and a statement still shows any difference",
	"closeDay":                             "settlement is between the bank's own accounts",
	"setMode enableJob disableJob runJob":  "it changes when the bank works, and not what it decides",
	"requestVerification":                  "it only reads",
	"resendNotification resendDeadLetters": "it touches no money",
	"sendMissingNotifications":             "it touches no money",
}

// A new route fails this until it either answers with a request, or has been thought about here.
func TestEveryOperatorRouteSaysWhyOnePersonIsEnough(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromData(openapi.Ops)
	require.NoError(t, err)
	var alone []string
	for _, path := range document.Paths.Map() {
		for method, operation := range path.Operations() {
			accepted := operation.Responses.Status(http.StatusAccepted)
			requests := accepted != nil && accepted.Ref == "#/components/responses/Approval" && operation.OperationID != "approve"
			if method != http.MethodGet && !requests {
				alone = append(alone, operation.OperationID)
			}
		}
	}

	assert.ElementsMatch(t, strings.Fields(strings.Join(slices.Collect(maps.Keys(onePersonIsEnough)), " ")), alone)
}
