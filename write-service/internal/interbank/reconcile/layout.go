package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// RouteLayout is how a route's uploads are read. One operator can change it, so
// it has no say in how the statements that are fetched from the network are read.
type RouteLayout struct {
	Layout statement.Layout
	SetBy  id.Operator // zero if nobody has said anything yet
	SetAt  time.Time
}

// LayoutChange returns the layout that is to replace a route's present one.
type LayoutChange func(statement.Layout) (statement.Layout, error)

// Answering returns the change that adds some answers to a layout.
func Answering(answers ...statement.Answer) LayoutChange {
	return func(layout statement.Layout) (_ statement.Layout, err error) {
		for _, a := range answers {
			if layout, err = layout.With(a.Topic, a.Subject, a.Choice); err != nil {
				break
			}
		}
		return layout, err
	}
}

// LayoutObject is what the audit records of a route's layout are about.
func LayoutObject(route string) audit.Object { return audit.Named("layout", route) }

// FindLayout returns a route's layout, which is empty until one is saved.
func FindLayout(ctx context.Context, db postgres.DB, route string) (RouteLayout, error) {
	row, err := queries.On(db).GetLayout(ctx, route)
	if errors.Is(err, pgx.ErrNoRows) {
		return RouteLayout{}, nil
	} else if err != nil {
		return RouteLayout{}, err
	}
	found := RouteLayout{SetBy: row.LayoutSetBy, SetAt: row.LayoutSetAt}
	err = json.Unmarshal(row.Layout, &found.Layout)
	return found, err
}

// ChangeLayout saves a route's layout. The statements that are already stored stay as they were read.
func (r *Reconciler) ChangeLayout(ctx context.Context, act audit.Act, route string, change LayoutChange) (saved RouteLayout, err error) {
	m := r.matcherOutsideJob(route, act.Origin)
	err = m.withRouteLock(ctx, func(tx pgx.Tx) error {
		if err := m.addRoute(ctx, tx); err != nil {
			return err
		}
		if err := m.saveLayout(ctx, tx, act, change); err != nil {
			return err
		}
		saved, err = FindLayout(ctx, tx, route)
		return err
	})
	return saved, postgres.Explain(err)
}

// saveLayout needs the route's lock, so that two people's answers are both kept.
func (m *matcher) saveLayout(ctx context.Context, tx pgx.Tx, act audit.Act, change LayoutChange) error {
	before, err := FindLayout(ctx, tx, m.route)
	if err != nil {
		return err
	}
	after, err := change(before.Layout)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(after, json.Deterministic(true))
	if err != nil {
		return err
	}
	added, removed := answersOnlyIn(after, before.Layout), answersOnlyIn(before.Layout, after)
	if len(added)+len(removed) > 0 {
		if err := queries.On(tx).SetLayout(ctx, queries.SetLayoutParams{Route: m.route, Layout: encoded, SetBy: act.Actor}); err != nil {
			return err
		}
	}
	return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]any{"route": m.route, "added": added, "removed": removed}))
}

// answersOnlyIn returns, for an audit record, what one layout says and another does not.
func answersOnlyIn(one, other statement.Layout) (only []map[string]string) {
	others := other.Answers()
	for _, a := range one.Answers() {
		if slices.Contains(others, a) {
			continue
		}
		if a.Topic == statement.TopicAccount {
			a.Choice = mask.NumbersIn(a.Choice)
		}
		only = append(only, map[string]string{"topic": string(a.Topic), "subject": a.Subject, "choice": a.Choice})
	}
	return only
}

// layoutFor returns the layout to read a file with.
func (m *matcher) layoutFor(ctx context.Context, file File) (statement.Layout, error) {
	if m.isFetching() {
		return statement.Layout{}, nil
	}
	saved, err := FindLayout(ctx, m.Pool, m.route)
	if err != nil {
		return statement.Layout{}, err
	}
	return Answering(file.Answers...)(saved.Layout)
}
