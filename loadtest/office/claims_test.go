package office_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) claim(by *drive.Customer, transfer string) *writeclient.OpenClaimReply {
	s.t.Helper()
	return drive.Must(by.Write().OpenClaimWithResponse(s.t.Context(), transfer, writeclient.NewClaim{Reason: "계좌번호를\n잘못 눌렀어요"}))(s.t)
}

func (s scene) attach(claim string) string {
	return drive.Result(s.Ops(drive.Maker).AttachEvidenceWithResponse(s.t.Context(), claim, opsclient.Note{Note: "One digit differs from a usual recipient"}))
}

func (s scene) answer(by *drive.Customer, claim string, agree bool) string {
	return drive.Result(by.Write().AnswerClaimWithResponse(s.t.Context(), claim, writeclient.Answer{Agree: agree}))
}

func (s scene) claimsAgainst(c *drive.Customer) []writeclient.Claim {
	params := writeclient.ListClaimsParams{Role: new(writeclient.ListClaimsParamsRoleRecipient)}
	return drive.Must(c.Write().ListClaimsWithResponse(s.t.Context(), &params))(s.t).JSON200.Items
}

func TestAClaimThatTheRecipientAgreesToEndsInAReversal(t *testing.T) {
	s := shared(t)
	from, to, stranger := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0)
	transfer := from.Pay(to, 300).TransferID
	assert.Equal(t, "404 not_found", drive.Outcome(s.claim(to, transfer)))
	claim := s.claim(from, transfer).JSON201.ClaimID
	assert.Equal(t, claim, s.claim(from, transfer).JSON200.ClaimID)
	assert.Empty(t, s.claimsAgainst(to))
	assert.Equal(t, "404 not_found", s.answer(to, claim, true))

	require.Equal(t, "200", s.attach(claim))
	require.Equal(t, "200", s.attach(claim))
	assert.Empty(t, s.claimsAgainst(to)[0].Reason)
	assert.Equal(t, "403 forbidden", s.answer(from, claim, true))
	assert.Equal(t, "404 not_found", s.answer(stranger, claim, true))
	assert.Equal(t, "404 not_found", drive.Result(stranger.Write().GetClaimWithResponse(t.Context(), claim)))
	assert.Equal(t, "200", s.answer(to, claim, true))
	assert.Equal(t, "200", s.answer(to, claim, true))
	assert.Equal(t, "409 already_decided", s.answer(to, claim, false))

	won := drive.Must(s.Ops(drive.Maker).GetClaimWithResponse(t.Context(), claim))(t).JSON200
	assert.Len(t, won.Evidence, 1)
	assert.Equal(t, []int64{700, 300}, balances(from, to), "winning moves nothing")
	assert.False(t, drive.Must(from.Write().GetClaimWithResponse(t.Context(), claim))(t).JSON200.Returned)
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), won.ApprovalID)))
	assert.Equal(t, "200", s.approve(won.ApprovalID))
	assert.Equal(t, []int64{1000, 0}, balances(from, to))
	assert.True(t, s.claim(from, transfer).JSON200.Returned)
}

func TestAnOperatorRecordsAnotherBanksVerdict(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(1000)
	rejected := s.sendAbroad(from, "088", "0001")
	s.becomes(rejected, "FAILED")
	assert.Equal(t, "409 not_claimable", drive.Outcome(s.claim(from, rejected)))

	for _, verdict := range []opsclient.VerdictVerdict{"lost", "won"} {
		transfer := s.sendAbroad(from, "088", "5555")
		s.becomes(transfer, "POSTED")
		claim := s.claim(from, transfer).JSON201.ClaimID
		record := func() *opsclient.RecordVerdictReply {
			return drive.Must(s.Ops(drive.Maker).RecordVerdictWithResponse(t.Context(), claim, opsclient.Verdict{Verdict: verdict, DecidedBy: "bank", Note: "By letter"}))(t)
		}
		assert.Equal(t, "409 evidence_required", drive.Outcome(record()))
		require.Equal(t, "200", s.attach(claim))

		decided := record().JSON200

		assert.Equal(t, decided.ApprovalID, record().JSON200.ApprovalID)
		listed := drive.Must(s.Ops(drive.Support).ListClaimsWithResponse(t.Context(), &opsclient.ListClaimsParams{Status: &decided.Status}))(t).JSON200.Items
		assert.Empty(t, listed[0].Reason+listed[0].Evidence[0].Note, "support reads no free text")
		if verdict == "lost" {
			assert.Empty(t, decided.ApprovalID)
			continue
		}
		assert.Equal(t, "202", s.approve(decided.ApprovalID))
		s.becomes(transfer, "REVERSED returned")
	}
	assert.Equal(t, []int64{700}, balances(from))
}
