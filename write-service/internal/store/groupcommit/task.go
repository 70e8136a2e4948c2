package groupcommit

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

// maxRuns bounds how often a command may find that it needs more rows.
const maxRuns = 3

// task is a command of any type on its way through batches.
type task struct {
	needs       []func(*book.Needs) // the command's own Need, and any that it has added with NeedAlso
	decide      func(*book.Book) (any, error)
	weight      int
	traceparent string // empty unless its request is being traced
}

func (t *task) need(needs *book.Needs) {
	for _, need := range t.needs {
		need(needs)
	}
}

// Do runs a command, and returns its result once that is durable. A refusal comes with
// whatever result the command gave for it. The work is runBatch's, on the queue's goroutine.
func Do[Result any](ctx context.Context, c *Committer, command book.Command[Result]) (Result, error) {
	t := &task{
		needs:  []func(*book.Needs){command.Need},
		decide: func(b *book.Book) (any, error) { return book.Decide(b, command) },
		weight: 1,
	}
	if weighted, ok := command.(book.Weighted); ok {
		t.weight = weighted.Weight()
	}
	out, err := c.do(ctx, t)
	result, _ := out.(Result) // there is none if the command did not commit
	return result, err
}

func (c *Committer) do(ctx context.Context, t *task) (result any, err error) {
	queueDepth.Inc()
	defer queueDepth.Dec()
	defer prometheus.NewTimer(commitSeconds).ObserveDuration()
	ctx, span := telemetry.Start(ctx, "commit", trace.SpanKindInternal)
	if span.IsRecording() {
		t.traceparent = telemetry.Traceparent(ctx)
	}
	for range maxRuns {
		result, err = c.run(ctx, t)
		more, needsMore := errors.AsType[*book.NeedsMore](err)
		if !needsMore {
			break
		}
		t.needs = append(t.needs, more.Need)
	}
	telemetry.End(span, err)
	return result, err
}

// Record adds an event to the audit trail, and returns once that is durable.
func (c *Committer) Record(ctx context.Context, event audit.Event) error {
	_, err := c.do(ctx, &task{weight: 1, decide: func(b *book.Book) (any, error) {
		b.Record(event)
		return nil, nil
	}})
	return err
}
