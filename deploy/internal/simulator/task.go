package simulator

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	bankTimeout     = 5 * time.Second
	bankConnections = 64
)

type taskKind int

const (
	bookSettlement taskKind = iota
	bookReturn
	deliverReturn
	deliverCredit
)

// task is something that the network has yet to do. It outlives a crash.
type task struct {
	*transfer
	kind        taskKind
	number      int
	due         time.Time
	firstAnswer chan verdict // to a delivery; pending if there was none
}

func (t *task) tell(v verdict) {
	select {
	case t.firstAnswer <- v:
	default:
	}
}

func (n *network) runTasks(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.books.wake:
		}
		tasks, err := n.books.takeFreshTasks()
		if err != nil {
			n.log.ErrorContext(ctx, "the books cannot be written", "error", err)
			return
		}
		for _, t := range tasks {
			running.Go(func() {
				if err := n.runTask(ctx, t); err != nil && ctx.Err() == nil {
					n.log.ErrorContext(ctx, "a task failed", "reference", t.Reference, "error", err)
				}
			})
		}
	}
}

func (n *network) runTask(ctx context.Context, t *task) (err error) {
	if !wait.For(ctx, time.Until(t.due)) {
		return ctx.Err()
	}
	var answer verdict
	switch t.kind {
	case deliverReturn:
		answer, err = n.deliver(ctx, t, "returns", writeReturn(t))
	case deliverCredit:
		answer, err = n.deliver(ctx, t, "credits", writeCredit(t))
	case bookSettlement, bookReturn:
	}
	if err != nil {
		return err
	}
	if err := n.books.write(record{Kind: taskDone, Task: t.number, Status: answer.Status}); err != nil {
		return err
	}
	t.tell(answer)
	return nil
}

// deliver has no cap on its tries, since the contract is to send until answered.
func (n *network) deliver(ctx context.Context, t *task, segment string, message []byte) (verdict, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 100*time.Millisecond, time.Second
	var first sync.Once
	return backoff.Retry(ctx, func() (verdict, error) { return n.post(ctx, t.transfer, segment, message) },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) {
			first.Do(func() {
				n.log.WarnContext(ctx, "the bank did not answer, so this will be resent", "to", segment, "reference", t.Reference, "error", err)
				t.tell(pending)
			})
		}))
}

func (n *network) post(ctx context.Context, t *transfer, segment string, message []byte) (verdict, error) {
	url := n.BankURL + "/network/v1/routes/" + t.Route + "/" + segment
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(message))
	if err != nil {
		return verdict{}, err
	}
	request.Header.Set("Content-Type", xmlType)
	request.Header.Set(signatureHeader, sign(n.secrets[t.Route].Ring().Active().Secret, segment, message))
	reply, err := n.toBank.Do(request)
	if err != nil {
		return verdict{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxMessage+1))
	if err != nil {
		return verdict{}, err
	}
	if reply.StatusCode != http.StatusOK {
		return verdict{}, fmt.Errorf("%s: %.300s", reply.Status, body)
	}
	return readAnswer(body, t.Reference)
}
