package session

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	startAction = "session.start"
	// TokenLasts is how long a token is good for.
	TokenLasts = 15 * time.Minute
	// maxLiveSessions also bounds a device's list of revoked sessions.
	maxLiveSessions = 256
)

var (
	errBadChallenge    = problem.New(problem.Unauthenticated, "invalid_signature", "The challenge has expired, or was not given to this device. Ask for a new one.")
	errUsedChallenge   = problem.New(problem.Unauthenticated, "invalid_signature", "The challenge was already used. Ask for a new one.")
	errBadSignature    = problem.New(problem.Unauthenticated, "invalid_signature", "The signature is not an enrolled device's signature of the challenge.")
	errTooManySessions = problem.New(problem.RateLimited, "rate_limited", "The device has signed in too often. Use the token that it has.")
)

// Authenticator signs devices in, and verifies their signatures.
type Authenticator struct {
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	Trail     audittrail.Trail
	Keys      *keyfile.File // of tokens and challenges
	Policy    *risk.Policy
	Limiter   *ratelimit.Limiter[SignInSource]
}

// SignInSource is what the rate of sign-ins is limited by. Anyone can send a bad signature in a
// device's name, so those tries are counted apart, and cannot lock the device out.
type SignInSource struct {
	Device         id.Device
	ValidSignature bool
}

// ChallengeResponse is a device's signature of a challenge.
type ChallengeResponse struct {
	Device        id.Device
	Challenge     string
	Signature     string
	RiskSignals   []string // what the app says about itself
	CorrelationID string
}

// Challenge returns a text for a device to sign, once, within two minutes.
func (a Authenticator) Challenge(device id.Device) string {
	return challenge{session: id.New[id.Session](), expiresAt: clock.Now().Add(challengeLasts)}.text(a.Keys.Issue().Derive(challengePurpose), device)
}

// SignIn returns a token and its expiry. It takes no lock, because a token from
// a device that is being revoked is refused wherever it is used.
func (a Authenticator) SignIn(ctx context.Context, response ChallengeResponse) (string, time.Time, error) {
	now, err := clock.Trusted()
	if err != nil {
		return "", time.Time{}, err
	}
	challenge, issued := readOwnChallenge(a.Keys.Ring(), response.Device, response.Challenge)
	if !issued || !challenge.validAt(now) {
		return "", time.Time{}, errBadChallenge
	}
	device, err := queries.On(a.Pool).GetDeviceForSignIn(ctx, response.Device)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", time.Time{}, errBadSignature
	}
	if err != nil {
		return "", time.Time{}, err
	}
	profile := a.Policy.Profile(device.RiskProfile)
	source := SignInSource{response.Device, device.PublicKey.Signed(response.Challenge, response.Signature)}
	if err := a.Limiter.Take(source, profile.SignIns, time.Now()); err != nil {
		return "", time.Time{}, err
	}

	session := token.Session{
		ID: challenge.session, Customer: device.CustomerID, Device: response.Device, ExpiresAt: now.Add(TokenLasts).Truncate(time.Second),
		RiskSignals: response.RiskSignals, Requests: profile.Requests,
	}
	switch {
	case !source.ValidSignature:
		err = errBadSignature
	case device.Revoked:
		err = token.ErrDeviceRevoked
	default:
		err = a.start(ctx, session, response, now)
	}
	if code := problem.CodeOf(err); code != "" {
		refusal := audit.ByCustomer(device.CustomerID, response.CorrelationID).Does(startAction, audit.On(response.Device)).Declined(code, nil)
		if noteErr := a.Committer.Record(ctx, refusal); noteErr != nil {
			return "", time.Time{}, noteErr
		}
	}
	if err != nil {
		return "", time.Time{}, postgres.Explain(err)
	}
	signed, err := token.Sign(a.Keys.Issue().Private, session)
	return signed, session.ExpiresAt, err
}

func (a Authenticator) start(ctx context.Context, session token.Session, response ChallengeResponse, now time.Time) error {
	return pgx.BeginFunc(ctx, a.Pool, func(tx pgx.Tx) error {
		result, err := queries.On(tx).StartSession(ctx, queries.StartSessionParams{
			Session: session.ID, Device: session.Device, ExpiresAt: session.ExpiresAt, MaxSessions: maxLiveSessions,
		})
		switch {
		case err != nil:
			return err
		case !result.HasRoom:
			return errTooManySessions
		case !result.Started:
			return errUsedChallenge
		}
		details := struct {
			Device      id.Device `json:"device_id"`
			RiskSignals []string  `json:"risk_signals,omitempty"`
		}{session.Device, response.RiskSignals}
		return a.Trail.Write(ctx, tx, now,
			audit.ByCustomer(session.Customer, response.CorrelationID).Does(startAction, audit.On(session.ID)).Allowed(details))
	})
}
