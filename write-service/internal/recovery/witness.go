package recovery

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/seal"
)

const (
	// witnessBudget is how long a Kafka or a folder that hangs can keep transfers
	// waiting, once after each start of PostgreSQL or of this process.
	witnessBudget = 3 * time.Second
	admitBudget   = 30 * time.Second
	// highestEpoch is beyond any time, and leaves room to count on.
	highestEpoch = 1 << 53
)

// Witnesses know, from outside the database, how far the ledger had come. A disk's
// snapshot looks from inside like any crash, so only they can tell that it has gone back.
// They are this process's memory, the topic's newest messages, and the checkpoints' folder.
type Witnesses struct {
	Cluster kafka.Cluster
	Topic   string
	Folder  seal.Folder       // "" if there is none
	Key     ed25519.PublicKey // of the seals
	Log     *slog.Logger

	memory atomic.Pointer[Mark]

	hearing sync.Mutex
	asked   string      // the run of the server for which Kafka and the folder were last asked
	unheard atomic.Bool // Kafka did not answer then
}

// Mark is the newest commit that the ledger had at some moment.
type Mark struct {
	Epoch int64
	events.Mark
}

const markSQL = `SELECT epoch, server, written_by, record FROM ledger_mark`

func (m *Mark) scan(row pgx.Row) error { return row.Scan(&m.Epoch, &m.Server, &m.Commit, &m.Record) }

// Observe adds a look at the ledger's mark to a pipeline. Call remember once that has committed.
func (w *Witnesses) Observe(pipeline *pgx.Batch) (remember func()) {
	var seen Mark
	pipeline.Queue(markSQL).QueryRow(seen.scan)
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

// refresh remembers what other processes, and operators, have committed.
func (w *Witnesses) refresh(ctx context.Context, pool *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, lookBudget)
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

// Admit closes the bank if a new connection leads to a ledger that has gone back. No
// connection outlives a restore, so that happens before the process can write anything.
func (w *Witnesses) Admit(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, admitBudget)
	defer cancel()
	var now Mark
	const undefinedTable = "42P01"
	switch err := now.scan(conn.QueryRow(ctx, markSQL)); {
	case postgres.Code(err) == undefinedTable:
		return errors.New("the schema is older than this program: run `write-service migrate`")
	case err != nil:
		return fmt.Errorf("read the ledger's mark: %v", err) //nolint:errorlint // it is no fault of the statement that wanted a connection
	case now.Server == "": // a standby is rightly behind, and takes no writes
		return nil
	}
	w.hearing.Lock()
	defer w.hearing.Unlock()
	var heard evidence
	if last := w.memory.Load(); last != nil {
		heard.marks = append(heard.marks, testimony{"this process", *last})
	}
	if w.asked == now.Server {
		return w.judge(ctx, conn, heard)
	}
	marks, unheard := w.askKafka(ctx, witnessBudget)
	if heard.marks = append(heard.marks, marks...); unheard != nil {
		w.Log.WarnContext(ctx, "Kafka cannot say whether the ledger has gone back; a relay will ask it before it publishes", "error", unheard)
	}
	var err error
	if heard.checkpoint, err = w.askFolder(ctx, conn); err != nil {
		return err
	}
	if err := w.judge(ctx, conn, heard); err != nil {
		return err
	}
	w.asked = now.Server
	w.unheard.Store(unheard != nil)
	return nil
}

// HearKafka asks Kafka, if it did not answer when the server was first met. A relay
// must not publish until it has, because new messages would bury the evidence.
func (w *Witnesses) HearKafka(ctx context.Context, pool *pgxpool.Pool) error {
	if !w.unheard.Load() {
		return nil
	}
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		marks, err := w.askKafka(ctx, admitBudget)
		if err != nil {
			return fmt.Errorf("read the topic's newest messages: %w", err)
		}
		w.hearing.Lock()
		defer w.hearing.Unlock()
		// The ping shows that this is still the run of the server that is being asked about.
		if err := errors.Join(conn.Ping(ctx), w.judge(ctx, conn.Conn(), evidence{marks: marks})); err != nil {
			return err
		}
		w.unheard.Store(false)
		return nil
	})
}

func (w *Witnesses) askKafka(ctx context.Context, budget time.Duration) (marks []testimony, err error) {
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
			marks = append(marks, testimony{"Kafka", Mark{m.Epoch, m.Mark}})
		}
	}
	return marks, err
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
		next, _ := w.Folder.Next(w.Key, newest)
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
