package verification

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// checkAudit finds the records that have been forged or changed, whether or not they have been sealed.
// It returns what the records are about.
func (v Verifier) checkAudit(ctx context.Context, commits sealedrows.Range, r *Report) (touched, error) {
	records, err := audittrail.WrittenBy(ctx, v.Pool, commits.From, commits.To)
	for _, record := range v.Trail.Forged(records) {
		r.find(Audit, record.ID, "the record of %.40q on %.20s_%s does not match its keyed hash", record.Action, record.ObjectType, id.AppendBare(nil, record.Object))
	}
	r.Checked.AuditEvents += int64(len(records))
	objects := touched{}
	for _, record := range records {
		objects.add(record.ObjectType, record.Object)
	}
	return objects, err
}
