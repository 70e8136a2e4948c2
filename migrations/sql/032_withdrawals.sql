-- +goose Up

ALTER TABLE approvals
    ADD statement_id uuid, -- that is to be withdrawn, or whose line asked for a resolution
    DROP CONSTRAINT request_is_whole,
    ADD CONSTRAINT request_is_whole CHECK (
        (kind = 'adjustment') = (direction IS NOT NULL) AND (kind = 'resolution') = (outcome IS NOT NULL)
        AND (kind NOT IN ('reversal', 'resolution') OR transfer_id IS NOT NULL)
        AND CASE WHEN kind IN ('device', 'operator') THEN access IS NOT NULL AND amount = 0
                 WHEN kind = 'withdrawal' THEN statement_id IS NOT NULL AND amount = 0
                 ELSE account_id IS NOT NULL AND amount BETWEEN 1 AND 9007199254740991 END) NOT VALID; -- every older row is whole
CREATE INDEX approvals_by_statement ON approvals (statement_id) WHERE statement_id IS NOT NULL;
CREATE INDEX approved_withdrawals ON approvals (statement_id) WHERE kind = 'withdrawal' AND status = 'approved';
