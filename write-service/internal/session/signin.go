package session

import (
	"context"
	"crypto/ed25519"
	_ "embed"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/risk"
)

const (
	startAction = "session.start"
	tokenLasts  = 15 * time.Minute
	// maxLiveSessions also bounds a device's list of revoked sessions.
	maxLiveSessions = 256
)

var (
	errBadChallenge  = problem.New(problem.Unauthenticated, "invalid_signature", "The challenge has expired, or was not given to this device. Ask for a new one.")
	errUsedChallenge = problem.New(problem.Unauthenticated, "invalid_signature", "The challenge was already used. Ask for a new one.")
	errBadSignature  = problem.New(problem.Unauthenticated, "invalid_signature", "The signature is not an enrolled device's signature of the challenge.")
	errTooMany       = problem.New(problem.RateLimited, "rate_limited", "The device has signed in too often. Use the token that it has.")
)

//go:embed start_session.sql
var startSession string

// Gate signs devices in.
type Gate struct {
	Pool         *pgxpool.Pool
	Committer    *groupcommit.Committer
	Trail        audit.Trail
	SigningKey   ed25519.PrivateKey
	ChallengeKey []byte
	Policy       *risk.Policy
	Tries        *ratelimit.Limiter[Signer]
}

// Signer is whose sign-ins are counted together. Anyone can sign badly in a
// device's name, so those tries are kept apart, and cannot lock the device out.
type Signer struct {
	Device  id.Device
	Genuine bool
}

// Proof is a device's answer to a challenge.
type Proof struct {
	Device        id.Device
	Challenge     string
	Signature     string
	RiskSignals   []string // what the app says about itself
	CorrelationID string
}

// Challenge returns a text for a device to sign, once, within two minutes.
func (g Gate) Challenge(device id.Device) string {
	return challenge{session: id.New[id.Session](), expiresAt: clock.Now().Add(challengeLasts)}.text(g.ChallengeKey, device)
}

// SignIn returns a token and its expiry. It takes no lock, because a token from
// a device that is being revoked is refused wherever it is used.
func (g Gate) SignIn(ctx context.Context, proof Proof) (string, time.Time, error) {
	now, err := clock.Trusted()
	if err != nil {
		return "", time.Time{}, err
	}
	asked, genuine := readChallenge(g.ChallengeKey, proof.Device, proof.Challenge)
	if !genuine || !asked.current(now) {
		return "", time.Time{}, errBadChallenge
	}
	var device customer.Device
	var profileName string
	err = g.Pool.QueryRow(ctx, `SELECT customer_id, public_key, revoked, (SELECT risk_profile FROM customers c WHERE c.id = customer_id)
		FROM devices WHERE id = $1`, proof.Device).Scan(&device.Customer, &device.Key, &device.Revoked, &profileName)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", time.Time{}, errBadSignature
	}
	if err != nil {
		return "", time.Time{}, postgres.Explain(err)
	}
	profile, signer := g.Policy.Profile(profileName), Signer{proof.Device, device.Key.Signed(proof.Challenge, proof.Signature)}
	if err := g.Tries.Take(signer, profile.SignIns, time.Now()); err != nil {
		return "", time.Time{}, err
	}

	session := token.Session{
		ID: asked.session, Customer: device.Customer, Device: proof.Device, ExpiresAt: now.Add(tokenLasts).Truncate(time.Second),
		RiskSignals: proof.RiskSignals, Requests: profile.Requests,
	}
	switch {
	case !signer.Genuine:
		err = errBadSignature
	case device.Revoked:
		err = token.ErrDeviceRevoked
	default:
		err = g.start(ctx, session, proof, now)
	}
	if code := problem.CodeOf(err); code != "" {
		refusal := audit.ByCustomer(device.Customer, proof.CorrelationID).Does(startAction, audit.On(proof.Device)).Declined(code, nil)
		if noteErr := g.Committer.Do(ctx, book.Note(refusal)); noteErr != nil {
			return "", time.Time{}, noteErr
		}
	}
	if err != nil {
		return "", time.Time{}, postgres.Explain(err)
	}
	signed, err := token.Sign(g.SigningKey, session)
	return signed, session.ExpiresAt, err
}

func (g Gate) start(ctx context.Context, session token.Session, proof Proof, now time.Time) error {
	return pgx.BeginFunc(ctx, g.Pool, func(tx pgx.Tx) error {
		var hasRoom, started bool
		switch err := tx.QueryRow(ctx, startSession, session.ID, session.Device, session.ExpiresAt, maxLiveSessions).Scan(&hasRoom, &started); {
		case err != nil:
			return err
		case !hasRoom:
			return errTooMany
		case !started:
			return errUsedChallenge
		}
		details := struct {
			Device      id.Device `json:"device_id"`
			RiskSignals []string  `json:"risk_signals,omitempty"`
		}{session.Device, proof.RiskSignals}
		return g.Trail.Write(ctx, tx, now,
			audit.ByCustomer(session.Customer, proof.CorrelationID).Does(startAction, audit.On(session.ID)).Allowed(details))
	})
}
