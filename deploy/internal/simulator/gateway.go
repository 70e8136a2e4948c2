package simulator

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/valyala/fasthttp"
)

const (
	signatureHeader = "Wonjang-Signature"
	xmlType         = "application/xml"
	holderName      = "시험 고객" // "test customer"
)

func sign(secret []byte, segment string, body []byte) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(segment + "\n"))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

// gateway answers the bank on one listener. The mode goes with the listener,
// because an inquiry names no bank.
type gateway struct {
	*network
	route  string
	member string // empty on a general listener
}

// handler answers POSTs. It shares a benchmark's processor with the bank, and fasthttp takes less of it than net/http.
func (g gateway) handler() fasthttp.RequestHandler {
	// Each does its work and returns the answer, so that a slow bank can hold it back.
	processes := map[string]func([]byte) fasthttp.RequestHandler{
		"/payments": g.pay, "/inquiries": g.inquire, "/recalls": g.recall, "/recipient-checks": checkRecipient,
		"/statements": g.statement, "/returns": g.takeBack,
	}
	return func(call *fasthttp.RequestCtx) {
		path := string(call.Path())
		switch process, found := processes[path]; {
		case !found:
			call.SetStatusCode(http.StatusNotFound)
		case !call.IsPost():
			call.SetStatusCode(http.StatusMethodNotAllowed)
		default:
			g.answer(call, path[1:], process)(call)
		}
	}
}

func (g gateway) answer(call *fasthttp.RequestCtx, segment string, process func([]byte) fasthttp.RequestHandler) fasthttp.RequestHandler {
	m, body, signature := g.books.modeOf(g.member), call.PostBody(), bytes.ToLower(call.Request.Header.Peek(signatureHeader))
	switch {
	case len(body) > maxMessage:
		return refusal(http.StatusRequestEntityTooLarge, "too_large", errTooLarge)
	case m == hang:
		return neverAnswer
	case m == refuse: // the listener is about to shut
		return resetConnection
	case !g.secrets[g.route].Verify(func(secret []byte) bool { return hmac.Equal(signature, []byte(sign(secret, segment, body))) }):
		return refusal(http.StatusUnauthorized, "invalid_signature", errors.New(signatureHeader+" is missing or wrong"))
	}
	answer := process(body)
	if m == silent && segment != "recipient-checks" { // or an app would not get as far as paying
		return neverAnswer
	}
	if m == slow {
		time.Sleep(g.Delays.Slow)
	}
	return answer
}

func (g gateway) pay(body []byte) fasthttp.RequestHandler {
	o, err := readPayment(body)
	if err != nil {
		return unreadable(err)
	}
	return g.carry(o)
}

// carry meets a payment or a return with its fate.
func (g gateway) carry(o order) fasthttp.RequestHandler {
	o.Route = g.route
	f, err := g.books.receive(o, g.Delays)
	if err != nil {
		return failure(err)
	}
	switch f {
	case settleSilently, lose, settleAndDeny:
		return neverAnswer
	case settleAndReset:
		return resetConnection
	case settleAndFail, settleAndEvade:
		return failure(errors.New("a simulated fault"))
	default:
		return send(http.StatusOK, xmlType, writeStatus(o.Reference, o.EndToEndID, f.verdict()))
	}
}

func (g gateway) inquire(body []byte) fasthttp.RequestHandler {
	q, err := readInquiry(body)
	if err != nil {
		return unreadable(err)
	}
	v, err := g.books.inquire(g.route, q.Reference)
	if err != nil {
		return failure(err)
	}
	if v == evaded || g.books.modeOf(g.member) == refuseInquiries {
		return send(http.StatusOK, xmlType, g.refuseInquiry(q))
	}
	return send(http.StatusOK, xmlType, writeStatus(q.Reference, q.EndToEndID, v))
}

// refuseInquiry takes turns at the ways in which a gateway says no to the question, and not to the payment.
func (g gateway) refuseInquiry(q inquiry) []byte {
	reasons := []string{"FF01", "NARR", "AB05"}
	if turn := int(g.refusals.Add(1)-1) % (len(reasons) + 1); turn < len(reasons) {
		return writeStatus(q.Reference, q.EndToEndID, verdict{"RJCT", reasons[turn]})
	}
	return writeStatusOf(&original{ID: q.MessageID, Kind: "pacs.028.001.03"}, q.Reference, q.EndToEndID, notFound)
}

func checkRecipient(body []byte) fasthttp.RequestHandler {
	var check struct {
		Bank    string `json:"bank_code"`
		Account string `json:"account_number"`
	}
	if err := json.Unmarshal(body, &check); err != nil {
		return unreadable(err)
	}
	if !bankCode.MatchString(check.Bank) || check.Account == "" {
		return unreadable(errors.New("it needs a three-digit bank_code and an account_number"))
	}
	if fateOfAccount(check.Account) == reject {
		return refusal(http.StatusNotFound, "not_found", errors.New("there is no such account"))
	}
	return send(http.StatusOK, "application/json", []byte(`{"holder_name":"`+holderName+`"}`))
}

func send(status int, contentType string, body []byte) fasthttp.RequestHandler {
	return func(call *fasthttp.RequestCtx) {
		call.SetContentType(contentType)
		call.SetStatusCode(status)
		call.Response.SetBodyRaw(body)
	}
}

func refusal(status int, code string, why error) fasthttp.RequestHandler {
	body, _ := json.Marshal(map[string]any{
		"type": "about:blank", "title": http.StatusText(status), "status": status, "code": code, "detail": why.Error(),
	})
	return send(status, "application/problem+json", body)
}

func unreadable(why error) fasthttp.RequestHandler {
	return refusal(http.StatusBadRequest, "invalid_request", why)
}

func failure(why error) fasthttp.RequestHandler {
	return refusal(http.StatusInternalServerError, "internal", why)
}

// neverAnswer lets go when the caller does. Merely returning would answer 200.
func neverAnswer(call *fasthttp.RequestCtx) {
	_, _ = io.Copy(io.Discard, call.Conn())
	resetConnection(call)
}

func resetConnection(call *fasthttp.RequestCtx) {
	if tcp, ok := call.Conn().(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // RST, not FIN
	}
	_ = call.Conn().Close()
}
