-- +goose Up

-- What is known of a device besides what a transfer reads. A device has a row only once there is something to put in it.
CREATE TABLE device_details (
    device_id   uuid PRIMARY KEY REFERENCES devices,
    customer_id uuid NOT NULL,
    revoked_at  timestamptz,
    label       text NOT NULL,
    step_up_key bytea -- P-256, SPKI DER. If there is one, it alone signs the device's step-ups.
);
CREATE INDEX device_details_by_customer ON device_details (customer_id);
GRANT SELECT, INSERT, UPDATE (revoked_at, label, step_up_key) ON device_details TO wonjang_writer;

ALTER TABLE notification_queue
    DROP CONSTRAINT notification_queue_kind_check,
    ADD CHECK (kind IN ('sent', 'received', 'failed', 'returned', 'reversed', 'enrolled', 'revoked')) NOT VALID; -- every older row is one of these
ALTER TABLE notified_transfers ADD revoked_at timestamptz;
GRANT UPDATE (revoked_at) ON notified_transfers TO wonjang_writer;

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
                        ('reversed', n.reversed_at), ('enrolled', n.enrolled_at), ('revoked', n.revoked_at)) d (kind, at)
    WHERE n.transfer_id = transfer AND d.at IS NOT NULL
$$;
-- +goose StatementEnd
