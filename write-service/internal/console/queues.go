package console

import (
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

var (
	unknownQueue   = transferQueue("unknown", opsclient.SearchTransfersParams{Status: new("UNKNOWN")})
	attentionQueue = transferQueue("attention", opsclient.SearchTransfersParams{NeedsAttention: new(true)})
)

func transferQueue(name string, search opsclient.SearchTransfersParams) listing {
	return listing{
		name: name, headings: []string{"transfer", "age", "status", "destination", "amount", "attention", "next_action"},
		fetch: func(v *visit, p part) ([]row, *string, error) {
			wanted := search
			wanted.Cursor, wanted.Limit = p.cursor, p.limit
			reply, err := v.api.SearchTransfersWithResponse(v.ctx(), &wanted)
			if err != nil {
				return nil, nil, err
			}
			return rowsOf(reply.JSON200.Items, func(t opsclient.Transfer) row {
				return row{[]cell{
					transferLink(t.TransferID), v.since(t.CreatedAt), v.statusOf(t), destinationOf(t), v.amount(t.Amount, t.Currency),
					plain(v.word("attention", t.Attention)), soon(given(t.NextActionAt)),
				}, v.buttonsOf(t)}
			}), reply.JSON200.NextCursor, nil
		},
	}
}

var reviewQueue = listing{
	name: "reviews", statuses: []string{"pending", "approved", "rejected", "expired", anyStatus},
	headings: []string{"transfer", "age", "status", "rules", "destination", "amount", "memo", "expires", "decided_by"},
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListReviewsWithResponse(v.ctx(), &opsclient.ListReviewsParams{
			Status: optional[opsclient.ReviewStatus](p.status), Cursor: p.cursor, Limit: p.limit,
		})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, v.reviewRow), reply.JSON200.NextCursor, nil
	},
}

func (v *visit) reviewRow(r opsclient.Review) (shown row) {
	status := v.pill("status", r.Status)
	if r.Shadow {
		status.Note = v.say("review.shadow")
	}
	shown.Cells = []cell{
		transferLink(r.TransferID), v.since(r.CreatedAt), status, plain(v.word("grade", r.Grade)).noting(strings.Join(r.Rules, ", ")),
		destinationOf(r.Transfer), v.amount(r.Transfer.Amount, r.Transfer.Currency), typed(r.Transfer.Memo),
		soon(given(r.ExpiresAt)), plain(v.nameOf(given(r.DecidedBy))),
	}
	if r.Status == opsclient.ReviewStatusPending {
		shown.Buttons = v.offer(r.ReviewID, v.subjectOf(r.Transfer), approveReview, rejectReview)
	}
	return shown
}

var deadLetters = listing{
	name: "notifications", headings: []string{"transfer", "age", "kind", "tries", "last_error"}, actions: []action{resendAll},
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListNotificationsWithResponse(v.ctx(), &opsclient.ListNotificationsParams{Status: new("dead"), Cursor: p.cursor, Limit: p.limit})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, func(n opsclient.Notification) row {
			return row{
				[]cell{transferLink(n.TransferID).noting(n.DeviceID), v.since(n.UpdatedAt), plain(v.word("notification", n.Kind)), count(n.Tries), code(n.LastError)},
				v.offer(n.NotificationID, "", resendOne),
			}
		}), reply.JSON200.NextCursor, nil
	},
}
