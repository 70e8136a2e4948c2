-- +goose Up

-- Where an account belongs in the bank's financial statements. A customer's is a liability.
ALTER TABLE accounts ADD type text NOT NULL DEFAULT 'liability',
    ADD CONSTRAINT type_fits_the_owner CHECK (
        type = 'liability' OR owner_id IS NULL AND type IN ('asset', 'equity', 'income', 'expense')) NOT VALID; -- every older row is a liability

UPDATE accounts SET type = chart.type
FROM (VALUES ('funding', 'asset'), ('clearing', 'asset'), ('settlement', 'asset'), ('receivable', 'asset'), ('losses', 'expense')) AS chart (name, type)
WHERE number >= chart.name || '-' AND number < chart.name || '.' AND owner_id IS NULL;
