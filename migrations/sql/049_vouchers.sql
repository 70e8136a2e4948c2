-- +goose Up

-- What a back end said about a ledger transaction that it posted. The entries fix who got how much, and
-- are sealed. The words are here, where they can be erased.
CREATE TABLE vouchers (
    id          uuid PRIMARY KEY, -- the same as its ledger transaction's
    service_id  uuid NOT NULL,
    posted_at   timestamptz NOT NULL,
    reverses    uuid,
    key_digest  bytea NOT NULL, -- which finds its row of service_requests
    currency    text NOT NULL,
    description text NOT NULL
);
CREATE INDEX vouchers_by_time ON vouchers (posted_at, id);
CREATE UNIQUE INDEX vouchers_by_original ON vouchers (reverses) WHERE reverses IS NOT NULL;
GRANT SELECT, INSERT ON vouchers TO wonjang_writer;
GRANT SELECT (id, description) ON vouchers TO wonjang_reader;

CREATE TABLE voucher_legs (
    id             uuid PRIMARY KEY, -- which its notification has in place of a transfer's
    transaction_id uuid NOT NULL,
    account_id     uuid NOT NULL,
    sequence_no    bigint NOT NULL, -- of its entry
    amount         bigint NOT NULL,
    posted_at      timestamptz NOT NULL,
    position       integer NOT NULL, -- in the request, from 0
    direction      text NOT NULL,
    description    text NOT NULL, -- empty if it has none but its transaction's
    CONSTRAINT one_leg_for_each_position UNIQUE (transaction_id, position),
    CONSTRAINT one_leg_for_each_entry UNIQUE (account_id, sequence_no)
);
CREATE INDEX voucher_legs_by_time ON voucher_legs (account_id, posted_at, transaction_id);
GRANT SELECT, INSERT ON voucher_legs TO wonjang_writer;
GRANT SELECT (id, account_id, sequence_no, description) ON voucher_legs TO wonjang_reader;

CREATE TABLE voucher_metadata (
    transaction_id uuid NOT NULL,
    posted_at      timestamptz NOT NULL,
    key            text COLLATE "C" NOT NULL,
    value          text COLLATE "C" NOT NULL,
    PRIMARY KEY (transaction_id, key)
);
CREATE INDEX voucher_metadata_by_value ON voucher_metadata (key, value, posted_at, transaction_id);
GRANT SELECT, INSERT ON voucher_metadata TO wonjang_writer;

-- The answer that each of a back end's idempotency keys got in the ledger. The back end's lock guards its rows.
CREATE TABLE service_requests (
    service_id     uuid NOT NULL,
    object_id      uuid, -- what it made; NULL if it was declined
    key_digest     bytea NOT NULL, -- the key itself may be made from a customer's external id
    request_hash   bytea NOT NULL, -- 16 bytes for its money, and 16 for its words until those are erased
    refusal_code   text NOT NULL,
    refusal_detail text NOT NULL,
    refusal_field  text NOT NULL,
    PRIMARY KEY (service_id, key_digest),
    CONSTRAINT made_or_declined CHECK ((object_id IS NULL) = (refusal_code <> ''))
);
CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON service_requests
    FOR EACH STATEMENT EXECUTE FUNCTION refuse('rows are never deleted; a key is kept for ever');
GRANT SELECT, INSERT ON service_requests TO wonjang_writer;

-- Removes the words of some vouchers that have a leg of a customer who is being erased. Where another
-- customer has a leg too, the words are theirs as well, and only those that name the leaver go.
-- +goose StatementBegin
CREATE FUNCTION erase_from_vouchers(leaver uuid, among uuid[]) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    WITH theirs AS (
        SELECT v.id, v.service_id, v.key_digest, c.account_ids, nullif(name_key(c.name), '') AS name, c.external_id,
               NOT EXISTS (SELECT FROM voucher_legs l JOIN accounts a ON a.id = l.account_id JOIN customers other ON other.id = a.owner_id
                           WHERE l.transaction_id = v.id AND other.erased_at IS NULL) AS alone
        FROM pending_erasures p JOIN customers c ON c.id = p.customer_id, vouchers v
        WHERE p.customer_id = leaver AND v.id = ANY (among)
          AND EXISTS (SELECT FROM voucher_legs l WHERE l.transaction_id = v.id AND l.account_id = ANY (c.account_ids))
    ), descriptions AS (
        UPDATE vouchers v SET description = '' FROM theirs t
        WHERE v.id = t.id AND (t.alone OR strpos(name_key(v.description), t.name) > 0 OR strpos(v.description, t.external_id) > 0)
    ), of_legs AS (
        UPDATE voucher_legs l SET description = '' FROM theirs t
        WHERE l.transaction_id = t.id AND l.description <> '' AND (t.alone OR l.account_id = ANY (t.account_ids)
              OR strpos(name_key(l.description), t.name) > 0 OR strpos(l.description, t.external_id) > 0)
    ), metadata AS ( -- name_key keeps 200 characters, so a value is read in pieces that overlap by the longest name
        DELETE FROM voucher_metadata m USING theirs t
        WHERE m.transaction_id = t.id AND (t.alone OR strpos(m.key || ' ' || m.value, t.external_id) > 0
              OR EXISTS (SELECT FROM generate_series(1, 501, 100) start WHERE strpos(name_key(substr(m.key || ' ' || m.value, start, 200)), t.name) > 0))
    ), hashes AS ( -- which would confirm a guess at the words
        UPDATE service_requests r SET request_hash = substr(r.request_hash, 1, 16) FROM theirs t
        WHERE (r.service_id, r.key_digest) = (t.service_id, t.key_digest)
    )
    UPDATE notification_queue q SET body = convert_to((convert_from(q.body, 'UTF8')::jsonb #- '{data,description}')::text, 'UTF8')
    FROM theirs t JOIN voucher_legs l ON l.transaction_id = t.id WHERE q.transfer_id = l.id;
END;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION erase_from_vouchers FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_vouchers TO wonjang_writer;

-- This comes last, since it stops transfers until the script ends. It reads no row.
ALTER TABLE ledger_transactions
    ALTER transfer_id DROP NOT NULL,
    ADD CONSTRAINT payment_has_a_transfer CHECK (transfer_id IS NOT NULL OR kind IN ('posting', 'reversal', 'opening')) NOT VALID;
