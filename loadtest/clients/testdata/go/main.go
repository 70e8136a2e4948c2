// Command runner is an app on the Go client. It does what each line of its input says, and answers in a line.
package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

type command struct {
	Do, Key                             string
	Request                             json.RawMessage
	WriteURL, ReadURL, DeviceID, Folder string
	DeviceKey, StepUpKey                []byte
	Patience                            int64
	Agree                               bool
}

var (
	ctx    = context.Background()
	app    *client.App
	folder string
	last   writeclient.Transfer
	asked  int
)

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var c command
		check(input.Decode(&c))
		asked = 0
		outcome, err := run(c)
		refusal, refused := errors.AsType[*client.Problem](err)
		switch {
		case errors.Is(err, client.ErrUnresolved):
			outcome = "unresolved"
		case refused:
			outcome = fmt.Sprint("refused ", refusal.Code, " ", outcome)
		case err != nil:
			outcome = "not signed"
		}
		fmt.Printf("%s; asked %d; saved %d\n", outcome, asked, len(saved()))
	}
}

func run(c command) (outcome string, err error) {
	switch c.Do {
	case "start":
		start(c)
		return "started", nil
	case "send", "order":
		return pay(c)
	case "resume":
		for _, file := range saved() {
			check(json.Unmarshal(must(os.ReadFile(file)), &c))
			outcome, err = pay(c)
		}
		return outcome, err
	case "follow":
		last, err = app.Await(ctx, last)
		return last.Message, err
	case "balance":
		balance, err := app.Balance(ctx, last.SourceAccountID, last.SourceVersion)
		return fmt.Sprint(balance.AvailableBalance), err
	case "tour":
		return tour(), nil
	case "watch":
		return watch()
	}
	panic(c.Do)
}

func start(c command) {
	key := func(der []byte) *ecdsa.PrivateKey { return must(x509.ParsePKCS8PrivateKey(der)).(*ecdsa.PrivateKey) }
	confirm := func() error {
		if asked++; !c.Agree {
			return errors.New("no")
		}
		return nil
	}
	folder, app = c.Folder, client.NewApp(client.Config{
		WriteURL: c.WriteURL, ReadURL: c.ReadURL, Language: "en", Patience: time.Duration(c.Patience) * time.Millisecond,
		Device: client.Device{ID: c.DeviceID, Key: key(c.DeviceKey), StepUpKey: key(c.StepUpKey)}, Signatures: client.SignatureFolder(c.Folder),
		Confirm:      func(context.Context, writeclient.TransferRequest) error { return confirm() },
		ConfirmOrder: func(context.Context, writeclient.StandingOrderRequest) error { return confirm() },
	})
}

// pay keeps the key and its request until there is a result, which the Go client leaves to its app.
func pay(c command) (outcome string, err error) {
	file := filepath.Join(folder, c.Key+".json")
	check(os.WriteFile(file, must(json.Marshal(c)), 0o600))
	if c.Do == "send" {
		last, err = app.Send(ctx, c.Key, decode[writeclient.TransferRequest](c.Request))
		outcome = last.Message
	} else {
		var order writeclient.StandingOrder
		order, err = app.PlaceOrder(ctx, c.Key, decode[writeclient.StandingOrderRequest](c.Request))
		outcome = string(order.Status)
	}
	if !errors.Is(err, client.ErrUnresolved) {
		check(os.Remove(file))
	}
	return outcome, err
}

func tour() string {
	pot := must(app.Write.OpenPotWithResponse(ctx, writeclient.NewPot{Name: "여행", Currency: "KRW"})).JSON201
	closed := must(app.Write.ClosePotWithResponse(ctx, pot.AccountID)).JSON200
	words := []any{closed.Name, closed.Status}
	search := &readclient.ListTransactionsParams{Q: new("점심 & 100%+"), From: &last.CreatedAt}
	for _, entry := range must(app.Read.ListTransactionsWithResponse(ctx, last.SourceAccountID, search)).JSON200.Items {
		words = append(words, entry.Amount)
	}
	receipt := must(app.Read.GetReceiptWithResponse(ctx, last.TransferID, nil, func(_ context.Context, request *http.Request) error {
		request.Header.Set("Accept", "application/pdf")
		return nil
	}))
	must(app.Write.DeleteSessionWithResponse(ctx))
	return strings.TrimSpace(fmt.Sprintln(append(words, string(receipt.Body[:4]))...))
}

func watch() (string, error) {
	return "", app.WatchAccounts(ctx, func(accounts []readclient.Account) {
		var balances []int64
		for _, account := range accounts {
			balances = append(balances, account.AvailableBalance)
		}
		slices.Sort(balances)
		fmt.Println(strings.Trim(fmt.Sprint(balances), "[]"))
	})
}

func saved() []string { return must(filepath.Glob(filepath.Join(folder, "*.json"))) }

func decode[T any](text []byte) (value T) {
	check(json.Unmarshal(text, &value))
	return value
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
