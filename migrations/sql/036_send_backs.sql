-- +goose Up

ALTER TABLE approvals
    ADD bank_code text NOT NULL DEFAULT '', -- to which a send-back goes
    ADD CONSTRAINT send_back_names_its_money CHECK (kind <> 'send_back' OR transfer_id IS NOT NULL OR break_id IS NOT NULL) NOT VALID; -- no older row is one
