package recovery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgermark"
)

const (
	// witnessBudget is how long a Kafka or a folder that hangs can keep transfers
	// waiting, once after each start of PostgreSQL or of this process.
	witnessBudget = 3 * time.Second
	admitBudget   = 30 * time.Second
	// A message with an epoch above this is ignored as corrupt, so that adding one to an epoch cannot overflow.
	highestEpoch = 1 << 53
)

// Witnesses know, from outside the database, how far the ledger had come. A disk's
// snapshot looks from inside like any crash, so only they can tell that it has gone back.
// They are this process's memory, the topic's newest messages, and the checkpoints' folder.
type Witnesses struct {
	Cluster kafka.Cluster
	Topic   string
	Folder  seal.Folder   // "" if there is none
	Keys    *keyfile.File // of the seals
	Log     *slog.Logger

	memory atomic.Pointer[ledgermark.Mark]

	checking           sync.Mutex
	checkedServerStart string      // the start of PostgreSQL after which Kafka and the folder were last asked
	kafkaSilent        atomic.Bool // Kafka did not answer then
}

// Observe adds a look at the ledger's mark to a pipeline. Call remember once that has committed.
func (w *Witnesses) Observe(pipeline *pgx.Batch) (remember func()) {
	var seen ledgermark.Mark
	ledgermark.Queue(pipeline, &seen)
	return func() {
		for {
			last := w.memory.Load()
			if last != nil && (last.Epoch > seen.Epoch || last.Epoch == seen.Epoch && last.Commit >= seen.Commit) {
				return
			}
			if w.memory.CompareAndSwap(last, &seen) {
				return
			}
		}
	}
}

// observeNow remembers what other processes, and operators, have committed.
func (w *Witnesses) observeNow(ctx context.Context, pool *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, refreshBudget)
	defer cancel()
	pipeline := &pgx.Batch{}
	remember := w.Observe(pipeline)
	postgres.QueueConfirmation(pipeline) // a commit that no standby had is no loss in a fail-over
	err := pool.SendBatch(ctx, pipeline).Close()
	if err == nil {
		remember()
	}
	return err
}

// CheckNewConnection closes the bank if a new connection leads to a ledger that has gone back. No
// connection outlives a restore, so that happens before the process can write anything.
func (w *Witnesses) CheckNewConnection(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, admitBudget)
	defer cancel()
	now, err := ledgermark.Read(ctx, conn)
	const undefinedTable = "42P01"
	switch {
	case postgres.Code(err) == undefinedTable:
		return errors.New("the schema is older than this program: run `write-service migrate`")
	case err != nil:
		return fmt.Errorf("read the ledger's mark: %v", err) //nolint:errorlint // it is no fault of the statement that wanted a connection
	case now.Server == "": // a standby is rightly behind, and takes no writes
		return nil
	}
	w.checking.Lock()
	defer w.checking.Unlock()
	var gathered evidence
	if last := w.memory.Load(); last != nil {
		gathered.marks = append(gathered.marks, sighting{"this process", *last})
	}
	if w.checkedServerStart == now.Server {
		return w.closeBankIfCommitsLost(ctx, conn, gathered)
	}
	marks, _, kafkaErr := w.askKafka(ctx, witnessBudget)
	if gathered.marks = append(gathered.marks, marks...); kafkaErr != nil {
		w.Log.WarnContext(ctx, "Kafka cannot say whether the ledger has gone back; a relay will ask it before it publishes", "error", kafkaErr)
	}
	if gathered.checkpoint, err = w.askFolder(ctx, conn); err != nil {
		return err
	}
	if err := w.closeBankIfCommitsLost(ctx, conn, gathered); err != nil {
		return err
	}
	w.checkedServerStart = now.Server
	w.kafkaSilent.Store(kafkaErr != nil)
	return nil
}

// ConsultKafka asks Kafka, if it did not answer when the server was first met. A relay
// must not publish until it has, because new messages would bury the evidence.
func (w *Witnesses) ConsultKafka(ctx context.Context, pool *pgxpool.Pool) error {
	if !w.kafkaSilent.Load() {
		return nil
	}
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		marks, _, err := w.askKafka(ctx, admitBudget)
		if err != nil {
			return fmt.Errorf("read the topic's newest messages: %w", err)
		}
		w.checking.Lock()
		defer w.checking.Unlock()
		// The ping shows that PostgreSQL has not started again meanwhile.
		if err := errors.Join(conn.Ping(ctx), w.closeBankIfCommitsLost(ctx, conn.Conn(), evidence{marks: marks})); err != nil {
			return err
		}
		w.kafkaSilent.Store(false)
		return nil
	})
}

// askKafka returns the marks of the topic's newest messages, and the latest of the relay's heartbeats that they have. A watermark is one.
func (w *Witnesses) askKafka(ctx context.Context, budget time.Duration) (marks []sighting, heartbeat time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	payloads, err := w.Cluster.Newest(ctx, w.Topic)
	if errors.Is(err, kafka.ErrForbidden) { // waiting would only keep events back for good
		w.Log.ErrorContext(ctx, "this Kafka user may not read the topic, so it cannot show that the ledger has gone back")
		err = nil
	}
	for _, payload := range payloads {
		var m events.Message
		if json.Unmarshal(payload, &m) == nil && m.Mark.Server != "" && m.Epoch < highestEpoch {
			marks = append(marks, sighting{"Kafka", ledgermark.Mark{Epoch: m.Epoch, Mark: m.Mark}})
			heartbeat = slices.MaxFunc([]time.Time{heartbeat, m.Watermark, m.Heartbeat}, time.Time.Compare)
		}
	}
	return marks, heartbeat, err
}

// askFolder returns the first genuine checkpoint that the folder has and the database
// lacks, if any. A folder that fails is the sealer's to report, and stops no transfer.
func (w *Witnesses) askFolder(ctx context.Context, conn *pgx.Conn) (seal.Checkpoint, error) {
	if w.Folder == "" {
		return seal.Checkpoint{}, nil
	}
	newest, err := seal.Newest(ctx, conn)
	if err != nil {
		return seal.Checkpoint{}, err
	}
	answer := make(chan seal.Checkpoint, 1)
	go func() {
		next, _ := w.Folder.Next(w.Keys.Ring(), newest)
		answer <- next
	}()
	select {
	case next := <-answer:
		// A checkpoint is stored before it is copied, so one that was sealed meanwhile is there by now.
		if newest, err = seal.Newest(ctx, conn); err == nil && next.Number > newest {
			return next, nil
		}
	case <-time.After(witnessBudget):
		w.Log.WarnContext(ctx, "the checkpoints' folder does not answer, so it cannot say whether the ledger has gone back")
	}
	return seal.Checkpoint{}, err
}
