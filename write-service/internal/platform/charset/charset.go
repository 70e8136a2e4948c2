// Package charset names the text encodings that Korean banks' files come in.
package charset

import (
	"fmt"
	"strings"
)

// Encoding is a text encoding. The zero value means UTF-8.
type Encoding string

// The encodings.
const (
	UTF8  Encoding = "utf-8"
	CP949 Encoding = "cp949"
)

// UnmarshalText implements encoding.TextUnmarshaler. It accepts each encoding's usual names.
func (e *Encoding) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "utf-8", "utf8", "us-ascii", "utf-16": // a UTF-16 file starts with a byte order mark, which overrides this
		*e = UTF8
	case "cp949", "ms949", "windows-949", "x-windows-949", "uhc", "euc-kr", "euckr", "ks_c_5601-1987":
		*e = CP949
	default:
		return fmt.Errorf("must be %s or %s", UTF8, CP949)
	}
	return nil
}
