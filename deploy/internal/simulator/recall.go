package simulator

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
)

// The endings of accounts whose banks do not simply agree to a recall.
const (
	refusesRecalls  = "0009"
	hidesItsConsent = "0010" // it never answers, and sends the money back all the same
)

var recallAccepted = verdict{Status: "ACCR"}

func (g gateway) recall(body []byte) fasthttp.RequestHandler {
	var document struct {
		Transactions []inquiry `xml:"FIToFIPmtCxlReq>Undrlyg>TxInf"`
	}
	q, err := readOne(body, "camt.056.001.08", &document, &document.Transactions)
	if err := errors.Join(err, checkID("OrgnlTxId", q.Reference)); err != nil {
		return unreadable(err)
	}
	v, paid, err := g.books.recall(g.route, q.Reference, g.Delays)
	switch {
	case err != nil:
		return failure(err)
	case strings.HasSuffix(paid.Account, hidesItsConsent):
		return neverAnswer
	}
	return send(http.StatusOK, xmlType, writeRecallAnswer(q, paid.Bank, v))
}

// recall starts a payment's return, once, if its recipient agrees.
func (b *books) recall(route, reference string, delays Delays) (v verdict, paid transfer, err error) {
	err = b.durably(func() error {
		p := b.byReference[reference]
		if p == nil || p.Route != route || p.timesSettled == 0 {
			v = verdict{"RJCR", "NOOR"}
			return nil
		}
		switch paid, v = *p.transfer, recallAccepted; {
		case strings.HasSuffix(p.Account, refusesRecalls):
			v = verdict{"RJCR", "CUST"}
		case !p.returning:
			return b.add(record{Kind: recalled, Transfer: p.transfer, Wait: delays.Return})
		}
		return nil
	})
	return v, paid, err
}

func writeRecallAnswer(q inquiry, bank string, v verdict) []byte {
	confirmation := "RJCR"
	if v == recallAccepted {
		confirmation = "CNCL"
	}
	if bank == "" {
		bank = "000" // the network itself
	}
	return writeDocument("camt.029.001.09", struct {
		XMLName      struct{} `xml:"RsltnOfInvstgtn"`
		ID           string   `xml:"Assgnmt>Id"`
		From         string   `xml:"Assgnmt>Assgnr>Agt>FinInstnId>ClrSysMmbId>MmbId"`
		To           string   `xml:"Assgnmt>Assgne>Agt>FinInstnId>ClrSysMmbId>MmbId"`
		Created      string   `xml:"Assgnmt>CreDtTm"`
		Confirmation string   `xml:"Sts>Conf"`
		EndToEndID   *string  `xml:"CxlDtls>TxInfAndSts>OrgnlEndToEndId"`
		Reference    string   `xml:"CxlDtls>TxInfAndSts>OrgnlTxId"`
		Status       string   `xml:"CxlDtls>TxInfAndSts>TxCxlSts"`
		Reason       *string  `xml:"CxlDtls>TxInfAndSts>CxlStsRsnInf>Rsn>Cd"`
	}{
		ID: rand.Text(), From: bank, To: ourBank, Created: dateTime(time.Now()), Confirmation: confirmation,
		EndToEndID: optional(q.EndToEndID), Reference: q.Reference, Status: v.Status, Reason: optional(v.Reason),
	})
}
