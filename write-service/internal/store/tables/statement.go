package tables

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

// statement writes any number of rows at once. Its arguments are one array for each column.
type statement[Row any] struct {
	sql     string
	columns []column[Row]
}

// insert returns the statement that adds rows, with the named columns, or else with all.
func (t *Table[Row]) insert(names ...string) statement[Row] {
	columns := t.named(names)
	if len(names) == 0 {
		columns = slices.DeleteFunc(slices.Clone(t.columns), func(c column[Row]) bool { return c.value == nil })
	}
	list, values := unnested(columns)
	return statement[Row]{fmt.Sprintf("INSERT INTO %s (%s) SELECT %s", t.name, list, values), columns}
}

// withConstants returns an insert that also gives some columns the same value in every row.
func (s statement[Row]) withConstants(names, values string) statement[Row] {
	s.sql = strings.Replace(s.sql, ") SELECT ", ", "+names+") SELECT ", 1) + ", " + values
	return s
}

// updateAllBut returns the statement that changes every column that can change, but for those of other statements.
// So a new column is either written or refused by PostgreSQL for want of a grant, and no change to it is lost in silence.
func (t *Table[Row]) updateAllBut(others ...statement[Row]) statement[Row] {
	var names []string
	for _, c := range t.columns {
		writes := func(s statement[Row]) bool {
			return slices.ContainsFunc(s.columns, func(other column[Row]) bool { return other.name == c.name })
		}
		if c.value != nil && !c.neverChanges && !slices.Contains(t.key, c.name) && !slices.ContainsFunc(others, writes) {
			names = append(names, c.name)
		}
	}
	return t.update(names...)
}

// update returns the statement that changes the named columns.
func (t *Table[Row]) update(names ...string) statement[Row] {
	columns := t.named(slices.Concat(t.key, names))
	list, values := unnested(columns)
	var set, where []string
	for _, name := range names {
		set = append(set, name+" = changed."+name)
	}
	for _, name := range t.key {
		where = append(where, t.name+"."+name+" = changed."+name)
	}
	return statement[Row]{fmt.Sprintf("UPDATE %s SET %s FROM (SELECT %s) AS changed (%s) WHERE %s",
		t.name, strings.Join(set, ", "), values, list, strings.Join(where, " AND ")), columns}
}

var parameter = regexp.MustCompile(`\$\d+`)

// after returns the statement's text for when it follows another, which has some arguments of its own.
func (s statement[Row]) after(arguments int) string {
	return parameter.ReplaceAllStringFunc(s.sql, func(text string) string {
		number, _ := strconv.Atoi(text[1:]) // the pattern matches only digits
		return "$" + strconv.Itoa(number+arguments)
	})
}

// handWritten returns a statement whose arguments are the arrays of the named columns.
func (t *Table[Row]) handWritten(sql string, names ...string) statement[Row] {
	return statement[Row]{sql, t.named(names)}
}

// named panics, as the program starts, if a name is not that of a column which can be written.
func (t *Table[Row]) named(names []string) []column[Row] {
	columns := make([]column[Row], len(names))
	for i, name := range names {
		found := slices.IndexFunc(t.columns, func(c column[Row]) bool { return c.name == name && c.value != nil })
		if found < 0 {
			panic(fmt.Sprintf("%s has no column %s to write", t.name, name))
		}
		columns[i] = t.columns[found]
	}
	return columns
}

// unnested returns the columns' names, and the select list that turns their arrays into rows.
// There, unnest is cheaper than in FROM, where each array is first copied into a table of its own.
func unnested[Row any](columns []column[Row]) (names, values string) {
	nameList, valueList := make([]string, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		nameList[i] = c.name
		valueList[i] = fmt.Sprintf(cmp.Or(c.writeAs, "%s"), fmt.Sprintf("unnest($%d::%s[])", i+1, c.sqlType))
	}
	return strings.Join(nameList, ", "), strings.Join(valueList, ", ")
}

// queue adds the statement to a pipeline, unless there are no rows.
func (s statement[Row]) queue(pipeline *pgx.Batch, rows []*Row, moreArguments ...any) {
	if len(rows) > 0 {
		pipeline.Queue(s.sql, append(s.arguments(rows), moreArguments...)...)
	}
}

func (s statement[Row]) arguments(rows []*Row) []any {
	arguments := make([]any, len(s.columns))
	for i, c := range s.columns {
		// The first is never sparse, so that the statement has as many rows as it should.
		arguments[i] = postgres.Array{Rows: len(rows), Value: func(row int) any { return c.value(rows[row]) }, Sparse: i > 0}
	}
	return arguments
}

// added returns the rows that the database lacks.
func added[Row any](changes []book.Change[Row]) []*Row {
	return rowsWhere(changes, func(before, _ *Row) bool { return before == nil })
}

// updated returns the rows that the database has in an older form.
func updated[Row any](changes []book.Change[Row]) []*Row {
	return rowsWhere(changes, func(before, _ *Row) bool { return before != nil })
}

// rowsWhere returns the rows whose change passes a test. Before is nil for a new row.
func rowsWhere[Row any](changes []book.Change[Row], test func(before, after *Row) bool) (rows []*Row) {
	for i, change := range changes {
		if test(change.Before, change.After) {
			rows = append(slices.Grow(rows, len(changes)-i), change.After)
		}
	}
	return rows
}

// updateAndInsert is how most tables are written. Stored rows go
// first, so that one which leaves a unique index makes room for its successor.
func updateAndInsert[Key comparable, Row any](from *book.Table[Key, Row], into *Table[Row]) func(*pgx.Batch, book.Stage) {
	update, insert := into.updateAllBut(), into.insert()
	return func(pipeline *pgx.Batch, stage book.Stage) {
		changes := from.ChangesIn(stage)
		update.queue(pipeline, updated(changes))
		insert.queue(pipeline, added(changes))
	}
}
