package console_test

import (
	"crypto/rand"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// setExpiry has a token expire after a time, or never if that is nil.
func (s scene) setExpiry(who opsclient.Operator, after *time.Duration) {
	drive.Must(s.Ledger().Exec(s.t.Context(), `UPDATE operators SET token_expires_at = now() + $2::interval WHERE name = $1`, who.Name, after))(s.t)
}

func (s scene) rotate(token string) opsclient.Operator {
	s.t.Helper()
	rotated := drive.Must(s.OpsWith(token).RotateTokenWithResponse(s.t.Context()))(s.t)
	require.Equal(s.t, "201", drive.Outcome(rotated))
	return *rotated.JSON201
}

func TestATokenIsRotatedAcrossALostReplyWithNobodySignedOut(t *testing.T) {
	s := shared(t)
	who := s.hire("support")
	assert.WithinDuration(t, time.Now().Add(90*24*time.Hour), *who.TokenExpiresAt, time.Hour)
	s.setExpiry(who, nil) // as an earlier release made them
	assert.Equal(t, "unlimited", s.self(who.Token).TokenState)
	d := s.deskWith(who.Token)

	lost, kept, late := s.rotate(who.Token), s.rotate(who.Token), s.rotate(who.Token)
	assert.Equal(t, "200", s.admits(who.Token))
	for _, outcome := range drive.Race(t, 4, func(int) (string, error) { return s.admits(kept.Token), nil }) {
		assert.Equal(t, "200", outcome)
	}
	for _, ended := range []opsclient.Operator{who, lost, late} {
		assert.Equal(t, "401 invalid_token", s.admits(ended.Token))
		assert.Equal(t, "401 invalid_token", drive.Result(s.OpsWith(ended.Token).RotateTokenWithResponse(t.Context())))
	}
	now := s.self(kept.Token)
	assert.Equal(t, []any{who.OperatorID, "valid", kept.TokenExpiresAt, ""}, []any{now.OperatorID, now.TokenState, now.TokenExpiresAt, now.Token})
	assert.Equal(t, who.Name, d.get("/console/jobs").text(".who b"))
	assert.Equal(t, []string{"operator.join", "console.sign_in", "operator.rotate_token", "operator.rotate_token", "operator.rotate_token", "operator.replace_token"},
		s.operatorRecords(who))

	rivals := []string{s.rotate(kept.Token).Token, s.rotate(kept.Token).Token}
	assert.ElementsMatch(t, []string{"200", "401 invalid_token"}, drive.Race(t, 2, func(i int) (string, error) { return s.admits(rivals[i]), nil }))
}

func TestAnExpiredTokensHolderNeverComesBackAsTheirOwnChecker(t *testing.T) {
	s := shared(t)
	who, shop, ctx := s.hire("operator", "approver"), s.NewCustomer(0), t.Context()
	d := s.deskWith(who.Token)
	asked := drive.Must(s.OpsWith(who.Token).RequestAdjustmentWithResponse(ctx, shop.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: 5, Reason: "Goodwill"}))(t).JSON202.ApprovalID

	s.setExpiry(who, new(24*time.Hour))
	assert.Contains(t, d.get("/console/jobs").text("#token-warning"), "Rotate it")
	assert.Regexp(t, `wonjang_operator_tokens\{state="expiring"\} [1-9]`, drive.Metrics(t, s.Addresses.WriteMetrics))
	keptBack := s.rotate(who.Token).Token
	s.setExpiry(who, new(-time.Minute))
	assert.Equal(t, "401 token_expired", s.admits(who.Token))
	assert.Equal(t, "401 token_expired", s.admits(keptBack))
	assert.Equal(t, "401 token_expired", drive.Result(s.OpsWith(who.Token).RotateTokenWithResponse(ctx)))
	door := d.get("/console/jobs")
	assert.Contains(t, door.notice(), "has expired")
	assert.Contains(t, d.send(d.formIn(door, "sign-in", "").with("token", who.Token)).notice(), "has expired")

	assert.Equal(t, "403 checker_too_new", drive.Result(s.OpsWith(s.hire("approver").Token).ApproveWithResponse(ctx, asked)), "invited under a new name")
	reissued := strings.TrimSpace(string(drive.Must(s.Command(ctx, sandbox.WriteProgram, "reissue-token", "--operator", who.Name).Output())(t)))
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), *s.self(reissued).TokenExpiresAt, time.Hour)
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.OpsWith(reissued).ApproveWithResponse(ctx, asked)))
	assert.Equal(t, "/console/sign-in", d.get("/console/jobs").path, "reissuing ends their sessions")
	assert.Equal(t, "valid", s.self(s.rotate(reissued).Token).TokenState)
	assert.Zero(t, shop.Account().LedgerBalance)

	s.setExpiry(who, new(-time.Second))
	assert.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked)), "a colleague from before can approve")

	drive.Must(s.Ops(drive.Maker).DisableOperatorWithResponse(ctx, who.OperatorID))(t)
	said, err := s.Command(ctx, sandbox.WriteProgram, "reissue-token", "--operator", who.Name).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "no such enabled operator")
}

var halfInPage = regexp.MustCompile(`inv_[0-9a-z]{26}_[0-9a-f]{32}`)

func TestAnInvitationAcceptedWithADoubleClickLosesNoToken(t *testing.T) {
	s := shared(t)
	name, maker, checker, newcomer := rand.Text(), s.desk(drive.Maker), s.desk(drive.Checker), s.stranger()
	maker.send(maker.formIn(maker.get("/console/operators"), "invite", "").with("login", name).with("as_approver", "on"))
	checker.send(checker.formIn(checker.get("/console/operators"), "approve", name))
	halfOf := func(d desk) string {
		return halfInPage.FindString(d.get("/console/operators").rowsWith(name).Find("small").Text())
	}
	one, other := halfOf(maker), halfOf(checker)
	assert.Empty(t, halfOf(s.desk(drive.Support)))

	blank := func() form { return newcomer.formIn(newcomer.get("/console/invitation"), "invitation", "") }
	refused := newcomer.send(blank().with("one", one).with("other", one))
	assert.Contains(t, refused.notice(), "not the two halves")
	assert.Equal(t, one, refused.Find("[name=one]").AttrOr("value", ""))
	accept := blank().with("one", one).with("other", other)
	for _, shown := range drive.Race(t, 3, func(int) (page, error) { return newcomer.trySend(accept) }) {
		assert.Equal(t, name, s.self(shown.text("#fresh-token")).Name)
	}
	assert.Contains(t, newcomer.send(blank().with("one", one).with("other", other)).notice(), "has been used")
	assert.Empty(t, halfOf(maker))
}
