-- +goose Up

-- The bank's accounts for what the network charges it, and for what its position there earns.
INSERT INTO accounts (id, number, currency, type)
SELECT gen_random_uuid(), chart.name || '-' || currency, currency, chart.type
FROM accounts, (VALUES ('fees', 'expense'), ('interest', 'income')) AS chart (name, type)
WHERE number >= 'funding-' AND number < 'funding.' AND owner_id IS NULL;

ALTER TABLE breaks
    ADD booking_transfer_id uuid,
    ADD booked_amount bigint NOT NULL DEFAULT 0, -- negative when money left the bank; part of the bank's side from then on
    ADD booked_to text NOT NULL DEFAULT '', -- the name of one of the bank's own accounts
    ADD CONSTRAINT books_no_more_than_the_difference CHECK (
        (booked_amount = 0) = (booking_transfer_id IS NULL)
        AND booked_amount BETWEEN least(theirs - ours, 0) AND greatest(theirs - ours, 0)) NOT VALID; -- no older row is booked
CREATE INDEX booked_breaks ON breaks (route, reference) WHERE booked_amount <> 0;
GRANT UPDATE (booking_transfer_id, booked_amount, booked_to) ON breaks TO wonjang_writer;

-- What a booking leaves in suspense has no customer, and its account_id is the suspense account.
ALTER TABLE open_items
    ALTER customer_id DROP NOT NULL,
    DROP CONSTRAINT open_items_kind_check,
    ADD CONSTRAINT open_items_kind_check CHECK (kind IN ('advance', 'suspense', 'suspense_debit')) NOT VALID,
    ADD CONSTRAINT only_a_booking_has_no_customer CHECK ((customer_id IS NULL) = (cause = 'booked')) NOT VALID; -- every older row passes both

ALTER TABLE approvals
    ADD break_id uuid, -- that is to be booked
    ADD book_to text NOT NULL DEFAULT '', -- the name of the bank's own account that a booking or a write-off goes to
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind IN ('adjustment', 'booking')) = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL) AND (kind <> 'booking' OR break_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator') THEN access IS NOT NULL AND amount = 0
                 WHEN kind = 'withdrawal' THEN statement_id IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount BETWEEN 1 AND 9007199254740991 END) NOT VALID; -- every older row is whole
