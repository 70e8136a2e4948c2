package tables

import (
	"time"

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
	c := column[Row]{name: name, sqlType: sqlType, field: func(r *Row) any { return field(r) }, value: func(r *Row) any { return *field(r) }}
	if _, isTime := any(field).(func(*Row) *time.Time); isTime {
		c.value = c.field // a pointer, unlike a copy, allocates nothing
	}
	return c
}

// identifier is a column of ids, in which NULL is the zero id.
func identifier[Row any, ID id.Any](name string, field func(*Row) *ID) column[Row] {
	return plain(name, "uuid", field).storing(func(r *Row) any { return idAt[ID]{field(r)} })
}

func text[Row any, Text ~string](name string, field func(*Row) *Text) column[Row] {
	return plain(name, "text", field).storing(func(r *Row) any { return textAt[Text]{field(r)} })
}

func bigint[Row any, Number ~int64](name string, field func(*Row) *Number) column[Row] {
	return plain(name, "bigint", field).storing(func(r *Row) any { return bigintAt[Number]{field(r)} })
}

// optionalText is a column of text in which NULL is the empty string.
func optionalText[Row any, Text ~string](name string, field func(*Row) *Text) column[Row] {
	return text(name, field).reading("coalesce(" + name + ", '')").storing(func(r *Row) any {
		if *field(r) == "" {
			return nil
		}
		return textAt[Text]{field(r)}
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
