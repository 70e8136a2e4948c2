package staff

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func (s Services) listPeriods(ctx context.Context, _ operator.Operator, _ None) ([]opsmodel.HistoryPeriod, error) {
	all, err := queries.On(s.Pool).ListPeriods(ctx)
	return viewsOf(all, func(p queries.ListPeriodsRow) opsmodel.HistoryPeriod {
		return opsmodel.HistoryPeriod{
			Number: p.Number, State: p.State, Bytes: p.Bytes, OpenedAt: p.OpenedAt, EndedAt: p.EndedAt, ArchivedAt: p.ArchivedAt,
		}
	}), err
}
