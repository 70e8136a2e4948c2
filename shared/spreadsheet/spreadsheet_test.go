package spreadsheet

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", "0012", "1234567890123456789", "1-2", "1E5", "(5)", "₩500",
		"TRUE", "March 1", "dec-25", "오후 3:00", "'quoted",
	} {
		assert.Equal(t, "'"+text, asText(text))
	}
	for _, text := range []string{"", "점심", "Invoice 12", "a=1", "trf_0123", "market", "true love"} {
		assert.Equal(t, text, asText(text))
	}
}

func TestASheetIsWhatExcelExpects(t *testing.T) {
	sheet := New("메모", "amount", "at")
	sheet.Add(`a,"b"`, int64(-5), Verbatim("2026-08-16 09:00:00"))
	assert.Equal(t, "\uFEFF메모,amount,at\r\n\"a,\"\"b\"\"\",-5,2026-08-16 09:00:00\r\n", string(sheet.Bytes()))
}
