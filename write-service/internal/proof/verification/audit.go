package verification

import (
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

type auditKey struct{ Object, Event uuid.UUID }

// checkAudit finds the records that have been forged or changed, whether or not they have been sealed.
func (v Verifier) checkAudit(ctx context.Context, at *auditKey, r *Report) (more bool, err error) {
	records, err := audittrail.Page(ctx, v.Pool, at.Object, at.Event, pageSize+1)
	records, next := splitPage(records)
	for _, record := range v.Trail.Forged(records) {
		r.find(Audit, record.ID, "the record of %.40q on %.20s_%s does not match its keyed hash", record.Action, record.ObjectType, id.AppendBare(nil, record.Object))
	}
	r.Checked.AuditEvents += int64(len(records))
	if next != nil {
		*at = auditKey{next.Object, uuid.UUID(next.ID)}
	}
	return next != nil, err
}
