-- Keeps every state of every account, in the commit that made it. Entries alone
-- would not do, because a hold changes a balance's version and makes no entry.
CREATE SCHEMA witness;
CREATE TABLE witness.states (account_id uuid, version bigint, balance bigint, available bigint);

CREATE FUNCTION witness.keep_state() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    INSERT INTO witness.states VALUES (NEW.id, NEW.version, NEW.ledger_balance, NEW.ledger_balance - NEW.reserved_amount);
    RETURN NULL;
END $$;

CREATE TRIGGER keep_state AFTER INSERT OR UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION witness.keep_state();

-- Commits that the drill makes straight on each server of a cluster.
CREATE TABLE witness.writes (number bigint);
