package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

// tokenFlags is for the commands that make operators' tokens.
type tokenFlags struct {
	OperatorTokenLifetime time.Duration `default:"2160h" help:"How long an operator's new token works."`
}

func (t tokenFlags) checkTokenLifetime() error {
	if t.OperatorTokenLifetime < time.Hour || t.OperatorTokenLifetime > 5*365*24*time.Hour {
		return errors.New("--operator-token-lifetime must be from 1h to 43800h")
	}
	return nil
}

// signInFlags holds the settings of how staff sign in.
type signInFlags struct {
	tokenFlags
	OIDCFile         string `name:"oidc-file" type:"path" placeholder:"FILE" help:"The OpenID Connect provider that staff sign in through, in YAML. Without it, they use tokens."`
	OIDCClientSecret string `name:"oidc-client-secret" placeholder:"SECRET" help:"The bank's secret at that provider, unless the file names one. Give it in the environment."`
}

// provider returns nil if the bank has none.
func (s signInFlags) provider(consoleURL string) (*identity.Provider, error) {
	if s.OIDCFile == "" {
		if s.OIDCClientSecret != "" {
			return nil, errors.New("--oidc-client-secret needs --oidc-file")
		}
		return nil, nil
	}
	settings, err := identity.ReadSettings(s.OIDCFile, consoleURL, s.OIDCClientSecret, operator.RoleNames())
	if err != nil {
		return nil, fmt.Errorf("--oidc-file: %w", err)
	}
	return identity.New(settings), nil
}

// roster returns the operators, with the ways in which the flags let them sign in.
func (b bank) roster() (operator.Roster, error) {
	provider, err := b.provider(b.OpsURL)
	roster := operator.Roster{Pool: b.queries, Trail: b.trail, TokenLifetime: b.OperatorTokenLifetime, Provider: provider}
	return roster, errors.Join(err, b.checkTokenLifetime())
}

type reissueTokenCommand struct {
	keyFlags
	Operator string `required:"" placeholder:"NAME" help:"Whose token to replace. The new one is printed once, and works for 24 hours."`
}

func (c reissueTokenCommand) Run(ctx context.Context, log *slog.Logger) error {
	pool, keys, err := c.open(ctx, "reissue-token")
	if err != nil {
		return err
	}
	defer pool.Close()
	holder, token, err := operator.Roster{Pool: pool, Trail: audittrail.Under(keys.Audit)}.Reissue(ctx, audit.BySystem("reissue-token"), c.Operator)
	if err != nil {
		return fmt.Errorf("--operator %s: %w", c.Operator, err)
	}
	log.InfoContext(ctx, "the token is reissued, and its holder must rotate it before it expires", "expires_at", holder.TokenExpiresAt)
	_, err = fmt.Println(token)
	return err
}
