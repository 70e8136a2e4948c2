package reconcile

import (
	"context"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// OtherRoute is a sign that a file is being uploaded for the wrong route.
type OtherRoute struct {
	Route      string
	References int    // of the file's, which are unknown on its own route and belong to this one
	Account    string // that the file names, if it is this route's
}

// checkRoute adds a warning to a file that an operator has sent, for each other route that its references or accounts belong to.
// It goes by the first batch of the file's lines, which is enough to tell.
func (m *matcher) checkRoute(ctx context.Context, staged *stage, s *Statement) (others []OtherRoute, err error) {
	if m.isFetching() {
		return nil, nil
	}
	db := staged.table.DB()
	references, err := staged.firstReferences(ctx)
	if err != nil {
		return nil, err
	}
	elsewhere, err := m.countOnOtherRoutes(ctx, db, references)
	if err != nil {
		return nil, err
	}
	rows, err := queries.On(db).ListRouteAccounts(ctx)
	accountsOf := map[string][]string{}
	for _, row := range rows {
		accountsOf[row.Route] = row.Accounts
	}
	for _, route := range slices.Sorted(maps.Keys(m.Network.Routes)) {
		other := OtherRoute{Route: route, References: elsewhere[route]}
		if other.References > 0 {
			s.Warnings = append(s.Warnings, statement.OtherRoute(other.References, route, m.route))
		}
		for _, account := range s.Reading.Accounts {
			wasRead := len(s.Reading.Layout.Accounts) == 0 || statement.HasAccount(s.Reading.Layout.Accounts, account)
			if wasRead && statement.HasAccount(accountsOf[route], account) && !statement.HasAccount(accountsOf[m.route], account) {
				other.Account = account
				s.Warnings = append(s.Warnings, statement.OtherRoutesAccount(account, route, m.route))
			}
		}
		if other.References > 0 || other.Account != "" {
			others = append(others, other)
		}
	}
	s.Reading.Warnings = s.Warnings
	return others, err
}

// countOnOtherRoutes returns, for each other route, how many of some references are its own and unknown on this one.
func (m *matcher) countOnOtherRoutes(ctx context.Context, db postgres.DB, references []string) (map[string]int, error) {
	ours, err := m.loadOurSides(ctx, db, references)
	if err != nil {
		return nil, err
	}
	references = slices.DeleteFunc(references, func(reference string) bool { return !ours[reference].transfer.IsZero() })
	var named []id.Transfer
	for _, reference := range references {
		named = append(named, transferNamed(reference))
	}
	sent, err := matching.Transfers(ctx, db, slices.DeleteFunc(named, id.Transfer.IsZero))
	if err != nil {
		return nil, err
	}
	elsewhere := map[string]int{}
	for route := range m.Network.Routes {
		if route == m.route {
			continue
		}
		credits, err := matching.Credits(ctx, db, route, references)
		if err != nil {
			return nil, err
		}
		elsewhere[route] = len(credits)
		for _, t := range sent {
			elsewhere[route] += min(len(attemptsOn(t, route)), 1)
		}
	}
	return elsewhere, nil
}
