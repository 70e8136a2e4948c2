package staff

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/rotation"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

func (s Services) listKeys(ctx context.Context, _ operator.Operator, _ None) ([]opsmodel.BankKey, error) {
	keys, err := rotation.List(ctx, s.Pool)
	return viewsOf(keys, func(k rotation.Record) opsmodel.BankKey {
		return opsmodel.BankKey{Name: k.Name, Fingerprint: k.ID, State: opsmodel.BankKeyState(k.State), Since: k.Since, LastUsedAt: k.LastUsedAt}
	}), err
}
