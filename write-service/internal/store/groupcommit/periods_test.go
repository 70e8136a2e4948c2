package groupcommit_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (b bank) endPeriod() {
	b.exec(`SELECT make_next_period()`)
	b.exec(`SELECT open_next_period()`)
}

// A statement locks every partition that its plan has not left out, so locks show what a commit would pay for each period.
func TestATransferTouchesOnlyTheOpenPeriod(t *testing.T) {
	t.Parallel()
	b := setup(t)
	from, to := b.funded(100), b.funded(0)
	b.endPeriod()
	b.endPeriod()
	b.exec(`SELECT make_next_period()`)
	b.exec(`CREATE TABLE touched (name text);
		CREATE FUNCTION note_locks() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
			INSERT INTO touched SELECT relname FROM pg_locks JOIN pg_class ON oid = relation WHERE pid = pg_backend_pid() AND relispartition;
			RETURN NULL;
		END $$;
		GRANT SELECT ON touched TO PUBLIC;
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON outbox_events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_locks()`)

	key := rand.Text()
	b.must(send(from, to, 1, key))
	b.must(send(from, to, 1, key), send(from, to, 1, rand.Text()))
	assert.Equal(t, []string{"2"}, column[string](b, `SELECT DISTINCT right(name, 1) FROM touched`))
}
