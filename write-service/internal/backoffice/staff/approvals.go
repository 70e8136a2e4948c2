package staff

import (
	"cmp"
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/erasure"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// approverWait is how long an approver waits for a statement's breaks to go, or for a customer to be erased.
const approverWait = 2 * time.Second

var errRecallRefused = problem.New(problem.Conflict, "recall_refused", "The other bank has refused to send the money back.")

// Recalling reports whether approving a request has asked another bank for money that is not back yet.
func Recalling(approved opsmodel.Approval) bool {
	return !approved.RecallID.IsZero() && approved.RecallStatus != string(transfer.RecallReturned)
}

// decideRequest approves or rejects a request. Approving the reversal of a transfer to
// another bank starts a recall, which the result names even if that bank has refused it.
func decideRequest(verdict approval.Status) handler[None, opsmodel.Approval] {
	return func(s Services, ctx context.Context, act audit.Act, _ Request[None]) (view opsmodel.Approval, err error) {
		request, err := s.Requests.Find(ctx, id.Approval(act.Object.ID))
		if err != nil {
			return view, err
		}
		if verdict == approval.Approved { // the job that does this may be behind, or switched off
			if request, err = s.Requests.LapseIfStale(ctx, act.Origin, request); err != nil {
				return view, err
			}
		}
		decide, err := s.prepareVerdict(ctx, act, request, verdict)
		if err != nil {
			return view, err
		}
		outcome, err := groupcommit.Do(ctx, s.Committer, decide)
		if err != nil {
			return view, err
		}

		if verdict == approval.Approved {
			s.afterApproval(ctx, act, request)
		}

		view = s.approvalView(outcome.Approval, id.Operator(act.Actor), true)
		if t := outcome.SentBack; !t.ID.IsZero() {
			view.SendBack = sendBackView(s.Dispatcher.Send(ctx, t, &payment.Order{Transfer: t}, time.Now(), act.CorrelationID))
		}
		if t := outcome.Transfer; verdict == approval.Approved && request.Kind == approval.Reversal && t.Rail == transfer.Interbank {
			view.RecallID, view.RecallStatus = id.Recall(t.ID), string(t.RecallStatus())
			if t.RecallStatus() == transfer.RecallRefused {
				return view, errRecallRefused
			}
		}
		return view, nil
	}
}

func (s Services) withdrawRequest(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Approval, error) {
	withdrawn, err := s.Requests.Withdraw(ctx, act)
	if err != nil {
		return opsmodel.Approval{}, err
	}
	return s.approvalView(withdrawn, id.Operator(act.Actor), true), nil
}

// prepareVerdict returns the command that decides a request, with the rows that it must declare.
func (s Services) prepareVerdict(ctx context.Context, act audit.Act, request approval.Approval, verdict approval.Status) (decide *correction.Verdict, err error) {
	if request.Status == approval.Pending && verdict == approval.Approved {
		if err := s.Roster.CheckChecker(ctx, request, id.Operator(act.Actor)); err != nil {
			return nil, err
		}
	}
	if restsOnStatement := !request.Break.IsZero() || request.Kind == approval.Resolution; restsOnStatement && verdict == approval.Approved {
		if err := s.Statements.DiscountWithdrawn(ctx, act.Origin); err != nil {
			return nil, err
		}
	}
	decide = &correction.Verdict{Act: act, Request: request, Verdict: verdict, BankCode: s.BankCode}
	takesEffect := request.Status == approval.Pending && verdict == approval.Approved
	switch {
	case request.Kind.CorrectsTransfer():
		decide.About, err = tables.FindTransfer(ctx, s.Pool, request.Transfer)
	case request.Kind == approval.SendBack && takesEffect:
		decide.SendBack, err = s.Requests.FindSendBack(ctx, request.Request)
	case request.Kind == approval.Erasure && takesEffect: // money may have come back to them since it was asked for
		err = cmp.Or(erasure.CheckNothingUnfinished(ctx, s.Pool, request.Access.Customer))
	case request.Kind.ClearsItem():
		decide.Item, err = tables.FindOpenItem(ctx, s.Pool, request.OpenItem)
	case request.Kind == approval.Booking && takesEffect:
		decide.Break, err = s.breakToBook(ctx, act, request.Break)
	}
	return decide, err
}

// afterApproval does the part of an approval that lies outside the ledger's commit.
func (s Services) afterApproval(ctx context.Context, act audit.Act, request approval.Approval) {
	// The approval stands whatever happens here: a job finishes what is cut short, as the work on a large file or a long history is.
	soon, cancel := context.WithTimeout(ctx, approverWait)
	defer cancel()
	switch request.Kind {
	case approval.Booking:
		s.clearBooked(ctx, act, request.Break)
	case approval.Withdrawal:
		_ = s.Statements.Withdraw(soon, act.Origin, request.Statement)
	case approval.Erasure:
		_ = erasure.Eraser{Pool: s.Pool, Trail: s.Trail}.Erase(soon, act.Origin, request.Access.Customer)
	default:
	}
}

func (s Services) listApprovals(ctx context.Context, reader operator.Operator, wanted Selection[Status, id.Approval]) (Page[opsmodel.Approval, id.Approval], error) {
	return s.pageOfApprovals(reader, wanted, func(before id.Approval, limit int) ([]approval.Approval, error) {
		return s.Requests.List(ctx, approval.Status(wanted.Filter), before, limit)
	})
}

func (s Services) listAdjustments(ctx context.Context, reader operator.Operator, wanted Selection[Status, id.Approval]) (Page[opsmodel.Approval, id.Approval], error) {
	return s.pageOfApprovals(reader, wanted, func(before id.Approval, limit int) ([]approval.Approval, error) {
		return tables.ListAdjustments(ctx, s.Pool, approval.Status(wanted.Filter), before, limit)
	})
}

func (s Services) pageOfApprovals(
	reader operator.Operator, wanted Selection[Status, id.Approval], fetch func(before id.Approval, limit int) ([]approval.Approval, error),
) (page Page[opsmodel.Approval, id.Approval], err error) {
	if wanted.Filter != "" && !opsmodel.ApprovalStatus(wanted.Filter).Valid() {
		return page, problem.Field("status", "must be pending, approved, rejected, obsolete or withdrawn")
	}
	return pageByID(wanted, fetch, func(a approval.Approval) (id.Approval, opsmodel.Approval) {
		return a.ID, s.approvalView(a, reader.ID, reader.SeesUnmasked())
	})
}

func (s Services) getApproval(ctx context.Context, reader operator.Operator, wanted id.Approval) (opsmodel.Approval, error) {
	found, err := s.Requests.Find(ctx, wanted)
	if err != nil {
		return opsmodel.Approval{}, err
	}
	return s.approvalView(found, reader.ID, reader.SeesUnmasked()), nil
}

func (s Services) approvalView(a approval.Approval, reader id.Operator, unmasked bool) opsmodel.Approval {
	view := opsmodel.Approval{
		ApprovalID: a.ID, Kind: string(a.Kind), Status: opsmodel.ApprovalStatus(a.Status), Reason: freeText(a.Reason, unmasked),
		RequestedBy: a.RequestedBy, CreatedAt: a.CreatedAt.UTC(), DecidedBy: a.DecidedBy, DecidedAt: utc(a.DecidedAt),
		AccountID: a.Account, Direction: opsmodel.Direction(a.Direction), Amount: a.Amount, Currency: a.Currency,
		TransferID: a.Transfer, Outcome: opsmodel.Outcome(a.Outcome), Attempt: a.Attempt, OpenItemID: a.OpenItem, StatementID: a.Statement,
		BreakID: a.Break, ImportID: a.Import, BookTo: a.BookTo, BankCode: a.BankCode, ObsoleteReason: a.ObsoleteReason,
		CustomerID: a.Access.Customer, DeviceID: a.Device, Name: a.Access.Name, InvitationHalf: s.Roster.HalfFor(a, reader),
	}
	for _, role := range a.Access.Roles {
		view.Roles = append(view.Roles, opsmodel.Role(role))
	}
	if a.Kind.IsForBackEnd() {
		describeBackEnd(&view, a)
	}
	if a.Kind == approval.Device {
		view.KeySHA256, view.StepUpKeySHA256 = a.Access.Key.Fingerprint(), a.Access.StepUpKey.Fingerprint()
		view.Label = freeText(a.Access.Label, unmasked)
	}
	return view
}
