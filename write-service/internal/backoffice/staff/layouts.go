package staff

import (
	"context"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// RouteLayout is a route's layout, which the console shows one answer at a time.
type RouteLayout struct {
	opsmodel.RouteLayout
	Answers []statement.Answer `json:"-"`
}

// LayoutCorrection takes one answer out of a layout, and puts another in. Either is left out if it has no choice.
type LayoutCorrection struct{ Old, New statement.Answer }

func (s Services) getLayout(ctx context.Context, reader operator.Operator, route string) (RouteLayout, error) {
	if _, known := s.Network.Routes[route]; !known {
		return RouteLayout{}, problem.Missing("route")
	}
	found, err := reconcile.FindLayout(ctx, s.Pool, route)
	return routeLayoutView(route, found, reader.SeesUnmasked()), err
}

func (s Services) setLayout(ctx context.Context, act audit.Act, r Request[opsmodel.Layout]) (RouteLayout, error) {
	sent := statement.Layout{
		Columns: r.Body.Columns, States: r.Body.States, Kinds: r.Body.Kinds,
		Fee: r.Body.Fee, Zone: r.Body.Zone, DateOrder: r.Body.DateOrder, Debits: r.Body.Debits, Accounts: r.Body.Accounts,
	}
	return s.changeLayout(ctx, act, r.ID, func(statement.Layout) (statement.Layout, error) { return sent, sent.Check() })
}

func (s Services) correctLayout(ctx context.Context, act audit.Act, r Request[LayoutCorrection]) (RouteLayout, error) {
	return s.changeLayout(ctx, act, r.ID, func(saved statement.Layout) (statement.Layout, error) {
		answers := slices.DeleteFunc(saved.Answers(), func(a statement.Answer) bool { return a == r.Body.Old })
		if r.Body.New.Choice != "" {
			answers = append(answers, r.Body.New)
		}
		return reconcile.Answering(answers...)(statement.Layout{})
	})
}

func (s Services) changeLayout(ctx context.Context, act audit.Act, route string, change reconcile.LayoutChange) (RouteLayout, error) {
	if _, known := s.Network.Routes[route]; !known {
		return RouteLayout{}, problem.Missing("route")
	}
	saved, err := s.Statements.ChangeLayout(ctx, act, route, change)
	return routeLayoutView(route, saved, true), err
}

func routeLayoutView(route string, saved reconcile.RouteLayout, unmasked bool) RouteLayout {
	layout, answers := layoutView(saved.Layout, unmasked)
	return RouteLayout{opsmodel.RouteLayout{Route: route, Layout: layout, SetBy: saved.SetBy, SetAt: saved.SetAt}, answers}
}

func layoutView(l statement.Layout, unmasked bool) (opsmodel.Layout, []statement.Answer) {
	l.Accounts = accountsView(l.Accounts, unmasked)
	return opsmodel.Layout{
		Columns: l.Columns, States: l.States, Kinds: l.Kinds, Fee: l.Fee, Zone: l.Zone, DateOrder: l.DateOrder, Debits: l.Debits, Accounts: l.Accounts,
	}, l.Answers()
}

func accountsView(accounts []string, unmasked bool) []string {
	if unmasked || len(accounts) == 0 {
		return accounts
	}
	return viewsOf(accounts, func(account string) string { return strings.ToValidUTF8(maskNumber(account), "") })
}

// QuestionViews returns what a person has to say before a file can be read. Only the file's sender sees them.
func QuestionViews(questions []statement.Question) []opsmodel.LayoutQuestion {
	return viewsOf(questions, func(q statement.Question) opsmodel.LayoutQuestion {
		return opsmodel.LayoutQuestion{
			Topic: string(q.Topic), Subject: q.Subject, Heading: q.Heading, Text: q.Message.String(), Samples: q.Samples, Choices: q.Choices, Suggestion: q.Suggestion,
		}
	})
}
