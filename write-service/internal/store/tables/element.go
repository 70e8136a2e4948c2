package tables

import (
	"encoding/binary"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/wonjang/wonjang/shared/id"
)

// These are the commonest values, as each a postgres.Element. They wrap a pointer
// to the field, because pgx would encode a named type by reflection, and a copy would be allocated.

type idAt[ID id.Any] struct{ field *ID }

func (idAt[ID]) ElementOID() uint32 { return pgtype.UUIDOID }

func (i idAt[ID]) AppendElement(into []byte) []byte {
	raw := [16]byte(*i.field)
	if raw == [16]byte{} {
		return nil
	}
	return append(into, raw[:]...)
}

type textAt[Text ~string] struct{ field *Text }

func (textAt[Text]) ElementOID() uint32 { return pgtype.TextOID }

func (t textAt[Text]) AppendElement(into []byte) []byte { return append(into, *t.field...) }

type bigintAt[Number ~int64] struct{ field *Number }

func (bigintAt[Number]) ElementOID() uint32 { return pgtype.Int8OID }

func (b bigintAt[Number]) AppendElement(into []byte) []byte {
	return binary.BigEndian.AppendUint64(into, uint64(*b.field))
}
