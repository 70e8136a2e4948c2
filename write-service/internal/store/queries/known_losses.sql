-- name: GetKnownLosses :one
SELECT s.epoch, k.before_epoch, k.checkpoint FROM ledger_state s JOIN known_losses k USING (only_row) WHERE k.only_row;

-- name: RecordLoss :exec
-- Raises the epoch to the latest that a witness has seen, and notes the checkpoint that the ledger lacks, if any.
WITH known AS (
    UPDATE known_losses SET checkpoint = @checkpoint_hash::text WHERE only_row AND @checkpoint_hash::text <> ''
)
UPDATE ledger_state SET epoch = greatest(epoch, @seen_epoch::bigint) WHERE only_row;
