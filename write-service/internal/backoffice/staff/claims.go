package staff

import (
	"context"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

const longestEvidence = 2000

func (s Services) attachEvidence(ctx context.Context, act audit.Act, r Request[opsmodel.Note]) (opsmodel.Claim, error) {
	if err := typed.CheckText(r.Body.Note, longestEvidence); err != nil {
		return opsmodel.Claim{}, problem.Field("note", err.Error())
	}
	fresh := id.New[id.Claim]() // evidence has no id, so this only tells a repeat from a first try
	reserved, err := idToCreate(ctx, s.Pool, act, r.Key, fresh)
	if err != nil {
		return opsmodel.Claim{}, err
	}
	changed, err := s.Claims.Attach(ctx, act, r.Body.Note, reserved != fresh)
	if err != nil {
		return opsmodel.Claim{}, err
	}
	return s.claimView(ctx, changed, true)
}

func (s Services) recordVerdict(ctx context.Context, act audit.Act, r Request[opsmodel.Verdict]) (opsmodel.Claim, error) {
	var checks problem.Checks
	if !r.Body.Verdict.Valid() {
		checks.Field("verdict", errors.New("must be won or lost"))
	}
	if !r.Body.DecidedBy.Valid() {
		checks.Field("decided_by", errors.New("must be recipient or bank"))
	}
	checks.Field("note", typed.CheckText(r.Body.Note, longestEvidence))
	if err := checks.Err(); err != nil {
		return opsmodel.Claim{}, err
	}
	changed, err := s.Claims.Record(ctx, act, claim.Status(r.Body.Verdict), claim.Source(r.Body.DecidedBy), r.Body.Note)
	if err != nil {
		return opsmodel.Claim{}, err
	}
	return s.claimView(ctx, changed, true)
}

func (s Services) closeClaim(ctx context.Context, act audit.Act, r Request[opsmodel.Note]) (opsmodel.Claim, error) {
	if err := typed.CheckText(r.Body.Note, longestEvidence); err != nil {
		return opsmodel.Claim{}, problem.Field("note", err.Error())
	}
	changed, err := s.Claims.CloseUnrecovered(ctx, act, r.Body.Note)
	if err != nil {
		return opsmodel.Claim{}, err
	}
	return s.claimView(ctx, changed, true)
}

// ClaimFilter says which claims a list is for. The zero filter matches all.
type ClaimFilter struct {
	Status    Status
	Repayment string // "outstanding", or empty for any
}

func (s Services) listClaims(ctx context.Context, reader operator.Operator, wanted Selection[ClaimFilter, id.Claim]) (page Page[opsmodel.Claim, id.Claim], err error) {
	filter := claim.Filter{Outstanding: wanted.Filter.Repayment != ""}
	if filter.Status, err = parseStatus(wanted.Filter.Status, claim.Statuses); err != nil {
		return page, err
	}
	if filter.Outstanding && (claim.Repayment(wanted.Filter.Repayment) != claim.Outstanding || filter.Status != "" && filter.Status != claim.Won) {
		return page, problem.Field("repayment", "must be outstanding, and goes with no status but won")
	}
	return pageByID(wanted,
		func(before id.Claim, limit int) ([]opsmodel.Claim, error) {
			cases, err := s.Claims.List(ctx, filter, before, limit)
			views := make([]opsmodel.Claim, len(cases))
			for i := 0; i < len(cases) && err == nil; i++ {
				views[i], err = s.claimView(ctx, cases[i], reader.SeesUnmasked())
			}
			return views, err
		},
		func(view opsmodel.Claim) (id.Claim, opsmodel.Claim) { return view.ClaimID, view })
}

func (s Services) getClaim(ctx context.Context, reader operator.Operator, wanted id.Claim) (opsmodel.Claim, error) {
	found, err := s.Claims.Find(ctx, wanted)
	if err != nil {
		return opsmodel.Claim{}, err
	}
	return s.claimView(ctx, found, reader.SeesUnmasked())
}

func (s Services) claimView(ctx context.Context, c claim.Case, unmasked bool) (_ opsmodel.Claim, err error) {
	var obstacle claim.Obstacle
	if c.Repayment() == claim.Outstanding {
		obstacle, c.Approval, err = s.Claims.ObstacleTo(ctx, c)
	}
	return opsmodel.Claim{
		ClaimID: c.ID, TransferID: c.Transfer.ID, CustomerID: c.Claimant, Status: opsmodel.ClaimStatus(c.Status), Reason: freeText(c.Reason, unmasked),
		Evidence: viewsOf(c.Evidence, func(e claim.Evidence) opsmodel.Evidence {
			return opsmodel.Evidence{At: e.At, OperatorID: e.Operator, Note: freeText(e.Note, unmasked)}
		}),
		DecidedBy: string(c.DecidedBy), ApprovalID: c.Approval, Transfer: transferView(c.Transfer, unmasked),
		Repayment: string(c.Repayment()), Obstacle: string(obstacle), ObsoleteReason: c.ObsoleteReason,
		CreatedAt: c.CreatedAt.UTC(), UpdatedAt: c.UpdatedAt.UTC(),
	}, err
}
