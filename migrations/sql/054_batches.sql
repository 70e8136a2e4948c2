-- +goose Up

-- Commits lock these first. Taken later, they would be waited for by a commit that has the table of transfers, which this script needs.
LOCK TABLE customers, accounts IN EXCLUSIVE MODE;

-- A customer's request to pay many accounts. Its lines start in order, and each becomes
-- a transfer. The lock of the source account guards the row, apart from its lease.
CREATE TABLE batches (
    id                uuid PRIMARY KEY,
    customer_id       uuid NOT NULL REFERENCES customers, -- who sent it
    source_account_id uuid NOT NULL REFERENCES accounts,
    device_id         uuid NOT NULL,
    session_id        uuid NOT NULL,
    owner_id          uuid, -- of the account, if a delegate sent it
    delegation_id     uuid,
    decided_by        uuid REFERENCES operators,
    total_amount      bigint NOT NULL,
    held_amount       bigint NOT NULL, -- for the lines that have yet to start
    version           bigint NOT NULL,
    created_at        timestamptz NOT NULL,
    finished_at       timestamptz,
    expires_at        timestamptz, -- of its review
    leased_until      timestamptz, -- by a runner
    lines             integer NOT NULL CHECK (lines BETWEEN 1 AND 10000),
    started           integer NOT NULL, -- how many lines have become transfers
    posted            integer NOT NULL, -- how many of those were paid
    declined          integer NOT NULL, -- and how many failed
    idempotency_key   text COLLATE "C" NOT NULL,
    request_hash      bytea NOT NULL,
    money_digest      bytea NOT NULL, -- of who gets how much; its audit record has it too
    currency          text NOT NULL,
    stop_reason       text NOT NULL, -- why no more of it will go
    review            text NOT NULL CHECK (review IN ('', 'pending', 'approved', 'rejected', 'expired', 'cancelled')),
    rules             text[] NOT NULL,
    interrupted       boolean NOT NULL, -- it was waiting when the bank closed, after a promotion or a restore
    CONSTRAINT one_batch_for_each_key UNIQUE (customer_id, idempotency_key),
    CONSTRAINT counts_fit_the_lines CHECK (posted >= 0 AND declined >= 0 AND posted + declined <= started AND started <= lines),
    CONSTRAINT holds_for_what_waits CHECK (held_amount BETWEEN 0 AND total_amount AND (held_amount > 0) = (started < lines AND stop_reason = '')),
    CONSTRAINT starts_only_once_approved CHECK (started = 0 OR review IN ('', 'approved')),
    CONSTRAINT batch_verdict_has_an_operator CHECK ((review IN ('approved', 'rejected')) = (decided_by IS NOT NULL))
) WITH (fillfactor = 70);
CREATE INDEX batches_by_customer ON batches (customer_id, id);
CREATE INDEX batches_by_owner ON batches (owner_id, id) WHERE owner_id IS NOT NULL;
CREATE INDEX batches_under_review ON batches (id) WHERE review = 'pending';
CREATE INDEX waiting_batches ON batches (source_account_id) WHERE held_amount > 0;
GRANT SELECT, INSERT, UPDATE (decided_by, held_amount, version, finished_at, leased_until, started, posted, declined, stop_reason, review, interrupted) ON batches TO wonjang_writer;

-- A batch's payments, as they were asked for. A foreign key would run a query for each.
CREATE TABLE batch_lines (
    batch_id       uuid NOT NULL,
    transfer_id    uuid NOT NULL, -- that it becomes, if it starts
    amount         bigint NOT NULL CHECK (amount > 0),
    number         integer NOT NULL, -- from 1
    bank_code      text NOT NULL,
    account_number text NOT NULL,
    memo           text NOT NULL,
    PRIMARY KEY (batch_id, number)
);
GRANT SELECT, INSERT ON batch_lines TO wonjang_writer;

-- Like erase_from_transfers, it can only remove text, and only that of a customer who is being erased:
-- all of their own batch's, and in someone else's the memos that name them.
-- +goose StatementBegin
CREATE FUNCTION erase_from_batch(leaver uuid, batch uuid) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    WITH erased AS (
        SELECT leaver IN (b.customer_id, b.owner_id) AS own, nullif(name_key(c.name), '') AS name,
               ARRAY(SELECT a.number FROM accounts a WHERE a.id = ANY (c.account_ids)) AS numbers
        FROM pending_erasures p JOIN customers c ON c.id = p.customer_id, batches b WHERE p.customer_id = leaver AND b.id = batch
    ), memos AS (
        UPDATE batch_lines l SET memo = '' FROM erased e
        WHERE l.batch_id = batch AND l.memo <> '' AND (e.own OR l.account_number = ANY (e.numbers) AND strpos(name_key(l.memo), e.name) > 0)
        RETURNING l.number
    )
    UPDATE batches b
    SET request_hash = CASE WHEN EXISTS (SELECT FROM memos) THEN '' ELSE b.request_hash END,
        idempotency_key = CASE b.customer_id WHEN leaver THEN 'erased ' || gen_random_uuid() ELSE b.idempotency_key END
    WHERE b.id = batch AND EXISTS (SELECT FROM erased);
END;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION erase_from_batch FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_batch TO wonjang_writer;

ALTER TABLE notification_queue
    DROP CONSTRAINT notification_queue_kind_check,
    ADD CHECK (kind IN ('sent', 'received', 'failed', 'returned', 'reversed', 'enrolled', 'revoked', 'accepted', 'finished')) NOT VALID; -- every older row is one of these
ALTER TABLE notified_transfers ADD accepted_at timestamptz, ADD finished_at timestamptz;
GRANT UPDATE (accepted_at, finished_at) ON notified_transfers TO wonjang_writer;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION notifications_of(transfer uuid)
RETURNS TABLE (kind text, status text, changed_at timestamptz, due_at timestamptz, tries integer, last_error text)
LANGUAGE sql STABLE AS $$
    SELECT q.kind, CASE WHEN q.due_at IS NULL THEN 'dead' ELSE 'pending' END, q.changed_at, q.due_at, q.tries, q.last_error
    FROM notification_queue q WHERE q.transfer_id = transfer
    UNION ALL
    SELECT d.kind, 'delivered', d.at, NULL, 0, ''
    FROM notified_transfers n,
        LATERAL (VALUES ('sent', n.sent_at), ('received', n.received_at), ('failed', n.failed_at), ('returned', n.returned_at),
                        ('reversed', n.reversed_at), ('enrolled', n.enrolled_at), ('revoked', n.revoked_at),
                        ('accepted', n.accepted_at), ('finished', n.finished_at)) d (kind, at)
    WHERE n.transfer_id = transfer AND d.at IS NOT NULL
$$;
-- +goose StatementEnd

ALTER TABLE transfers
    ADD batch_id uuid; -- of which it is a line
