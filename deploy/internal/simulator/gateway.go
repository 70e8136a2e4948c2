package simulator

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/wonjang/wonjang/shared/wait"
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

func (g gateway) handler() http.Handler {
	mux := http.NewServeMux()
	// Each does its work and returns the answer, so that a slow bank can hold it back.
	for segment, process := range map[string]func([]byte) http.HandlerFunc{
		"payments": g.pay, "inquiries": g.inquire, "recalls": g.recall, "recipient-checks": checkRecipient,
		"statements": g.statement, "returns": g.takeBack,
	} {
		mux.HandleFunc("POST /"+segment, func(w http.ResponseWriter, r *http.Request) {
			g.answer(w, r, segment, process)(w, r)
		})
	}
	return mux
}

func (g gateway) answer(w http.ResponseWriter, r *http.Request, segment string, process func([]byte) http.HandlerFunc) http.HandlerFunc {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	m, signature := g.books.modeOf(g.member), []byte(strings.ToLower(r.Header.Get(signatureHeader)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal(http.StatusRequestEntityTooLarge, "too_large", errTooLarge)
	}
	switch {
	case err != nil:
		return unreadable(err)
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
	if m == slow && !wait.For(r.Context(), g.Delays.Slow) {
		return neverAnswer
	}
	return answer
}

func (g gateway) pay(body []byte) http.HandlerFunc {
	o, err := readPayment(body)
	if err != nil {
		return unreadable(err)
	}
	return g.carry(o)
}

// carry meets a payment or a return with its fate.
func (g gateway) carry(o order) http.HandlerFunc {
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

func (g gateway) inquire(body []byte) http.HandlerFunc {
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

func checkRecipient(body []byte) http.HandlerFunc {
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

func send(status int, contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
}

func refusal(status int, code string, why error) http.HandlerFunc {
	body, _ := json.Marshal(map[string]any{
		"type": "about:blank", "title": http.StatusText(status), "status": status, "code": code, "detail": why.Error(),
	})
	return send(status, "application/problem+json", body)
}

func unreadable(why error) http.HandlerFunc {
	return refusal(http.StatusBadRequest, "invalid_request", why)
}

func failure(why error) http.HandlerFunc {
	return refusal(http.StatusInternalServerError, "internal", why)
}

// neverAnswer lets go when the caller does. Merely returning would answer 200.
func neverAnswer(w http.ResponseWriter, r *http.Request) {
	<-r.Context().Done()
	resetConnection(w, r)
}

func resetConnection(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // RST, not FIN
	}
	_ = conn.Close()
}
