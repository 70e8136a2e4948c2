package verification

import (
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/audit"
)

type auditKey struct{ Object, Event uuid.UUID }

// checkAudit names the records that the service did not write as they stand, sealed or not.
func (v Verifier) checkAudit(ctx context.Context, at *auditKey, r *Report) (more bool, err error) {
	records, next, err := page[audit.Stored](ctx, v.Pool, audit.Select+`WHERE (object_id, id) >= ($1, $2) ORDER BY object_id, id LIMIT $3`,
		[16]byte(at.Object), [16]byte(at.Event))
	for _, record := range v.Trail.Forged(records) {
		r.find(Audit, record.ID, "the record of %.40q on %.20s_%s does not match its keyed hash", record.Action, record.ObjectType, id.AppendBare(nil, record.Object))
	}
	r.Checked.AuditEvents += int64(len(records))
	if next != nil {
		*at = auditKey{next.Object, uuid.UUID(next.ID)}
	}
	return next != nil, err
}
