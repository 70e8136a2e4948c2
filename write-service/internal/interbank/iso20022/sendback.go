package iso20022

import (
	"net/http"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// SendBack implements connector.Returner.
func (c *Connector) SendBack(s rail.SendBack) connector.Call {
	readAnswer := xmlAnswer(ReadSendBackStatus, rail.PaymentName{Reference: s.ID})
	return c.endpoints[s.ToBank].call("returns", xmlType, WriteSendBack(s), func(status int, body []byte) connector.Reply {
		switch status {
		case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented: // the gateway has no such resource
			return connector.Reply{Outcome: rail.Outcome{Kind: rail.Rejected, Code: rail.Unsupported}}
		}
		return readAnswer(status, body)
	})
}

// WriteSendBack writes a pacs.004. That version has no element for a send-by time, or for
// an end-to-end id of the return's own, so both go in its supplementary data.
func WriteSendBack(s rail.SendBack) []byte {
	sendBy := s.SendBy.In(calendar.Zone())
	return write(returnMessage, group("PmtRtr",
		groupHeader(s.ID, leaf("NbOfTxs", "1"), leaf("SttlmInf/SttlmMtd", "CLRG")),
		group("TxInf",
			leaf("RtrId", s.ID), leaf("OrgnlTxId", s.Original.Reference), leaf("OrgnlUETR", string(s.Original.UETR)),
			leaf("OrgnlIntrBkSttlmDt", s.SettlementDate),
			amountElement("RtrdIntrBkSttlmAmt", s.Amount, s.Currency),
			leaf("IntrBkSttlmDt", sendBy.Format(time.DateOnly)),
			leaf("Instg"+bankPath, s.FromBank), leaf("Instd"+bankPath, s.ToBank),
			leaf("RtrRsnInf/Rsn/Cd", s.Reason),
			group("SplmtryData/Envlp/Rtr", leaf("EndToEndId", s.EndToEndID), leaf("RjctDtTm", sendBy.Format("2006-01-02T15:04:05.000Z07:00"))),
		)))
}
