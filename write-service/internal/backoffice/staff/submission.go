package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Submission is the record of one form that a session has sent. With it, a form is
// carried out once, however often it is sent and whichever instances it reaches.
type Submission struct {
	stored  *queries.Queries
	session []byte
	name    string
}

// Reserve reports whether the form is this request's to carry out, because no other has reserved it.
func (s Submission) Reserve(ctx context.Context) (bool, error) {
	added, err := s.stored.ReserveSubmission(ctx, s.session, s.name)
	return added == 1, err
}

// Release lets a form that has done nothing be sent again.
func (s Submission) Release(ctx context.Context) error {
	return s.stored.ReleaseSubmission(ctx, s.session, s.name)
}

// Finish keeps what the operator is told of the form's result, as JSON.
func (s Submission) Finish(ctx context.Context, receipt []byte) error {
	return s.stored.SetSubmissionReceipt(ctx, queries.SetSubmissionReceiptParams{SessionID: s.session, Name: s.name, Receipt: receipt})
}

// Receipt returns what Finish has kept, or nil if the form is not finished.
func (s Submission) Receipt(ctx context.Context) ([]byte, error) {
	receipt, err := s.stored.GetSubmissionReceipt(ctx, s.session, s.name)
	if problem.IsMissing(err) {
		return nil, nil
	}
	return receipt, err
}
