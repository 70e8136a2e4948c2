package statement

import "github.com/wonjang/wonjang/write-service/internal/platform/tablefile"

// Faults of a whole file.
var (
	_       = define(Code(tablefile.Empty), "it is empty", "빈 파일입니다")
	notUTF8 = define(CodeNotUTF8, "it is not UTF-8; if the file is CP949 (EUC-KR), say so with encoding=cp949",
		"UTF-8 파일이 아닙니다. CP949(EUC-KR) 파일이라면 인코딩을 CP949로 지정하세요")
	notCP949 = define(CodeNotCP949, "it is not CP949, as the upload or the route says; if the file is UTF-8, say so with encoding=utf-8",
		"지정된 인코딩인 CP949 파일이 아닙니다. UTF-8 파일이라면 인코딩을 UTF-8로 지정하세요")
	_ = define(Code(tablefile.BinaryWorkbook), "it is an old .xls workbook; open it in a spreadsheet, and save it as .xlsx or as CSV",
		"예전 형식의 .xls 통합 문서입니다. 엑셀에서 열어 .xlsx나 CSV로 저장하세요")
	_ = define(Code(tablefile.HasPassword), "it has a password; open it, and save it again with none",
		"암호가 걸린 파일입니다. 파일을 열어 암호 없이 다시 저장하세요")
	_ = define(Code(tablefile.IsPDF), "it is a PDF, which is made for printing; download the statement again as camt.053, CSV or xlsx",
		"인쇄용 PDF 파일입니다. 명세서를 camt.053, CSV 또는 xlsx로 다시 내려받으세요")
	_ = define(Code(tablefile.OtherSpreadsheet), "it is a spreadsheet in the format {1}; open it, and save it as .xlsx or as CSV",
		"{1} 형식의 스프레드시트입니다. 파일을 열어 .xlsx나 CSV로 저장하세요")
	_ = define(Code(tablefile.NotText), "it is not text, a workbook or a ZIP; save the statement as camt.053, .xlsx or CSV in UTF-8",
		"텍스트, 통합 문서, ZIP 중 어느 것도 아닙니다. 명세서를 camt.053, .xlsx 또는 UTF-8 CSV로 저장하세요")
	tooManyLines  = define("too_many_lines", "a file may have 5,000,000 lines; split it", "파일 하나에 5,000,000건까지 넣을 수 있습니다. 파일을 나누세요")
	recordTooLong = define(Code(tablefile.RecordTooLong), "it is over 1 MiB long", "길이가 1 MiB를 넘습니다")
	cutShort      = define("cut_short", "the file ends in the middle of its table, so it is cut short; download it again",
		"표 중간에서 파일이 잘렸습니다. 다시 내려받으세요")
	otherAccount = define("other_account", `it is a statement of the account "{1}", and the route's layout names "{2}"; check the route, or add the account to its layout`,
		`"{1}" 계좌의 명세서인데, 이 경로의 레이아웃에 지정된 계좌는 "{2}"입니다. 경로를 확인하거나 레이아웃에 계좌를 추가하세요`)

	damagedZip = define(Code(tablefile.DamagedZip), "it is a ZIP or an xlsx workbook, and is damaged; download it again",
		"ZIP 또는 xlsx 파일이 손상되었습니다. 다시 내려받으세요")
	_ = define(Code(tablefile.DamagedPart), `the workbook's part "{1}" is broken, or has a row of over 1 MiB`,
		`통합 문서의 "{1}" 부분이 손상되었거나 1 MiB가 넘는 행이 있습니다`)
	_ = define(Code(tablefile.WorkbookTooLarge), "a workbook may have 1,000 parts and unpack to 2 GiB, of which 16 MiB may be anything but large sheets and their text",
		"통합 문서는 구성 요소 1,000개, 압축을 푼 크기 2 GiB까지이며, 그중 큰 시트와 텍스트가 아닌 부분은 16 MiB까지입니다")
	_ = define(Code(tablefile.TooManyTexts), "a workbook may have 3,000,000 different texts; save it as CSV",
		"통합 문서에는 서로 다른 텍스트를 3,000,000개까지 넣을 수 있습니다. CSV로 저장하세요")
	zipTooLarge = define("zip_too_large", "a ZIP may have 1,000 members, and unpack to 2 GiB with the workbooks in it; split it",
		"ZIP은 파일 1,000개, 안의 통합 문서까지 압축을 푼 크기 2 GiB까지입니다. 파일을 나누세요")
	zipInZip    = define("zip_in_zip", "it is a ZIP inside a ZIP; upload it by itself", "ZIP 안에 든 ZIP입니다. 따로 올리세요")
	emptyZip    = define("empty_zip", "the ZIP has no statement in it", "ZIP 안에 명세서가 없습니다")
	zipOverlaps = define("zip_overlaps", `the files "{1}" and "{2}" have a line in common, which would count twice; upload them one at a time`,
		`"{1}" 파일과 "{2}" 파일에 같은 거래가 있어 두 번 계산됩니다. 하나씩 올리세요`)
)

// Faults of XML, and of a camt message.
var (
	_       = define(Code(tablefile.XMLCutShort), "the XML ends early, so the file is cut short", "XML이 중간에 끝나 파일이 잘렸습니다")
	_       = define(Code(tablefile.XMLMalformed), "the XML is not well formed: {1}", "XML 형식이 올바르지 않습니다: {1}")
	_       = define(Code(tablefile.XMLStrayEnd), "the XML is not well formed: {1} ends, and has not begun", "XML 형식이 올바르지 않습니다: 시작하지 않은 {1} 요소가 끝납니다")
	_       = define(Code(tablefile.XMLTooDeep), "the XML is over 32 elements deep", "XML 요소의 깊이가 32단계를 넘습니다")
	_       = define(Code(tablefile.XMLDoctype), "it has a DOCTYPE, which no camt message may", "camt 전문에는 DOCTYPE을 쓸 수 없습니다")
	_       = define(Code(tablefile.XMLEncoding), `the encoding "{1}" is not known`, `알 수 없는 인코딩입니다: "{1}"`)
	notCamt = define("not_camt", "it is XML with no statement, report or notification in it, so it is not a camt.053, camt.052 or camt.054",
		"명세서, 보고서, 통지가 없는 XML이어서 camt.053, camt.052, camt.054가 아닙니다")
	tooManyStatements = define("too_many_statements", "it has over 1,000 statements; split it", "명세서가 1,000개를 넘습니다. 파일을 나누세요")
	batchTooLarge     = define("batch_too_large", "a batch may have 50,000 payments, and 16 MiB of text", "묶음 항목 하나에는 지급 50,000건, 텍스트 16 MiB까지 넣을 수 있습니다")
	repeatedElement   = define("repeated_element", "{1} appears twice, with different values", "{1} 요소가 서로 다른 값으로 두 번 나옵니다")
	badDirection      = define("bad_direction", `CdtDbtInd is "{1}", and must be CRDT or DBIT`, `CdtDbtInd는 CRDT나 DBIT여야 하는데 "{1}"입니다`)
	badReversal       = define("bad_reversal", `RvslInd is "{1}", and must be true or false`, `RvslInd는 true나 false여야 하는데 "{1}"입니다`)
	accountTooLate    = define("account_too_late", `it names another account, "{1}", only after its entries; remove it from the file`,
		`항목이 다 나온 뒤에야 다른 계좌("{1}")임을 밝힙니다. 파일에서 이 명세서를 빼세요`)
)

// Faults of a table, and of a value.
var (
	noHeader = define("no_header", "no header was found in the first 50 rows: it needs a date column (거래일자, Date), and an amount (거래금액, Amount) or 입금 and 출금 (Credit and Debit), or a layout that names such columns",
		"처음 50행에서 머리글을 찾지 못했습니다. 날짜 열(거래일자)과 금액 열(거래금액, 또는 입금과 출금)이 있거나 레이아웃에 그런 열이 지정되어 있어야 합니다")
	roundedColumn = define("rounded_column", `the column "{1}" is rounded; give the amounts in won`, `"{1}" 열은 반올림된 금액입니다. 원 단위로 적으세요`)
	roundedTable  = define("rounded_table", `the amounts are rounded, since it says "{1}"; give them in won`, `"{1}"(으)로 적혀 있어 반올림된 금액입니다. 원 단위로 적으세요`)
	_             = define(Code(tablefile.StrayQuote), "a quotation mark is out of place or never closed; the file may be cut short; if not, double the mark and quote the whole value",
		"따옴표의 위치가 잘못되었거나 닫히지 않았습니다. 파일이 잘렸을 수 있습니다. 잘리지 않았다면 값 안의 따옴표는 두 번 쓰고 값 전체를 따옴표로 감싸세요")
	tooManyCells = define("too_many_cells", "it has {1} cells and the header has {2}; a value with a comma in it, such as 1,250,000, needs quotes",
		"칸이 {1}개인데 머리글은 {2}개입니다. 1,250,000처럼 쉼표가 든 값은 따옴표로 감싸야 합니다")
	tooWide        = define("too_wide", "a table may have 1,000 columns", "표에는 열을 1,000개까지 넣을 수 있습니다")
	otherDelimiter = define("other_delimiter", "its cells are not separated as the header's are", "칸을 나누는 문자가 머리글과 다릅니다")
	tableInRow     = define("table_in_row", "it has a table inside it; open the file in a spreadsheet, and save it as .xlsx",
		"행 안에 또 다른 표가 있습니다. 엑셀에서 열어 .xlsx로 저장하세요")
	roundedReference = define("rounded_reference", `a spreadsheet has rounded the reference to "{1}"; save that column as text`,
		`스프레드시트가 참조번호를 반올림했습니다("{1}"). 그 열을 텍스트로 저장하세요`)
	referenceTooLong = define("reference_too_long", "a reference is over 140 characters", "참조번호가 140자를 넘습니다")

	noDate   = define("no_date", "it has an amount and no date; if it is a total, label it 합계 or Total", "금액은 있는데 날짜가 없습니다. 합계 행이라면 '합계'라고 적으세요")
	notADate = define("not_a_date", `the date "{1}" is not a date; write it like 2026-03-04`, `날짜로 읽을 수 없습니다: "{1}". 2026-03-04처럼 적으세요`)
	notATime = define("not_a_time", `"{1}" does not end in a time of day, such as 09:30:00`, `시각으로 읽을 수 없습니다: "{1}". 09:30:00처럼 적으세요`)

	ambiguousDate = define("ambiguous_date", `the date "{1}" is ambiguous, as the order of day, month and year is not clear`, `날짜의 연·월·일 순서가 분명하지 않습니다: "{1}"`)
	dateOutOfTurn = define("date_out_of_turn", `the date "{1}" is not a date in the order that the layout gives`, `레이아웃에 지정된 연·월·일 순서로는 읽을 수 없는 날짜입니다: "{1}"`)

	noAmount       = define("no_amount", "it has a date and no amount; if it moved no money, write 0", "날짜는 있는데 금액이 없습니다. 돈이 오가지 않았다면 0을 적으세요")
	_              = define(Code(tablefile.NotAnAmount), `the amount "{1}" is not an amount; write it like 1,250,000`, `금액으로 읽을 수 없습니다: "{1}". 1,250,000처럼 적으세요`)
	_              = define(Code(tablefile.NotADecimal), `the amount "{1}" is not a decimal number`, `금액이 십진수가 아닙니다: "{1}"`)
	_              = define(Code(tablefile.TooManyPlaces), `the amount "{1}" has more decimal places than {2}`, `{2} 금액으로는 소수 자릿수가 너무 많습니다: "{1}"`)
	amountTooLarge = define(Code(tablefile.AmountTooLarge), `the amount "{1}" is too large`, `금액이 너무 큽니다: "{1}"`)
	_              = define(Code(tablefile.AmbiguousAmount), `the amount "{1}" is ambiguous, as the point may mark thousands or decimals; write it like 1,250`,
		`점이 천 단위 구분인지 소수점인지 알 수 없습니다: "{1}". 1,250처럼 적으세요`)
	notACurrency   = define("not_a_currency", `the currency "{1}" is not an ISO 4217 code, such as KRW`, `KRW 같은 ISO 4217 통화 코드가 아닙니다: "{1}"`)
	debitAndCredit = define("debit_and_credit", "both its debit and its credit are filled; keep one, or make two rows",
		"출금과 입금이 모두 적혀 있습니다. 하나만 남기거나 두 행으로 나누세요")
	amountsDiffer = define("amounts_differ", "its amount differs from its debit or credit, so either could be meant",
		"금액이 출금액이나 입금액과 달라 어느 쪽이 맞는지 알 수 없습니다")
	signAgainstLayout = define("sign_against_layout", "the layout says that debits are written as negative numbers, and this row has a positive debit or a negative credit",
		"레이아웃에는 출금을 음수로 적는다고 되어 있는데, 이 행은 출금이 양수이거나 입금이 음수입니다")
	signAgainstKind = define("sign_against_kind", `the amount's sign contradicts "{1}"`, `금액의 방향이 구분("{1}")과 맞지 않습니다`)
	noDirection     = define("no_direction", `neither the amount nor "{1}" says which way the money went; have the layout say that it is money in or out`,
		`금액으로도 구분("{1}")으로도 입금인지 출금인지 알 수 없습니다. 레이아웃에 입금인지 출금인지 지정하세요`)
	feeOverAmount = define("fee_over_amount", "its fee is more than its amount, and the layout says that a fee is inside the amount",
		"레이아웃에는 수수료가 금액에 포함된다고 되어 있는데, 수수료가 금액보다 큽니다")
	feeMayBeRefund = define("fee_may_be_refund", "its fee may have been charged or given back; write it as a row of its own",
		"수수료를 낸 것인지 돌려받은 것인지 알 수 없습니다. 별도의 행으로 적으세요")
	balanceShowsMisread = define("balance_shows_misread", "the balance moves by {1} and the amount is {2}, in minor units, so the file is cut short or the amount is misread",
		"잔액은 {1}만큼 바뀌는데 금액은 {2}입니다(최소 화폐 단위). 파일이 잘렸거나 금액을 잘못 읽은 것입니다")
	totalShowsMisread = define("total_shows_misread", "the total is {1} and the lines come to {2}, in minor units, so the file is cut short or an amount is misread",
		"합계는 {1}인데 거래를 더하면 {2}입니다(최소 화폐 단위). 파일이 잘렸거나 금액을 잘못 읽은 것입니다")
)

// Faults of a layout. Their codes begin with layout_, which makes the problem name that field.
var (
	layoutMalformed = define("layout_malformed", `it is not a layout's JSON, at "{1}"`, `레이아웃의 JSON 형식이 아닙니다(위치: "{1}")`)
	layoutTooLarge  = define("layout_too_large", "a layout may have 64 KiB and 500 answers, and a name in it 200 characters",
		"레이아웃은 64 KiB, 답 500개까지이며, 이름은 200자까지입니다")
	layoutTopic  = define("layout_topic", `"{1}" is not something that a layout says`, `레이아웃에 없는 항목입니다: "{1}"`)
	layoutChoice = define("layout_choice", `{1} is "{2}", and must be one of: {3}`, `{1}의 값이 "{2}"입니다. 다음 중 하나여야 합니다: {3}`)
	layoutZone   = define("layout_zone", `the zone "{1}" is not known; write it like UTC, +09:00 or Europe/London`,
		`알 수 없는 시간대입니다: "{1}". UTC, +09:00, Europe/London처럼 적으세요`)
	layoutAccount = define("layout_account", `the account "{1}" has no letter or digit`, `계좌에 글자나 숫자가 없습니다: "{1}"`)
	layoutTwice   = define("layout_twice", `it gives "{1}" two meanings`, `"{1}"의 뜻이 두 가지로 지정되어 있습니다`)
	layoutClash   = define("layout_clash", `the meanings of the columns "{1}" and "{2}" leave two to choose from; ignore one`,
		`"{1}" 열과 "{2}" 열의 뜻이 겹칩니다. 하나는 무시하도록 지정하세요`)
)

// Questions.
var (
	answersNeeded = define("answers_needed", "the file cannot be read until some questions about it are answered", "몇 가지 질문에 답해야 이 파일을 읽을 수 있습니다")
	askColumn     = define("ask_column", `what does the column "{1}" hold?`, `"{1}" 열에는 무엇이 들어 있습니까?`)
	askState      = define("ask_state", `was a row booked if its "{2}" is "{1}"?`, `"{2}" 열의 값이 "{1}"인 행은 처리된 거래입니까?`)
	askKind       = define("ask_kind", `what is a row whose "{2}" is "{1}"?`, `"{2}" 열의 값이 "{1}"인 행은 어떤 거래입니까?`)
	askFee        = define("ask_fee", `is the fee in "{1}" on top of the amount, or inside it?`, `"{1}" 열의 수수료는 금액과 별도입니까, 금액에 포함되어 있습니까?`)
	askZone       = define("ask_zone", `which time zone are the times in, given "{1}"?`, `시각은 어느 시간대 기준입니까? 파일의 표기: "{1}"`)
	askDateOrder  = define("ask_date_order", `the date "{1}" is ambiguous; in which order are day, month and year?`, `날짜("{1}")의 연·월·일은 어떤 순서입니까?`)
	askDebits     = define("ask_debits", `the column "{1}" has a negative amount; how does the file write an ordinary debit?`,
		`"{1}" 열에 음수가 있습니다. 이 파일은 보통의 출금을 어떻게 적습니까?`)
	askAccount = define("ask_account", `the file has several accounts, such as "{1}" and "{2}"; which is this route's?`,
		`파일에 "{1}", "{2}" 등 여러 계좌가 있습니다. 이 경로의 계좌는 어느 것입니까?`)
)

// Reasons to skip a row. Some are warnings too.
var (
	blankRow       = define("blank_row", "it is blank", "빈 행입니다")
	titleRow       = define("title_row", `it is a title, above the header: "{1}"`, `머리글 위의 제목입니다: "{1}"`)
	textRow        = define("text_row", `it is text with no amount: "{1}"`, `금액이 없는 글입니다: "{1}"`)
	repeatedHeader = define("repeated_header", "it is a repeated header", "반복된 머리글입니다")
	totalRow       = define("total_row", `it is a total or a balance: "{1}"`, `합계나 잔액 행입니다: "{1}"`)
	zeroAmount     = define("zero_amount", "its amount is zero, so it is left out", "금액이 0이어서 제외했습니다")
	notBookedRow   = define("not_booked", `its status is "{1}", so it is left out`, `상태가 "{1}"이어서 제외했습니다`)
	cancelledRow   = define("cancelled", `its status is "{1}", so it is left out as cancelled`, `상태가 "{1}"이어서 취소된 거래로 보고 제외했습니다`)
	notYetBooked   = define("not_yet_booked", `its "{1}" is empty, so it is left out as not yet booked`, `"{1}" 열이 비어 있어 아직 처리되지 않은 거래로 보고 제외했습니다`)
	ofOtherAccount = define("of_other_account", `it belongs to another account, "{1}", so it is left out`, `다른 계좌("{1}")의 거래여서 제외했습니다`)
	sheetLeftOut   = define("sheet_left_out", "it is hidden or has no header, so it is left out", "숨겨져 있거나 머리글이 없어 제외했습니다")
	archiverFile   = define("archiver_file", "it is a folder, or a file that an archiver adds", "폴더이거나 압축 프로그램이 덧붙인 파일입니다")
)

// Warnings.
var (
	plainText              = define("text", "{1}", "{1}")
	referencesOfOtherRoute = define("other_route", "{1} of its references belong to the route {2}; check that this is a statement of {3}",
		"참조번호 {1}개가 {2} 경로의 것입니다. {3} 경로의 명세서가 맞는지 확인하세요")
	otherCurrency = define("other_currency", "the currency is {1}, and the network's is {2}, so it is not in the money in and out",
		"통화가 {1}인데 결제망의 통화는 {2}여서 입출금 합계에 넣지 않았습니다")
	sumTooLarge       = define("sum_too_large", "the money in or out is too large to add up, so it leaves this line out", "입출금 합계가 너무 커서 이 거래는 합계에 넣지 않았습니다")
	noReferenceColumn = define("no_reference_column", "there is no reference column (참조번호, 거래번호, Reference), so only a line whose note has a reference can match",
		"참조번호 열(참조번호, 거래번호)이 없어 적요에 참조번호가 있는 거래만 대사할 수 있습니다")
	fewerCells     = define("fewer_cells", "it has fewer cells than the rows above, so it may be cut short", "위의 행보다 칸이 적어 잘린 행일 수 있습니다")
	allMoneyIn     = define("all_money_in", "no amount is negative, so every line is read as money coming in", "음수인 금액이 없어 모든 거래를 입금으로 읽었습니다")
	negativeUndoes = define("negative_undoes", "its debit or credit is negative, so it is read as undoing an earlier one", "출금액이나 입금액이 음수여서 앞선 거래를 되돌리는 것으로 읽었습니다")
	labelledEntry  = define("labelled_entry", `it is labelled "{1}", and is read as an entry because it has a date and is not the sum of the rows above`,
		`"{1}" 표시가 있지만 날짜가 있고 위 행들의 합과 달라 거래로 읽었습니다`)
	totalDiffers = define("total_differs", "it does not add up: the total is {1} and the lines come to {2}, in minor units",
		"합이 맞지 않습니다. 합계는 {1}인데 거래를 더하면 {2}입니다(최소 화폐 단위)")
	balanceDiffers = define("balance_differs", "it does not add up: the balance does not follow from the row beside it, so rows may be missing",
		"합이 맞지 않습니다. 잔액이 이웃한 행과 이어지지 않아 빠진 행이 있을 수 있습니다")
	balanceUnread = define("balance_unread", `the balance "{1}" is not an amount, so it is not checked`, `잔액("{1}")을 금액으로 읽을 수 없어 확인하지 않았습니다`)
	severalSheets = define("several_sheets", "{1} sheets have lines, and all are read as one statement", "시트 {1}개에 거래가 있어 모두 하나의 명세서로 읽었습니다")

	noStatus      = define("no_status", "it has no status, and is taken as booked", "상태가 없어 처리된 거래로 보았습니다")
	noBookingDate = define("no_booking_date", "it has no booking date, so its value date or the statement's is used", "기장일이 없어 기산일이나 명세서의 날짜를 썼습니다")
	batchDiffers  = define("batch_differs", "its payments do not add up to it, so it is read as one line", "묶인 지급의 합이 항목의 금액과 달라 한 건으로 읽었습니다")
	countDiffers  = define("count_differs", `its summary counts "{1}" entries, and it has {2}`, `요약에는 항목이 "{1}"건인데 실제로는 {2}건입니다`)
	noBalances    = define("no_balances", "it has no opening and closing balance to check its entries against", "기초 잔액과 기말 잔액이 없어 항목의 합을 확인하지 못했습니다")

	balanceCurrencies = define("balance_currencies", "it does not add up: it opens in {1} and closes in {2}", "합이 맞지 않습니다. 기초 잔액은 {1}, 기말 잔액은 {2}입니다")
	balancesDiffer    = define("balances_differ", "it does not add up: its balance moves by {1} and its entries by {2}, in minor units",
		"합이 맞지 않습니다. 잔액은 {1}만큼 바뀌는데 항목을 더하면 {2}입니다(최소 화폐 단위)")
	coversPartOfToday = define("covers_part_of_today", "the file does not say how much of today it covers, so today's payments that it lacks are not looked for; give from and to",
		"오늘 몇 시까지의 내역인지 알 수 없어 파일에 없는 오늘의 지급은 찾지 않습니다. 기간을 지정하세요")
	onePageOfSeveral = define("one_page", "the file is one page of several, so payments that it lacks are not looked for; give from and to with the last page",
		"여러 쪽 중 한 쪽이어서 파일에 없는 지급은 찾지 않습니다. 마지막 쪽을 올릴 때 기간을 지정하세요")
	notWholePeriod = define("not_whole_period", "a camt.052 or camt.054 need not have every entry of a period, so payments that it lacks are not looked for; give from and to if it does",
		"camt.052와 camt.054에는 한 기간의 모든 항목이 있다는 보장이 없어 파일에 없는 지급은 찾지 않습니다. 모두 들어 있다면 기간을 지정하세요")
	periodTooLong = define("period_too_long", "the file spans more than 92 days, so payments that it lacks are not looked for; give from and to",
		"기간이 92일을 넘어 파일에 없는 지급은 찾지 않습니다. 기간을 지정하세요")
)

// choiceLabels words the choices of the questions. Those that two topics share mean the same in both.
var choiceLabels = map[string]wording{
	"date":            {"The date of booking, with or without a time", "거래일 또는 거래일시"},
	"time":            {"The time of day", "거래 시각"},
	"zone":            {"The time zone", "시간대"},
	"amount":          {"The amount, in or out", "금액(입출금 공통)"},
	"debit":           {"Money out", "출금액"},
	"credit":          {"Money in", "입금액"},
	"fee":             {"A fee", "수수료"},
	"balance":         {"The running balance", "거래 후 잔액"},
	"currency":        {"The currency", "통화"},
	"state":           {"Whether the row was booked", "처리 상태"},
	"kind":            {"The kind or direction of the row", "거래 구분"},
	"note":            {"A note", "적요·메모"},
	"reference":       {"The payment's reference", "참조번호"},
	"other_reference": {"A second reference", "보조 참조번호"},
	"account":         {"The account that the row was booked to", "거래가 속한 계좌"},
	"ignore":          {"Nothing that matters: ignore it", "필요 없는 열(무시)"},

	booked:    {"Booked: the money moved", "처리됨(돈이 오감)"},
	notBooked: {"Pending or failed: leave it out", "대기 또는 실패(제외)"},
	cancelled: {"Cancelled: leave it out", "취소됨(제외)"},
	ordinary:  {"An ordinary entry: its sign or column gives the direction", "일반 거래(방향은 부호나 열을 따름)"},
	moneyIn:   {"Money in", "입금"},
	moneyOut:  {"Money out", "출금"},
	reversal:  {"An entry that undoes an earlier one", "앞선 거래를 되돌리는 거래"},
	total:     {"A total or a balance: leave it out", "합계 또는 잔액(제외)"},

	onTop:      {"On top of the amount", "금액과 별도"},
	inside:     {"Inside the amount", "금액에 포함"},
	dayFirst:   {"Day, month, year", "일, 월, 연"},
	monthFirst: {"Month, day, year", "월, 일, 연"},
	yearFirst:  {"Year, month, day", "연, 월, 일"},
	positive:   {"As a positive number: a negative one is money that came back", "양수로 적음(음수는 되돌아온 돈)"},
	negative:   {"As a negative number", "음수로 적음"},
}
