package simulator

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
)

// bookedUnderOriginal is the ending of a credit's reference whose return has that reference on the statement, and not its own.
const bookedUnderOriginal = "0012"

// takeBack takes the bank's return of a credit. The last digits of the credit's reference decide its fate, as an account's do for a payment.
func (g gateway) takeBack(body []byte) fasthttp.RequestHandler {
	o, err := readSendBack(body)
	if err != nil {
		return unreadable(err)
	}
	return g.carry(o)
}

func readSendBack(body []byte) (order, error) {
	var document struct {
		Transactions []struct {
			ID         string `xml:"RtrId"`
			Original   string `xml:"OrgnlTxId"`
			UETR       string `xml:"OrgnlUETR"`
			Amount     amount `xml:"RtrdIntrBkSttlmAmt"`
			Bank       string `xml:"InstdAgt>FinInstnId>ClrSysMmbId>MmbId"`
			Reason     string `xml:"RtrRsnInf>Rsn>Cd"`
			EndToEndID string `xml:"SplmtryData>Envlp>Rtr>EndToEndId"`
			SendBy     string `xml:"SplmtryData>Envlp>Rtr>RjctDtTm"`
		} `xml:"PmtRtr>TxInf"`
	}
	tx, err := readOne(body, "pacs.004.001.09", &document, &document.Transactions)
	if err != nil {
		return order{}, err
	}
	o := order{
		transfer: transfer{Reference: tx.ID, EndToEndID: tx.EndToEndID, Bank: tx.Bank, Original: cmp.Or(tx.Original, tx.UETR), Reason: tx.Reason},
		currency: tx.Amount.Currency,
	}
	switch o.sendBy, err = time.Parse(time.RFC3339, strings.TrimSpace(tx.SendBy)); {
	case err != nil:
		return order{}, errors.New("RjctDtTm must be a time with an offset")
	case o.Original == "":
		return order{}, errors.New("OrgnlTxId or OrgnlUETR is required")
	case !bankCode.MatchString(tx.Bank):
		return order{}, errors.New("InstdAgt must have a three-digit code")
	}
	o.Amount, err = tx.Amount.units()
	return o, errors.Join(err, checkID("RtrId", tx.ID), checkID("EndToEndId", tx.EndToEndID))
}
