package main

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// writers make a statement of a day's payments in each format.
var writers = map[string]func(io.Writer, day) error{
	"csv":  func(w io.Writer, d day) error { return writeCSV(w, d, payment.reference) },
	"xlsx": writeWorkbook,
	"camt": writeCamt,
	// The worst case: no line matches.
	"breaks": func(w io.Writer, d day) error {
		return writeCSV(w, d, func(p payment) string { return "other-" + p.reference()[len("pay_"):] })
	},
}

func writeCSV(w io.Writer, d day, referenceOf func(payment) string) error {
	out, korean := bufio.NewWriter(w), message.NewPrinter(language.Korean)
	fmt.Fprint(out, "\uFEFF거래내역\r\n거래일시,적요,출금(원),입금(원),참조번호\r\n")
	for n := 1; n <= d.count; n++ {
		p := d.payment(n)
		fmt.Fprintf(out, "%s,타행이체,%q,0,%s\r\n", p.at.Format("2006.01.02 15:04:05"), korean.Sprint(p.amount), referenceOf(p))
	}
	return out.Flush()
}

func writeWorkbook(w io.Writer, d day) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	err = sheet.SetRow("A1", []any{"거래일시", "적요", "거래금액", "참조번호"})
	for n := 1; n <= d.count && err == nil; n++ {
		p := d.payment(n)
		err = sheet.SetRow(fmt.Sprint("A", n+1), []any{p.at, "타행이체", -p.amount, p.reference()})
	}
	if err == nil {
		err = sheet.Flush()
	}
	if err != nil {
		return err
	}
	return book.Write(w)
}

func writeCamt(w io.Writer, d day) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>`)
	for n := 1; n <= d.count; n++ {
		p := d.payment(n)
		fmt.Fprintf(out, `<Ntry><Amt Ccy="KRW">%d</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><DtTm>%s</DtTm></BookgDt>`+
			`<AcctSvcrRef>%d</AcctSvcrRef><BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>ICDT</Cd><SubFmlyCd>DMCT</SubFmlyCd></Fmly></Domn></BkTxCd>`+
			"<NtryDtls><TxDtls><Refs><EndToEndId>%s</EndToEndId><TxId>%s</TxId></Refs></TxDtls></NtryDtls></Ntry>\n",
			p.amount, p.at.Format(time.RFC3339), n, p.id, p.reference())
	}
	fmt.Fprint(out, `</Stmt></BkToCstmrStmt></Document>`)
	return out.Flush()
}
