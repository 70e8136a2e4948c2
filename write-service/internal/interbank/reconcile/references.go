package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// NoReference starts the stand-in for a row that has no reference. Stand-ins are stored, so it never changes.
const NoReference = "(none: "

// referenceResolver works out what the rows of a route's statement are about. A file may
// name a payment in several ways, and the two sides meet only under the bank's own reference.
type referenceResolver struct {
	db        postgres.DB
	route     string
	connector connector.Connector
}

// clues are the ways in which one row may name a payment.
type clues struct {
	reference string             // the row's first
	uetr      transfer.UETR      // which may be a credit's
	attempt   transfer.Reference // as the route's connector reads the row's references
	mentioned id.Transfer        // by one of the bank's own names, in a later reference or in the note
}

// resolve returns the reference under which to store each row. That is the bank's own if the
// row names an attempt on this route or a credit, and otherwise the row's first.
func (r referenceResolver) resolve(ctx context.Context, rows []statement.Line) ([]string, error) {
	all := make([]clues, len(rows))
	for i, row := range rows {
		all[i] = r.cluesOf(row)
	}
	attempts, err := r.findAttempts(ctx, all)
	if err != nil {
		return nil, err
	}
	creditsByUETR, err := r.findCreditsByUETR(ctx, all)
	if err != nil {
		return nil, err
	}

	references, named := make([]string, len(rows)), make([]transfer.Reference, len(rows))
	var possibleReturns []string
	for i, c := range all {
		references[i] = cmp.Or(creditsByUETR[c.uetr], c.reference)
		named[i] = cmp.Or(attempts[c.attempt], attempts[transfer.Reference{Transfer: c.mentioned}])
		if rows[i].Amount > 0 && named[i].Attempt > 0 {
			possibleReturns = append(possibleReturns, references[i])
		}
	}
	// Whoever sends the bank money writes its memo, and must not be able to pass it off as a return.
	credits, err := matching.Credits(ctx, r.db, r.route, possibleReturns)
	if err != nil {
		return nil, err
	}
	isCredit := make(map[string]bool, len(credits))
	for _, credit := range credits {
		isCredit[credit.Key.Text] = true
	}
	for i, attempt := range named {
		if attempt.Attempt > 0 && (rows[i].Amount < 0 || !isCredit[references[i]]) {
			references[i] = attempt.String()
		}
	}
	return references, r.resolveSendBacks(ctx, rows, references)
}

func (r referenceResolver) cluesOf(row statement.Line) (c clues) {
	if len(row.References) == 0 {
		c.reference = fmt.Sprintf(NoReference+"%+d %s on %s)", row.Amount, row.Currency, row.Day.Format(time.DateOnly))
	} else if c.reference = row.References[0]; strings.HasPrefix(c.reference, transfer.ReferencePrefix) {
		return c // the usual case, which needs no look-up
	}
	for _, reference := range row.References {
		c.uetr = cmp.Or(c.uetr, transfer.ParseUETR(reference))
		if c.attempt.Attempt == 0 && !strings.HasPrefix(reference, transfer.ReferencePrefix) {
			c.attempt = r.connector.AttemptNamed(reference)
		}
	}
	if i := slices.IndexFunc(row.References, func(text string) bool { return ownNameIn(text) != "" }); i >= 0 {
		c.mentioned = transferNamed(row.References[i])
		return c
	}
	// The memo of a payment from another bank may well quote a transfer's id, and not be about that transfer.
	noted := ownNameIn(row.Note)
	if noted != "" && (row.Amount < 0 || row.Status == statement.Reversal || strings.HasPrefix(noted, transfer.ReferencePrefix)) {
		c.mentioned = transferNamed(noted)
	}
	return c
}

// ownNameIn returns the first of the bank's own names in a text, or "". Most texts have no underscore, which is much quicker to see.
func ownNameIn(text string) string {
	if !strings.Contains(text, "_") {
		return ""
	}
	return statement.OwnName.FindString(text)
}

// findAttempts returns the attempts on this route that some clues can lead to. Each is under its own
// reference. One of each transfer's, the one that paid if any did, is also under the transfer's id alone.
func (r referenceResolver) findAttempts(ctx context.Context, all []clues) (map[transfer.Reference]transfer.Reference, error) {
	var wanted []id.Transfer
	for _, c := range all {
		wanted = append(wanted, c.attempt.Transfer, c.mentioned)
	}
	transfers, err := matching.Transfers(ctx, r.db, slices.DeleteFunc(wanted, id.Transfer.IsZero))
	attempts := make(map[transfer.Reference]transfer.Reference, len(transfers))
	for _, t := range transfers {
		idAlone := transfer.Reference{Transfer: t.ID}
		for i, attempt := range attemptsOn(t, r.route) {
			attempts[attempt] = attempt
			if i == 0 || attempt == t.PayingAttempt() {
				attempts[idAlone] = attempt
			}
		}
	}
	return attempts, err
}

// findCreditsByUETR returns the references of the credits that have the UETRs among some clues.
func (r referenceResolver) findCreditsByUETR(ctx context.Context, all []clues) (map[transfer.UETR]string, error) {
	var wanted []string
	for _, c := range all {
		if c.uetr != "" {
			wanted = append(wanted, string(c.uetr))
		}
	}
	references := map[transfer.UETR]string{}
	if len(wanted) == 0 {
		return references, nil
	}
	credits, err := queries.On(r.db).ListCreditReferences(ctx, wanted)
	for _, credit := range credits {
		references[transfer.UETR(credit.UETR)] = credit.Reference
	}
	return references, err
}

// attemptsOn returns a transfer's attempts on a route. Only an escrow can have two on the same one.
func attemptsOn(t transfer.Transfer, route string) (attempts []transfer.Reference) {
	for i, attempt := range t.NetworkState.Attempts {
		if attempt.Route == route {
			attempts = append(attempts, transfer.Reference{Transfer: t.ID, Attempt: i + 1})
		}
	}
	return attempts
}

// transferNamed returns the transfer that a text names, by its id or by an attempt's reference.
func transferNamed(text string) id.Transfer {
	if named, err := id.Parse[id.Transfer](text); err == nil {
		return named
	}
	return transfer.ParseReference(text).Transfer
}
