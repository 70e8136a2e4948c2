-- +goose Up

-- Money that a back end has set aside in an account. While a hold is open, what is left of it is part
-- of the account's reserved_amount. The account's lock guards its holds.
CREATE TABLE holds (
    id              uuid PRIMARY KEY,
    account_id      uuid NOT NULL,
    service_id      uuid NOT NULL,
    amount          bigint NOT NULL,
    captured_amount bigint NOT NULL,
    placed_at       timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    ended_at        timestamptz,
    key_digest      bytea NOT NULL, -- which finds its row of service_requests
    status          text NOT NULL CHECK (status IN ('open', 'captured', 'released', 'expired')),
    currency        text NOT NULL,
    description     text NOT NULL,
    CONSTRAINT gives_no_more_than_it_held CHECK (captured_amount >= 0 AND captured_amount <= amount),
    CONSTRAINT open_until_it_ends CHECK ((status = 'open') = (ended_at IS NULL))
);
CREATE INDEX holds_by_account ON holds (account_id, status, id);
CREATE INDEX holds_by_status ON holds (status, id);
CREATE INDEX open_holds_by_expiry ON holds (expires_at) WHERE status = 'open';
CREATE TRIGGER ends_once BEFORE UPDATE OF status, captured_amount ON holds
    FOR EACH ROW WHEN (old.status <> 'open' OR new.captured_amount < old.captured_amount)
    EXECUTE FUNCTION refuse('a hold that has ended stays as it is, and a capture is undone only by another transaction');
GRANT SELECT, INSERT, UPDATE (status, captured_amount, ended_at) ON holds TO wonjang_writer;

ALTER TABLE voucher_legs
    ADD hold_id uuid, -- that it captures
    ADD keep_rest boolean NOT NULL DEFAULT false;
CREATE INDEX voucher_legs_by_hold ON voucher_legs (hold_id, sequence_no) WHERE hold_id IS NOT NULL;

-- Removes the descriptions of the holds on the accounts of a customer who is being erased, and the hashes that would confirm a guess at them.
-- +goose StatementBegin
CREATE FUNCTION erase_from_holds(leaver uuid) RETURNS void LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    WITH erased AS (
        UPDATE holds h SET description = '' FROM pending_erasures p JOIN customers c ON c.id = p.customer_id
        WHERE p.customer_id = leaver AND h.account_id = ANY (c.account_ids) AND h.description <> ''
        RETURNING h.service_id, h.key_digest
    )
    UPDATE service_requests r SET request_hash = substr(r.request_hash, 1, 16) FROM erased e
    WHERE (r.service_id, r.key_digest) = (e.service_id, e.key_digest);
END;
-- +goose StatementEnd
REVOKE EXECUTE ON FUNCTION erase_from_holds FROM PUBLIC;
GRANT EXECUTE ON FUNCTION erase_from_holds TO wonjang_writer;
