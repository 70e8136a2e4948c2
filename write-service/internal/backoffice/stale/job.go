// Package stale takes out of the operators' queues the work that can no longer be done.
package stale

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

const (
	jobName = "end_stale_work"
	// perRun is how many requests one run looks at, and how many claims it ends. A longer queue takes several runs.
	perRun = 500
)

// Job returns the job that ends the requests and claims which can no longer apply. It reads the queues, and no history.
func Job(requests correction.Requests, claims claim.Registry) job.Job {
	origin := audit.BySystem(jobName)
	before := id.Approval(uuid.Max) // where this worker's previous run stopped
	return job.Job{Name: jobName, Every: 5 * time.Second, Work: func(ctx context.Context, _ job.Run) (failures error) {
		pending, err := requests.List(ctx, approval.Pending, before, perRun)
		if err != nil {
			return err
		}
		if before = id.Approval(uuid.Max); len(pending) == perRun {
			before = pending[perRun-1].ID
		}
		for _, each := range pending { // one that cannot be judged holds up no other
			if _, err := requests.LapseIfStale(ctx, origin, each); err != nil && failures == nil {
				failures = fmt.Errorf("request %s: %w", each.ID, err)
			}
		}
		return errors.Join(failures, claims.EndOvertaken(ctx, origin, perRun))
	}}
}
