-- +goose Up

-- The names of the accounts that the bank has defined. Each has no owner, and its number is chart-CODE-CURRENCY.
CREATE TABLE chart_accounts (
    account_id uuid PRIMARY KEY,
    name       text NOT NULL
);
GRANT SELECT, INSERT ON chart_accounts TO wonjang_writer;
