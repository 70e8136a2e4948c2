package outbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// errOvertaken means that another relay published a page, and added it to the chain first.
var errOvertaken = errors.New("another relay has published this page")

// readPage reads rows and packs their events into messages. It reads the chain and the
// ledger's mark after the rows, in the same round trip. So the previous page accounts for
// every row that was gone, and the mark covers every row that was there.
func (r Relay) readPage(ctx context.Context, round snapshot, ids []int64) (*page, error) {
	p, pipeline := newPage(round.Epoch, round.Partitions), &pgx.Batch{}
	p.began = round.StartedAt
	var aggregates [][]string
	var payloads [][][]byte
	if len(ids) > 0 {
		p.link.ID = rand.Text()
		pipeline.Queue(`SELECT aggregate_ids, payloads FROM outbox_events WHERE id = ANY($1) ORDER BY id`, ids).Query(func(rows pgx.Rows) error {
			var rowAggregates []string
			var rowPayloads [][]byte
			_, err := pgx.ForEachRow(rows, []any{&rowAggregates, &rowPayloads}, func() error {
				aggregates, payloads = append(aggregates, rowAggregates), append(payloads, rowPayloads)
				return nil
			})
			return err
		})
	}
	pipeline.Queue(`SELECT page + 1, id, server, written_by, record FROM outbox_chain, ledger_mark WHERE only_row`).QueryRow(func(row pgx.Row) error {
		return row.Scan(&p.link.Page, &p.link.After, &p.mark.Server, &p.mark.Commit, &p.mark.Record)
	})
	if err := r.Pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("read the outbox: %w", err)
	}
	for i := range payloads {
		p.add(aggregates[i], payloads[i])
	}
	return p, nil
}

// deletePage deletes rows that Kafka has acknowledged, and adds their page to the chain, for
// the next page to name. If several relays have published the rows, only the first to get here succeeds.
func (r Relay) deletePage(ctx context.Context, p *page, ids []int64) error {
	linked, err := queries.On(r.Pool).DeletePublishedPage(ctx, queries.DeletePublishedPageParams{PageID: p.link.ID, PreviousPageID: p.link.After, RowIDs: ids})
	if err != nil {
		return fmt.Errorf("delete published rows: %w", err)
	}
	if !linked {
		return errOvertaken
	}
	return nil
}
