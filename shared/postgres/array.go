package postgres

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// Array is an argument that holds one value for each row. A transfer has about a hundred such values, so the usual
// types are encoded here, without the look-ups that pgx makes for each. Any other is left to pgx.
type Array struct {
	Rows  int
	Value func(row int) any
	Bytes int // that the values take in all, if they are long, so that room is made for them once
	// Sparse sends NULL in place of an array of nothing but NULLs. Beside a longer array, unnest gives the same rows for both.
	Sparse bool
}

// encodeArrays teaches a connection to send an Array as any type of array that it knows.
func encodeArrays(types *pgtype.Map) {
	for _, oid := range []uint32{
		pgtype.UUIDArrayOID, pgtype.TextArrayOID, pgtype.ByteaArrayOID, pgtype.BoolArrayOID, pgtype.JSONArrayOID, pgtype.JSONBArrayOID,
		pgtype.Int2ArrayOID, pgtype.Int4ArrayOID, pgtype.Int8ArrayOID, pgtype.TimestamptzArrayOID, pgtype.DateArrayOID,
	} {
		known, _ := types.TypeForOID(oid)
		codec, _ := known.Codec.(*pgtype.ArrayCodec)
		types.RegisterType(&pgtype.Type{Name: known.Name, OID: oid, Codec: arrayCodec{codec}})
	}
}

type arrayCodec struct{ *pgtype.ArrayCodec }

func (c arrayCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, ours := value.(Array); ours && format == pgtype.BinaryFormatCode {
		return arrayPlan{types, c.ElementType.OID}
	}
	return c.ArrayCodec.PlanEncode(types, oid, format, value)
}

// PreferredFormat implements pgtype.Codec.
func (arrayCodec) PreferredFormat() int16 { return pgtype.BinaryFormatCode }

type arrayPlan struct {
	types   *pgtype.Map
	element uint32
}

const (
	null       = 1<<32 - 1 // the length that stands for NULL
	lengthSize = 4
	usualSize  = lengthSize + 16
	// epoch is the start of 2000, from which PostgreSQL counts, in Unix microseconds.
	epoch = 946_684_800_000_000
)

// Encode writes PostgreSQL's binary form of an array of one dimension.
//
//nolint:gosec // a statement is far smaller than 4 GB
func (p arrayPlan) Encode(value any, into []byte) ([]byte, error) {
	array, _ := value.(Array)
	const dimensions, hasNulls, firstIndex = 1, 1, 1 // PostgreSQL finds out for itself whether there are NULLs
	for _, field := range []uint32{dimensions, hasNulls, p.element, uint32(array.Rows), firstIndex} {
		into = binary.BigEndian.AppendUint32(withRoom(into, usualSize*array.Rows+array.Bytes), field)
	}
	allNull := true
	for row := range array.Rows {
		start := len(into)
		into = binary.BigEndian.AppendUint32(withRoom(into, 4*usualSize), null)
		filled, err := p.appendElement(into, array.Value(row))
		if err != nil {
			return nil, err
		}
		if filled != nil {
			into, allNull = filled, false
			binary.BigEndian.PutUint32(into[start:], uint32(len(into)-start-lengthSize))
		}
	}
	if allNull && array.Sparse {
		return nil, nil
	}
	return into, nil
}

// withRoom grows a buffer in few steps. pgx starts each statement with a small one, and append would add a quarter at a time.
func withRoom(buffer []byte, room int) []byte {
	if cap(buffer)-len(buffer) >= room {
		return buffer
	}
	return slices.Grow(buffer, room+2*len(buffer)+4*usualSize)
}

// appendElement returns nil for NULL.
//
//nolint:gosec // a negative number keeps its bits
func (p arrayPlan) appendElement(into []byte, value any) ([]byte, error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case string:
		if p.element == pgtype.TextOID {
			return append(withRoom(into, len(value)), value...), nil
		}
	case []byte:
		if value != nil && (p.element == pgtype.TextOID || p.element == pgtype.ByteaOID || p.element == pgtype.JSONOID) {
			return append(withRoom(into, len(value)), value...), nil
		}
	case *time.Time:
		if value != nil && p.element == pgtype.TimestamptzOID {
			return binary.BigEndian.AppendUint64(into, uint64(value.UnixMicro()-epoch)), nil
		}
	case Element:
		if value.ElementOID() == p.element {
			return value.AppendElement(into), nil
		}
	}
	return p.types.Encode(p.element, pgtype.BinaryFormatCode, value, into)
}

// Element is a value that can write itself into an Array of one type.
type Element interface {
	ElementOID() uint32
	// AppendElement appends the value's binary form, or returns nil for NULL.
	AppendElement(into []byte) []byte
}
