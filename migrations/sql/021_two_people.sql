-- +goose Up

-- The device that sent a transfer which then had to wait. Revoking the device stops it.
ALTER TABLE transfers ADD device_id uuid;

-- A request can also ask for access: a customer's device, or a new operator. Those move no money,
-- and have no account, no currency and an amount of zero.
ALTER TABLE approvals
    ADD access    json, -- whom it is for, and with which key or roles
    ADD device_id uuid, -- that approving it enrolled
    ALTER account_id DROP NOT NULL,
    DROP CONSTRAINT approvals_kind_check,
    DROP CONSTRAINT approvals_amount_check,
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind = 'adjustment') = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator') THEN access IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount BETWEEN 1 AND 9007199254740991 END) NOT VALID; -- every older row is whole
GRANT UPDATE (device_id) ON approvals TO wonjang_writer;

-- The device whose signature let this one in, if it was not enrolled by staff.
ALTER TABLE devices ADD enrolled_by uuid;

-- The device that gave a delegation its terms. Revoking the device ends it.
ALTER TABLE delegations ADD device_id uuid;
GRANT UPDATE (device_id) ON delegations TO wonjang_writer;

-- A notification is about a transfer or a new device, and transfer_id is the id of either.
ALTER TABLE notification_queue
    DROP CONSTRAINT notification_queue_kind_check,
    ADD CHECK (kind IN ('sent', 'received', 'failed', 'returned', 'reversed', 'enrolled')) NOT VALID;
ALTER TABLE notified_transfers ADD reversed_at timestamptz, ADD enrolled_at timestamptz;
GRANT UPDATE (reversed_at, enrolled_at) ON notified_transfers TO wonjang_writer;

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
                        ('reversed', n.reversed_at), ('enrolled', n.enrolled_at)) d (kind, at)
    WHERE n.transfer_id = transfer AND d.at IS NOT NULL
$$;
-- +goose StatementEnd

-- The idempotency keys of requests that create something other than a transfer or an approval.
CREATE TABLE request_keys (
    caller_id       uuid NOT NULL,
    object_id       uuid NOT NULL, -- the id of what the request creates, chosen before it does
    idempotency_key text COLLATE "C" NOT NULL,
    request_hash    bytea NOT NULL,
    PRIMARY KEY (caller_id, idempotency_key)
);
GRANT SELECT, INSERT ON request_keys TO wonjang_writer;
