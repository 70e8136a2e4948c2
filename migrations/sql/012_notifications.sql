-- +goose Up

-- Notifications that the push gateway has yet to accept. The consumer adds none while
-- many are pending, so only dead letters can make this large.
CREATE TABLE notification_queue (
    transfer_id uuid NOT NULL,
    due_at      timestamptz,                        -- the next try, or the end of a lease; NULL for a dead letter
    changed_at  timestamptz NOT NULL DEFAULT now(), -- when it was queued, or last failed
    tries       integer NOT NULL DEFAULT 0,         -- rises with each claim, and so fences a lost lease
    kind        text COLLATE "C" NOT NULL CHECK (kind IN ('sent', 'received', 'failed', 'returned')),
    last_error  text NOT NULL DEFAULT '',
    body        bytea NOT NULL,
    PRIMARY KEY (transfer_id, kind)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX notifications_by_time ON notification_queue (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX dead_letters ON notification_queue (transfer_id, kind) WHERE due_at IS NULL;

-- When the gateway accepted each of a transfer's notifications. This is kept for ever,
-- and a row for each transfer takes half the space of a row for each notification.
CREATE TABLE notified_transfers (
    transfer_id uuid PRIMARY KEY,
    sent_at     timestamptz,
    received_at timestamptz,
    failed_at   timestamptz,
    returned_at timestamptz
);

-- A transfer's notifications, from both tables. One statement moves a notification
-- from the first to the second, so no snapshot misses it.
-- +goose StatementBegin
CREATE FUNCTION notifications_of(transfer uuid)
RETURNS TABLE (kind text, status text, changed_at timestamptz, due_at timestamptz, tries integer, last_error text)
LANGUAGE sql STABLE AS $$
    SELECT q.kind, CASE WHEN q.due_at IS NULL THEN 'dead' ELSE 'pending' END, q.changed_at, q.due_at, q.tries, q.last_error
    FROM notification_queue q WHERE q.transfer_id = transfer
    UNION ALL
    SELECT d.kind, 'delivered', d.at, NULL, 0, ''
    FROM notified_transfers n,
        LATERAL (VALUES ('sent', n.sent_at), ('received', n.received_at), ('failed', n.failed_at), ('returned', n.returned_at)) d (kind, at)
    WHERE n.transfer_id = transfer AND d.at IS NOT NULL
$$;
-- +goose StatementEnd

GRANT SELECT, INSERT, UPDATE (due_at, changed_at, tries, last_error), DELETE ON notification_queue TO wonjang_writer;
GRANT SELECT, INSERT, UPDATE (sent_at, received_at, failed_at, returned_at) ON notified_transfers TO wonjang_writer;
