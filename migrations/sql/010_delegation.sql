-- +goose Up

-- An owner's leave for another customer to use an account. The owner's lock guards the row.
CREATE TABLE delegations (
    id          uuid PRIMARY KEY,
    account_id  uuid NOT NULL REFERENCES accounts,
    delegate_id uuid NOT NULL REFERENCES customers,
    daily_cap   bigint NOT NULL CHECK (daily_cap >= 0),
    used_amount bigint NOT NULL CHECK (used_amount >= 0),
    created_at  timestamptz NOT NULL,
    revoked_at  timestamptz,
    usage_day   date NOT NULL,
    access      text NOT NULL CHECK (access IN ('view', 'send'))
);
CREATE UNIQUE INDEX one_delegation_in_force ON delegations (account_id, delegate_id) WHERE revoked_at IS NULL;

CREATE TRIGGER daily_cap_holds BEFORE UPDATE ON delegations FOR EACH ROW
    WHEN (NEW.used_amount > NEW.daily_cap
          AND (NEW.used_amount > OLD.used_amount OR NEW.usage_day <> OLD.usage_day))
    EXECUTE FUNCTION refuse('usage would pass the daily cap');
GRANT SELECT, INSERT, UPDATE (access, daily_cap, used_amount, usage_day, revoked_at) ON delegations TO wonjang_writer;

-- Other people's accounts that the customer may use, as {"acc_...": "view"}, so
-- that one record answers for all their access. The version rises when it changes.
ALTER TABLE customers ADD delegated json;
GRANT UPDATE (delegated) ON customers TO wonjang_writer;
GRANT SELECT (delegated) ON customers TO wonjang_reader;

-- Both are NULL unless a delegate sent it. It then counts against the owner's limits.
ALTER TABLE transfers
    ADD owner_id      uuid,
    ADD delegation_id uuid,
    ADD CONSTRAINT delegate_acts_for_an_owner CHECK ((owner_id IS NULL) = (delegation_id IS NULL));
CREATE INDEX transfers_by_owner ON transfers (owner_id, created_at, id) WHERE owner_id IS NOT NULL;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION check_per_transfer_limit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    passed boolean;
BEGIN
    IF TG_LEVEL = 'ROW' THEN
        passed := NEW.amount > (SELECT per_transfer_limit FROM customers WHERE id = coalesce(NEW.owner_id, NEW.caller_id));
    ELSE
        passed := EXISTS (SELECT FROM new_transfers t
                          WHERE t.usage_day IS NOT NULL
                            AND t.amount > (SELECT per_transfer_limit FROM customers WHERE id = coalesce(t.owner_id, t.caller_id)));
    END IF;
    IF passed THEN
        RAISE check_violation USING MESSAGE = 'transfers: an amount would pass the per-transfer limit';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER per_transfer_limit_holds_after_review AFTER UPDATE ON transfers FOR EACH ROW
    WHEN (OLD.usage_day IS NULL AND NEW.usage_day IS NOT NULL) EXECUTE FUNCTION check_per_transfer_limit();
