-- +goose Up

-- The rows that exist already meet these wider rules, so nothing has to be scanned.
ALTER TABLE approvals
    ADD obsolete_reason text NOT NULL DEFAULT '', -- why it can no longer apply
    DROP CONSTRAINT approvals_status_check,
    ADD CONSTRAINT approvals_status_check CHECK (status IN ('pending', 'approved', 'rejected', 'obsolete', 'withdrawn')) NOT VALID,
    DROP CONSTRAINT decision_has_a_decider,
    ADD CONSTRAINT decision_has_a_decider CHECK (status = 'obsolete' OR (status IN ('pending', 'withdrawn')) = (decided_by IS NULL)) NOT VALID;
GRANT UPDATE (obsolete_reason) ON approvals TO wonjang_writer;

ALTER TABLE claims
    ADD obsolete_reason text NOT NULL DEFAULT '', -- why it needs no verdict
    ADD repayment       text NOT NULL DEFAULT 'outstanding', -- of a claim that is won: that, 'repaid' or 'unrecovered'
    DROP CONSTRAINT claims_status_check,
    ADD CONSTRAINT claims_status_check CHECK (status IN ('open', 'awaiting_verdict', 'won', 'lost', 'obsolete')) NOT VALID;
GRANT UPDATE (obsolete_reason, repayment) ON claims TO wonjang_writer;

INSERT INTO jobs (name) VALUES ('end_stale_work');
