package tables

import (
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/wonjang/wonjang/shared/id"
)

// column ties one column of a table to its field in a Row.
type column[Row any] struct {
	name    string
	sqlType string // of the values that are sent

	field func(*Row) any // where it is scanned to; nil if it is never read
	value func(*Row) any // what is stored; nil if it is never written

	neverChanges bool // once its row is stored; an update writes every other column

	readAs  string // the expression that is selected, if not the name
	writeAs string // the expression that is stored, with %s for the value, if not the value itself
}

// plain is a column whose field pgx reads and writes as it is.
func plain[Row, Field any](name, sqlType string, field func(*Row) *Field) column[Row] {
	return column[Row]{name: name, sqlType: sqlType, field: func(r *Row) any { return field(r) }, value: func(r *Row) any { return *field(r) }}
}

// identifier is a column of ids, in which NULL is the zero id.
func identifier[Row any, ID id.Any](name string, field func(*Row) *ID) column[Row] {
	pointer := func(r *Row) any { return field(r) } // which, unlike a copy, allocates nothing
	return column[Row]{name: name, sqlType: "uuid", field: pointer, value: pointer}
}

// text and bigint wrap a pointer to the field. pgx would encode a named type by reflection, and a copy would be allocated.
func text[Row any, Text ~string](name string, field func(*Row) *Text) column[Row] {
	return plain(name, "text", field).storing(func(r *Row) any { return textAt[Text]{field(r)} })
}

func bigint[Row any, Number ~int64](name string, field func(*Row) *Number) column[Row] {
	return plain(name, "bigint", field).storing(func(r *Row) any { return bigintAt[Number]{field(r)} })
}

type textAt[Text ~string] struct{ field *Text }

func (t textAt[Text]) TextValue() (pgtype.Text, error) {
	return pgtype.Text{String: string(*t.field), Valid: true}, nil
}

type bigintAt[Number ~int64] struct{ field *Number }

func (b bigintAt[Number]) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: int64(*b.field), Valid: true}, nil
}

// optionalText is a column of text in which NULL is the empty string.
func optionalText[Row any, Text ~string](name string, field func(*Row) *Text) column[Row] {
	return text(name, field).reading("coalesce(" + name + ", '')").storing(func(r *Row) any {
		if *field(r) == "" {
			return nil
		}
		return string(*field(r))
	})
}

// optionalBigint is a column of numbers in which NULL, which takes no room, is zero.
func optionalBigint[Row any, Number ~int64](name string, field func(*Row) *Number) column[Row] {
	return bigint(name, field).reading("coalesce(" + name + ", 0)").writing("nullif(%s, 0)")
}

// derived is a column that is worked out from the row, for queries to use, and is not read back.
func derived[Row any](name, sqlType string, value func(*Row) any) column[Row] {
	return column[Row]{name: name, sqlType: sqlType, value: value}
}

func (c column[Row]) storing(value func(*Row) any) column[Row] {
	c.value = value
	return c
}

func (c column[Row]) fixed() column[Row] {
	c.neverChanges = true
	return c
}

// readOnly is for a column that the commit never writes.
func (c column[Row]) readOnly() column[Row] { return c.storing(nil) }

func (c column[Row]) reading(expression string) column[Row] {
	c.readAs = expression
	return c
}

func (c column[Row]) writing(expression string) column[Row] {
	c.writeAs = expression
	return c
}
