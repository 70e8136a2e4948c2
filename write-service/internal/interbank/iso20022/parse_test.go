package iso20022

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/plainxml"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

const plainSample = `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<D xmlns="urn:a"> <A Ccy="KRW">1</A><B>한<C></C>x</B></D>` + "\n"

// agree fails if the quick reader takes a document that encoding/xml refuses, or reads otherwise.
func agree(t *testing.T, document []byte) {
	t.Helper()
	if elements, plain := plainxml.Read(document); plain {
		want, err := parseAny(document)
		require.NoError(t, err, "%q", document)
		got, _ := treeOf(elements, elements[0].Value)
		require.Equal(t, want, got, "%q", document)
	}
}

func TestTheQuickReaderAgreesWithEncodingXML(t *testing.T) {
	for _, usual := range [][]byte{[]byte(plainSample), WriteStatus(rail.PaymentName{Reference: "a"}, "AC01"), WritePayment(rail.Payment{Memo: "월세", Amount: 1, Currency: "KRW"})} {
		_, plain := plainxml.Read(usual)
		assert.True(t, plain, "%s", usual)
		agree(t, usual)
	}
	pieces := []string{"", "&amp;", "]]>", "<!--x-->", "<![CDATA[a]]>", "<!DOCTYPE a>", "<?a?>", "<E/>", "<E></E>", "<xmlns></xmlns>", "</D>", ` xmlns="urn:b"`, ` Ccy="USD"`, "p:", "\uFEFF", "\uFFFE", "\U0001F600"}
	for c := range 256 {
		pieces = append(pieces, string([]byte{byte(c)}))
	}
	for at := range len(plainSample) {
		for _, piece := range pieces {
			agree(t, []byte(plainSample[:at]+piece+plainSample[at:]))
			agree(t, []byte(plainSample[:at]+piece+plainSample[at+1:]))
		}
	}
}

func FuzzTheQuickReader(f *testing.F) {
	f.Add([]byte(plainSample))
	f.Fuzz(agree)
}

func TestEveryByteIsEscapedAsEncodingXMLDoes(t *testing.T) {
	for c := range 256 {
		var got, want bytes.Buffer
		text := []byte{'a', byte(c)}
		plainxml.Escape(&got, string(text))
		require.NoError(t, xml.EscapeText(&want, text))
		assert.Equal(t, want.String(), got.String())
	}
}
