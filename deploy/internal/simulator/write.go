package simulator

import (
	"bytes"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"strconv"
	"time"

	"github.com/wonjang/wonjang/shared/plainxml"
)

// The fields of each message are in the order that its schema demands.

const (
	returnReason  = "AC04" // the account is closed
	senderAccount = "0000000000"
)

type amount struct {
	Currency string `xml:"Ccy,attr"`
	Value    string `xml:",chardata"`
}

func won(units int64) amount { return amount{currency, strconv.FormatInt(units, 10)} }

func dateTime(t time.Time) string { return t.In(seoul).Format("2006-01-02T15:04:05.000Z07:00") }

func date(t time.Time) string { return t.In(seoul).Format(time.DateOnly) }

// optional leaves out an empty element's parents too, which omitempty does not.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func writeDocument(message string, body any) []byte {
	text, err := xml.Marshal(struct {
		XMLName xml.Name
		Body    any
	}{xml.Name{Space: namespace + message, Local: "Document"}, body})
	if err != nil {
		panic(err) // only a wrong tag in this package can cause it
	}
	return append([]byte(xml.Header), text...)
}

// original is the message that a status is of.
type original struct{ ID, Kind string }

func writeStatus(reference, endToEndID string, v verdict) []byte {
	return writeStatusOf(nil, reference, endToEndID, v)
}

// writeStatusOf does without reflection, since every payment has a status.
func writeStatusOf(message *original, reference, endToEndID string, v verdict) []byte {
	document := bytes.NewBuffer(make([]byte, 0, 512))
	write := func(markup, text string) {
		document.WriteString(markup)
		plainxml.Escape(document, text)
	}
	write(xml.Header+`<Document xmlns="`+namespace+`pacs.002.001.10"><FIToFIPmtStsRpt><GrpHdr><MsgId>`, rand.Text())
	write("</MsgId><CreDtTm>", dateTime(time.Now()))
	write("</CreDtTm></GrpHdr><TxInfAndSts>", "")
	if message != nil {
		write("<OrgnlGrpInf><OrgnlMsgId>", message.ID)
		write("</OrgnlMsgId><OrgnlMsgNmId>", message.Kind)
		write("</OrgnlMsgNmId></OrgnlGrpInf>", "")
	}
	write("<OrgnlEndToEndId>", endToEndID)
	write("</OrgnlEndToEndId><OrgnlTxId>", reference)
	write("</OrgnlTxId><TxSts>", v.Status)
	write("</TxSts>", "")
	if v.Reason != "" {
		write("<StsRsnInf><Rsn><Cd>", v.Reason)
		write("</Cd></Rsn></StsRsnInf>", "")
	}
	write("</TxInfAndSts></FIToFIPmtStsRpt></Document>", "")
	return document.Bytes()
}

type groupHeader struct {
	ID      string `xml:"MsgId"`
	Created string `xml:"CreDtTm"`
	Count   int    `xml:"NbOfTxs"`
	Method  string `xml:"SttlmInf>SttlmMtd"`
}

func headerOf(id string, created time.Time) groupHeader {
	return groupHeader{ID: id, Created: dateTime(created), Count: 1, Method: "CLRG"}
}

func writeCredit(t *task) []byte {
	type transaction struct {
		EndToEndID    string   `xml:"PmtId>EndToEndId"`
		Reference     string   `xml:"PmtId>TxId"`
		Amount        amount   `xml:"IntrBkSttlmAmt"`
		Date          string   `xml:"IntrBkSttlmDt"`
		Charges       string   `xml:"ChrgBr"`
		Sender        string   `xml:"Dbtr>Nm"`
		SenderAccount string   `xml:"DbtrAcct>Id>Othr>Id"`
		SenderBank    string   `xml:"DbtrAgt>FinInstnId>ClrSysMmbId>MmbId"`
		Bank          string   `xml:"CdtrAgt>FinInstnId>ClrSysMmbId>MmbId"`
		Recipient     struct{} `xml:"Cdtr"`
		Account       string   `xml:"CdtrAcct>Id>Othr>Id"`
		Memo          *string  `xml:"RmtInf>Ustrd"`
	}
	return writeDocument("pacs.008.001.08", struct {
		XMLName     struct{}    `xml:"FIToFICstmrCdtTrf"`
		Header      groupHeader `xml:"GrpHdr"`
		Transaction transaction `xml:"CdtTrfTxInf"`
	}{Header: headerOf(t.Reference, t.due), Transaction: transaction{
		EndToEndID: t.EndToEndID, Reference: t.Reference, Amount: won(t.Amount), Date: t.Date, Charges: "SLEV",
		Sender: t.Sender, SenderAccount: senderAccount, SenderBank: t.Bank, Bank: ourBank, Account: t.Account, Memo: optional(t.Memo),
	}})
}

func writeReturn(t *task) []byte {
	id := fmt.Sprintf("RTR-%d-%d", t.due.Unix(), t.number)
	return writeDocument("pacs.004.001.09", struct {
		XMLName    struct{}    `xml:"PmtRtr"`
		Header     groupHeader `xml:"GrpHdr"`
		ID         string      `xml:"TxInf>RtrId"`
		EndToEndID string      `xml:"TxInf>OrgnlEndToEndId"`
		Reference  string      `xml:"TxInf>OrgnlTxId"`
		Amount     amount      `xml:"TxInf>RtrdIntrBkSttlmAmt"`
		Date       string      `xml:"TxInf>IntrBkSttlmDt"`
		Reason     string      `xml:"TxInf>RtrRsnInf>Rsn>Cd"`
	}{
		Header: headerOf(id, t.due), ID: id, EndToEndID: t.EndToEndID, Reference: t.Reference,
		Amount: won(t.Amount), Date: date(t.due), Reason: returnReason,
	})
}
