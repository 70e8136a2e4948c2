package simulator

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/plainxml"
)

const (
	maxMessage = 64 << 10
	maxDepth   = 32
	maxID      = 35
	namespace  = "urn:iso:std:iso:20022:tech:xsd:"
)

var (
	errTooLarge = errors.New("a message is at most 64 KiB")

	bankCode = regexp.MustCompile(`^[0-9]{3}$`)
	decimal  = regexp.MustCompile(`^([0-9]{1,18})(?:\.([0-9]{1,5}))?$`)
)

// order is a payment as the bank sent it.
type order struct {
	transfer
	currency string
	sendBy   time.Time
}

const paymentMessage = "pacs.008.001.08"

// creditTransfer is a payment's one transaction.
type creditTransfer struct {
	Reference  string `xml:"PmtId>TxId"`
	EndToEndID string `xml:"PmtId>EndToEndId"`
	Amount     amount `xml:"IntrBkSttlmAmt"`
	Date       string `xml:"IntrBkSttlmDt"`
	Time       string `xml:"SttlmTmReq>RjctTm"`
	Bank       string `xml:"CdtrAgt>FinInstnId>ClrSysMmbId>MmbId"`
	Account    string `xml:"CdtrAcct>Id>Othr>Id"`
}

// readCreditTransfer reads a plain message without encoding/xml, since the simulator shares a benchmark's processor with the bank.
func readCreditTransfer(body []byte) (tx creditTransfer, _ error) {
	const within = "Document>FIToFICstmrCdtTrf>CdtTrfTxInf>"
	elements, plain := plainxml.Read(body)
	path, ends, transactions := make([]byte, 0, 128), []int{0}, 0
	for _, e := range elements {
		path = append(append(path[:ends[e.Depth]], e.Name...), '>')
		ends = append(ends[:e.Depth+1], len(path))
		switch string(path) {
		case within:
			transactions++
		case within + "PmtId>TxId>":
			tx.Reference = strings.Clone(e.Text) // or the books would keep the whole message
		case within + "PmtId>EndToEndId>":
			tx.EndToEndID = strings.Clone(e.Text)
		case within + "IntrBkSttlmAmt>":
			tx.Amount, plain = amount{e.Value, e.Text}, plain && e.Attribute == "Ccy"
		case within + "IntrBkSttlmDt>":
			tx.Date = e.Text
		case within + "SttlmTmReq>RjctTm>":
			tx.Time = e.Text
		case within + "CdtrAgt>FinInstnId>ClrSysMmbId>MmbId>":
			tx.Bank = strings.Clone(e.Text)
		case within + "CdtrAcct>Id>Othr>Id>":
			tx.Account = strings.Clone(e.Text)
		}
	}
	if plain && transactions == 1 && elements[0].Value == namespace+paymentMessage && len(body) <= maxMessage {
		return tx, nil
	}
	var document struct {
		Transactions []creditTransfer `xml:"FIToFICstmrCdtTrf>CdtTrfTxInf"`
	}
	return readOne(body, paymentMessage, &document, &document.Transactions)
}

func readPayment(body []byte) (order, error) {
	tx, err := readCreditTransfer(body)
	if err != nil {
		return order{}, err
	}
	o := order{
		transfer: transfer{Reference: tx.Reference, EndToEndID: tx.EndToEndID, Bank: tx.Bank, Account: tx.Account},
		currency: tx.Amount.Currency,
	}
	if o.sendBy, err = time.Parse(time.RFC3339, strings.TrimSpace(tx.Date)+"T"+strings.TrimSpace(tx.Time)); err != nil {
		return order{}, errors.New("IntrBkSttlmDt and RjctTm must make a time with an offset")
	}
	if !bankCode.MatchString(tx.Bank) {
		return order{}, errors.New("CdtrAgt must have a three-digit code")
	}
	o.Amount, err = tx.Amount.units()
	return o, errors.Join(err, checkID("TxId", tx.Reference), checkID("EndToEndId", tx.EndToEndID), checkID("CdtrAcct", tx.Account))
}

// units drops another currency's fraction, since that payment is rejected anyway.
func (a amount) units() (int64, error) {
	parts := decimal.FindStringSubmatch(strings.TrimSpace(a.Value))
	if parts == nil {
		return 0, errors.New("IntrBkSttlmAmt must be a decimal number")
	}
	units, err := strconv.ParseInt(parts[1], 10, 64)
	if a.Currency == currency && (units == 0 || strings.Trim(parts[2], "0") != "") {
		return 0, errors.New("IntrBkSttlmAmt must be a whole number of won, and not zero")
	}
	return units, err
}

type inquiry struct {
	Reference  string `xml:"OrgnlTxId"`
	EndToEndID string `xml:"OrgnlEndToEndId"`
	MessageID  string `xml:"-"` // its own
}

func readInquiry(body []byte) (inquiry, error) {
	var document struct {
		ID           string    `xml:"FIToFIPmtStsReq>GrpHdr>MsgId"`
		Transactions []inquiry `xml:"FIToFIPmtStsReq>TxInf"`
	}
	q, err := readOne(body, "pacs.028.001.03", &document, &document.Transactions)
	if err != nil {
		return q, err
	}
	q.MessageID = document.ID
	return q, errors.Join(checkID("OrgnlTxId", q.Reference), checkID("OrgnlEndToEndId", q.EndToEndID))
}

// readAnswer reads what the bank says of a credit or a return.
func readAnswer(body []byte, reference string) (verdict, error) {
	var document struct {
		Transactions []struct {
			Reference string `xml:"OrgnlTxId"`
			Status    string `xml:"TxSts"`
			Reason    string `xml:"StsRsnInf>Rsn>Cd"`
		} `xml:"FIToFIPmtStsRpt>TxInfAndSts"`
	}
	tx, err := readOne(body, "pacs.002.001.10", &document, &document.Transactions)
	switch {
	case err != nil:
		return verdict{}, err
	case tx.Reference != reference:
		return verdict{}, fmt.Errorf("the answer is about %.35q", tx.Reference)
	case tx.Status != "ACSC" && tx.Status != "RJCT":
		return verdict{}, fmt.Errorf("TxSts is %.35q, not ACSC or RJCT", tx.Status)
	}
	return verdict{tx.Status, tx.Reason}, nil
}

func checkID(element, id string) error {
	if id == "" || utf8.RuneCountInString(id) > maxID {
		return fmt.Errorf("%s must be 1 to %d characters", element, maxID)
	}
	return nil
}

// readOne decodes a message into a document, and returns the only one of the
// document's transactions.
func readOne[T any](body []byte, message string, document any, transactions *[]T) (none T, _ error) {
	if len(body) > maxMessage {
		return none, errTooLarge
	}
	guard := &guard{source: xml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))}
	decoder, roots := xml.NewTokenDecoder(guard), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if root, ok := token.(xml.StartElement); ok {
			if roots++; roots > 1 || root.Name != (xml.Name{Space: namespace + message, Local: "Document"}) {
				return none, fmt.Errorf("it must be one Document of %s", message)
			}
			err = decoder.DecodeElement(document, &root)
		}
		if err != nil {
			return none, err
		}
	}
	if len(*transactions) != 1 {
		return none, fmt.Errorf("it must be a %s with one transaction", message)
	}
	return (*transactions)[0], nil
}

// guard refuses what the contract forbids and encoding/xml would let through.
type guard struct {
	source *xml.Decoder
	depth  int
}

func (g *guard) Token() (xml.Token, error) {
	token, err := g.source.RawToken()
	switch token := token.(type) {
	case xml.StartElement:
		if g.depth++; g.depth > maxDepth {
			return nil, fmt.Errorf("a message is at most %d elements deep", maxDepth)
		}
	case xml.EndElement:
		g.depth--
	case xml.Directive:
		return nil, errors.New("a message has no DOCTYPE")
	case xml.CharData:
		if g.depth == 0 && len(bytes.TrimSpace(token)) > 0 {
			return nil, errors.New("there is text outside the Document")
		}
	}
	return token, err
}
