package operator

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	errNoRole = problem.New(problem.Forbidden, "no_role",
		"None of your groups at the identity provider has a role in this bank. Ask the provider's administrators to add you to one.")
	errDisabled = problem.New(problem.Unauthenticated, "operator_disabled", "You have been disabled in this bank.")
	errStranger = problem.New(problem.Forbidden, "not_an_operator", "Sign in to the console once, which makes you an operator. Then use the API.")
)

// authenticateByProvider makes no operators. Only the console's sign-in does, so that neither a program's
// own account at the provider, nor another subject that a second client has for one person, can be a maker or a checker.
func (r Roster) authenticateByProvider(ctx context.Context, bearer string) (Operator, error) {
	person, err := r.Provider.Bearer(ctx, bearer)
	if err != nil {
		return Operator{}, err
	}
	return r.recognise(ctx, person)
}

// recognise returns the operator whom the provider has vouched for, with the roles that it has just given them.
func (r Roster) recognise(ctx context.Context, person identity.Person) (Operator, error) {
	row, err := queries.On(r.Pool).GetOperatorByIdentity(ctx, person.Issuer, person.Subject)
	switch {
	case errors.Is(err, pgx.ErrNoRows) && len(person.Roles) == 0:
		err = errNoRole
	case errors.Is(err, pgx.ErrNoRows):
		err = errStranger
	case err == nil && row.Disabled:
		err = errDisabled
	case err == nil && isNews(person, row):
		err = r.noteRoles(ctx, row.ID, person)
	}
	if err != nil {
		return Operator{}, err
	}
	if len(person.Roles) == 0 {
		return Operator{}, errNoRole
	}
	row.Roles = person.Roles
	return r.fromRow(row), nil
}

// isNews reports whether a token has the provider's latest word on someone's roles. Its time is in whole seconds.
func isNews(person identity.Person, row queries.Operator) bool {
	return person.AsOf.After(row.RolesAsOf) || person.AsOf.Equal(row.RolesAsOf) && !slices.Equal(person.Roles, row.Roles)
}

// noteRoles keeps someone's latest roles for the list of operators, and audits a change.
func (r Roster) noteRoles(ctx context.Context, who id.Operator, person identity.Person) error {
	roles := append([]string{}, person.Roles...) // nil would be stored as NULL
	return postgres.Explain(pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		before, err := queries.On(tx).LockOperator(ctx, who)
		if err != nil || !isNews(person, before) {
			return err
		}
		err = queries.On(tx).SetOperatorRoles(ctx, queries.SetOperatorRolesParams{Operator: who, Roles: roles, RolesAsOf: person.AsOf})
		if err != nil || slices.Equal(roles, before.Roles) {
			return err
		}
		act := audit.BySystem("identity_provider").Does("operator.set_roles", audit.On(who))
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string][]string{"roles": roles}))
	}))
}

// welcome makes an operator of a person, unless another request just has. A name that is taken gains
// the end of their id, since a name says nothing of who someone is.
func (r Roster) welcome(ctx context.Context, person identity.Person, correlationID string) error {
	newcomer, name := id.New[id.Operator](), nameFrom(person.Name)
	return postgres.Explain(pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		for _, name := range []string{name, fmt.Sprintf("%s-%x", name, newcomer[12:])} {
			added, err := queries.On(tx).AddProviderOperator(ctx, queries.AddProviderOperatorParams{
				ID: newcomer, Name: name, Roles: person.Roles, Issuer: person.Issuer, Subject: person.Subject, RolesAsOf: person.AsOf,
			})
			if err != nil {
				return err
			}
			if added == 1 {
				act := audit.ByOperator(newcomer, correlationID).Does("operator.join", audit.On(newcomer))
				return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]any{"roles": person.Roles, "issuer": person.Issuer}))
			}
		}
		return nil
	}))
}

var notInNames = regexp.MustCompile(`[^\pL\pN._@-]+`)

// nameFrom fits whatever the provider calls someone to CheckName, and leaves room for an ending.
func nameFrom(called string) string {
	name := fmt.Sprintf("%.55s", strings.Trim(notInNames.ReplaceAllString(typed.Normal(called), "."), "._@-"))
	if name == "" {
		return "operator"
	}
	return name
}
