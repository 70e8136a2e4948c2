-- +goose Up

-- The columns of limits and usage are now those in won. This has the same for each other currency
-- that the customer has used, or has limits of their own in, as
-- {"USD": {"set": {...}, "lowered": {...}, "usage": {"day", "amount"}, "per_transfer", "daily"}}.
-- The last two are the limits that the latest transfer met, which come from the policy file.
ALTER TABLE customers ADD currencies jsonb;
GRANT UPDATE (currencies) ON customers TO wonjang_writer;

-- Where the amount was counted, and so where a failure gives it back. NULL is with the
-- customer's won, as was every transfer before this script, whatever its currency.
ALTER TABLE transfers ADD usage_currency text;
GRANT UPDATE (usage_currency) ON transfers TO wonjang_writer;

-- +goose StatementBegin
CREATE FUNCTION check_daily_limits() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM jsonb_each(NEW.currencies) AS each (currency, entry),
                   LATERAL (SELECT (entry #>> '{usage,amount}')::bigint, OLD.currencies -> currency -> 'usage') AS u (used, was)
               WHERE used < 0
                  OR used > (entry ->> 'daily')::bigint
                     AND (used > (was ->> 'amount')::bigint OR entry #> '{usage,day}' IS DISTINCT FROM was -> 'day')) THEN
        RAISE check_violation USING MESSAGE = 'customers: usage would pass the daily limit of a currency, or be negative';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION check_per_transfer_limit() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    passed boolean;
BEGIN
    IF TG_LEVEL = 'ROW' THEN
        passed := NEW.amount > (SELECT CASE WHEN NEW.usage_currency IS NULL THEN per_transfer_limit
                                            ELSE coalesce((currencies -> NEW.currency ->> 'per_transfer')::bigint, 0) END
                                FROM customers WHERE id = coalesce(NEW.owner_id, NEW.caller_id));
    ELSE
        passed := EXISTS (SELECT FROM new_transfers t
                          WHERE t.usage_day IS NOT NULL
                            AND t.amount > (SELECT CASE WHEN t.usage_currency IS NULL THEN per_transfer_limit
                                                        ELSE coalesce((currencies -> t.currency ->> 'per_transfer')::bigint, 0) END
                                            FROM customers WHERE id = coalesce(t.owner_id, t.caller_id)));
    END IF;
    IF passed THEN
        RAISE check_violation USING MESSAGE = 'transfers: an amount would pass the per-transfer limit';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A transfer in won does not set this column, and so does not run the trigger.
CREATE TRIGGER daily_limits_hold BEFORE UPDATE OF currencies ON customers FOR EACH ROW EXECUTE FUNCTION check_daily_limits();
