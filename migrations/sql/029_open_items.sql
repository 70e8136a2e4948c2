-- +goose Up

-- The bank's accounts for money that has nowhere to go yet, and for what it has given up.
INSERT INTO accounts (id, number, currency)
SELECT gen_random_uuid(), name || '-' || currency, currency
FROM accounts, unnest(ARRAY['suspense', 'losses']) AS name
WHERE number >= 'funding-' AND number < 'funding.' AND owner_id IS NULL;

-- What makes up the receivable and suspense accounts. The lock of account_id guards a row.
CREATE TABLE open_items (
    id          uuid PRIMARY KEY, -- an advance's is the same as its transfer's
    transfer_id uuid NOT NULL,    -- the payment that it arose from
    account_id  uuid NOT NULL REFERENCES accounts, -- which that payment left
    customer_id uuid NOT NULL REFERENCES customers,
    amount      bigint NOT NULL,
    outstanding bigint NOT NULL CHECK (outstanding >= 0),
    written_off bigint NOT NULL DEFAULT 0 CHECK (written_off >= 0),
    created_at  timestamptz NOT NULL,
    in_doubt    boolean NOT NULL DEFAULT false, -- a debit adjustment may have been meant to collect it
    kind        text NOT NULL CHECK (kind IN ('advance', 'suspense')),
    cause       text NOT NULL,
    currency    text NOT NULL,
    CONSTRAINT clears_no_more_than_its_amount CHECK (outstanding + written_off <= amount)
);
CREATE INDEX open_items_by_customer ON open_items (customer_id);
CREATE INDEX open_items_by_transfer ON open_items (transfer_id);
CREATE INDEX outstanding_items ON open_items (id) WHERE outstanding > 0;
GRANT SELECT, INSERT, UPDATE (outstanding, written_off) ON open_items TO wonjang_writer;

-- Each advance so far is a debit of a receivable account, and only a return has repaid any.
INSERT INTO open_items (id, transfer_id, account_id, customer_id, amount, outstanding, created_at, kind, cause, currency, in_doubt)
SELECT t.id, t.id, source.id, source.owner_id, e.amount, CASE t.status WHEN 'REVERSED' THEN 0 ELSE e.amount END, e.posted_at, 'advance', 'paid_late', t.currency,
       EXISTS (SELECT FROM approvals debit JOIN accounts debited ON debited.id = debit.account_id
               WHERE debited.owner_id = source.owner_id AND debit.currency = t.currency AND debit.direction = 'debit'
                 AND debit.status = 'approved' AND debit.decided_at >= e.posted_at)
FROM ledger_entries e
JOIN ledger_transactions x ON x.id = e.transaction_id
JOIN transfers t ON t.id = x.transfer_id
JOIN accounts source ON source.id = t.source_account_id
WHERE e.account_id = ANY (ARRAY(SELECT id FROM accounts WHERE number >= 'receivable-' AND number < 'receivable.' AND owner_id IS NULL))
  AND e.direction = 'debit';

ALTER TABLE approvals ADD open_item_id uuid; -- that a collection, a placement or a write-off clears
