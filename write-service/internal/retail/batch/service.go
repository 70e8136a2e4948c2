package batch

import (
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// Bank is the settings that batches are judged by.
type Bank struct {
	payment.Rules
	BankCode string
}

// Service takes batches and carries them on, in one process.
type Service struct {
	Bank
	Pool *pgxpool.Pool
	// Committer is for batches alone, so that other customers' transfers never queue behind a chunk.
	Committer *groupcommit.Committer

	woken chan struct{}
}

// NewService returns a service. Its batches wait until some process runs a Runner.
func NewService(bank Bank, pool *pgxpool.Pool, committer *groupcommit.Committer) *Service {
	return &Service{Bank: bank, Pool: pool, Committer: committer, woken: make(chan struct{}, 1)}
}

// Wake tells this process's runner, if it has one, that there is work. Other runners find that when they next look.
func (s *Service) Wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// RailTo returns the way that a line travels.
func (k Bank) RailTo(destination transfer.Destination) transfer.Rail {
	if destination.BankCode == k.BankCode {
		return transfer.Internal
	}
	return transfer.Interbank
}

// allowedByMode returns how many lines, from the first on, the operating mode lets go.
func (k Bank) allowedByMode(b *book.Book, lines []bulk.Line) int {
	first := slices.IndexFunc(lines, func(line bulk.Line) bool {
		return !payment.ModeAllowsPaying(b, k.RailTo(line.Destination), line.Destination)
	})
	if first < 0 {
		return len(lines)
	}
	return first
}

// need declares a stored batch, and the account whose lock guards it.
func need(needs *book.Needs, about bulk.Batch) {
	book.Accounts.Need(needs, about.Source)
	book.Batches.Need(needs, about.ID)
}

func save(b *book.Book, batch bulk.Batch) bulk.Batch {
	batch = batch.Changed(b.Now)
	book.Batches.Put(b, batch)
	return batch
}
