package statement

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

const maxWords = 1000 // that a table remembers

// The meanings of built-in kinds that undo a booking. In a row whose money goes the other way,
// such a word may instead mark the booking that was cancelled, so there it is asked about.
const (
	undoesDebit  = "undoes_debit"
	undoesCredit = "undoes_credit"
)

// The built-in states and kinds, in the form that normalise gives.
//
//nolint:gosec // none is a credential
var (
	stateWords = meaningsOf(map[string]string{
		booked:    "정상 완료 성공 정상처리 처리완료 이체완료 정산완료 book booked posted settled completed cleared success ok acsc",
		notBooked: "실패 불능 거절 오류 대기 처리중 예정 pdng pending failed rejected rjct declined processing scheduled",
		cancelled: "cancelled canceled reverted void voided",
	})
	kindWords = meaningsOf(map[string]string{
		moneyOut: "출 차변 debit dbit dr d withdrawal out",
		moneyIn:  "입 대변 credit crdt cr c deposit in",
		ordinary: "정상 일반 이체 타행이체 당행이체 자동이체 송금 대체 현금 이자 수수료 결제 인터넷 인터넷뱅킹 모바일 펌뱅킹 전자금융 " +
			"transfer payment cardpayment directdebit standingorder interest fee topup atm",
		undoesDebit:  "출금취소 지급취소 reversal",
		undoesCredit: "입금취소",
	})
	directedKind = regexp.MustCompile(`(입금|출금|지급)$`)
	doubtfulKind = regexp.MustCompile(`취소|정정|예약|예정|대기|보류|실패|미(입금|출금|지급)`)
	undoingWord  = regexp.MustCompile(`(?i)취소|cancel|void|revert`)
)

func meaningsOf(words map[string]string) map[string]string {
	all := map[string]string{}
	for meaning, list := range words {
		for word := range strings.FieldsSeq(list) {
			all[word] = meaning
		}
	}
	return all
}

// builtInMeaning returns what a state or a kind usually means, or "".
func builtInMeaning(topic Topic, value string) string {
	word := normalise(value)
	switch {
	case topic == TopicState && value == "":
		return booked
	case topic == TopicState:
		return stateWords[word]
	case value == "":
		return ordinary
	case kindWords[word] != "":
		return kindWords[word]
	case stateWords[word] == notBooked:
		return notBooked
	case !directedKind.MatchString(word) || doubtfulKind.MatchString(word):
		return ""
	case strings.HasSuffix(word, "입금"):
		return moneyIn
	}
	return moneyOut
}

// word is a value in a column of states or kinds.
type word struct {
	value, meaning string
	said           bool // by the layout
	column         int
}

// wordCheck holds the doubts that only the whole table can settle.
type wordCheck struct {
	known map[subjectKey]word

	blankStates questions // asked if other rows say that they are booked
	saysBooked  bool

	undirected   questions // about the kinds of amounts with no sign; asked if no amount has a minus
	undirectedBy error     // the same for a kind that the layout has already explained
	hasMinus     bool
	hasDirection bool // some row has shown which way its money went
}

// wordIn returns the current row's state or kind in a column, and asks about one that is not known.
func (t *table) wordIn(topic Topic, column int) word {
	value := t.value(column)
	if value == "-" && t.said.of(topic, value) == "" && topic == TopicState {
		value = ""
	}
	w, met := t.words.known[subjectKey{topic, value}]
	if !met {
		meaning := t.said.of(topic, value)
		w = word{value: subjectOf(value), meaning: cmp.Or(meaning, builtInMeaning(topic, value)), said: meaning != ""}
		if t.words.known == nil || len(t.words.known) == maxWords {
			t.words.known = map[subjectKey]word{}
		}
		t.words.known[subjectKey{topic, strings.Clone(value)}] = w
	}
	if w.column = column; w.meaning == "" {
		t.askAboutWord(&t.questions, topic, w)
	}
	return w
}

func (t *table) askAboutWord(among *questions, topic Topic, w word) {
	if !among.wants(topic, w.value) {
		return
	}
	heading, code := t.columns[w.column].name, askState
	if topic == TopicKind {
		code = askKind
	}
	q := Question{Topic: topic, Subject: w.value, Heading: heading, Samples: []string{t.rowText()}, Message: t.inMember(code.with(w.value, heading).at(t.where()))}
	if undoingWord.MatchString(w.value) {
		q.Suggestion = cancelled
	}
	among.add(q)
}

// readState returns the current row's least favourable state. It has no value if no column gives one.
func (t *table) readState() word {
	state := word{meaning: booked}
	for _, column := range t.columnsOf[stateColumn] {
		if w := t.wordIn(TopicState, column); state.meaning == booked && (w.value != "" || state.value == "") || w.meaning == cancelled {
			state = w
		}
	}
	if state.meaning == booked && state.value != "" {
		t.words.saysBooked = true
	} else if state.value == "" && !state.said && t.has(stateColumn) {
		t.askAboutWord(&t.words.blankStates, TopicState, state)
	}
	return state
}

// askAboutBlankStates takes a blank for booked only in a table that marks nothing but the exceptions.
func (t *table) askAboutBlankStates() {
	for _, q := range t.words.blankStates {
		if t.words.saysBooked {
			t.ask(q)
		}
	}
}

// rowKind is what a row's columns of kinds say together.
type rowKind struct {
	direction word // moneyIn or moneyOut, if any says so
	other     word // the one that says most besides
}

func (t *table) readKind() (kind rowKind, err error) {
	for _, column := range t.columnsOf[kindColumn] {
		switch w := t.wordIn(TopicKind, column); {
		case w.meaning == moneyIn || w.meaning == moneyOut:
			if kind.direction.meaning != "" && kind.direction.meaning != w.meaning {
				err = signAgainstKind.with(w.value)
			}
			kind.direction = w
		case weightOf(w) >= weightOf(kind.other):
			kind.other = w
		}
	}
	return kind, err
}

func weightOf(w word) int {
	switch w.meaning {
	case cancelled, notBooked, total:
		return 3
	case reversal, undoesDebit, undoesCredit:
		return 2
	}
	return min(len(w.value), 1)
}

// withDirection gives an amount from a single column its sign.
func (t *table) withDirection(amount money.Amount, signed bool, kind rowKind) (money.Amount, error) {
	way := kind.direction.meaning
	t.words.hasMinus = t.words.hasMinus || amount < 0
	t.words.hasDirection = t.words.hasDirection || signed || way != "" || kind.other.said
	switch {
	case way == moneyOut && (amount < 0 || !signed):
		return -magnitude(amount), nil
	case way == moneyOut && amount > 0, way == moneyIn && amount < 0:
		return 0, signAgainstKind.with(kind.direction.value)
	case way != "" || signed || amount == 0 || !t.has(kindColumn):
	case !kind.other.said:
		t.askAboutWord(&t.words.undirected, TopicKind, kind.other)
	case kind.other.meaning == reversal && t.words.undirectedBy == nil:
		t.words.undirectedBy = noDirection.with(kind.other.value).at(t.where())
	}
	return amount, nil
}

// checkDirections takes an amount with no sign for money in only if the table marks money out with a minus.
func (t *table) checkDirections() error {
	if t.words.hasMinus {
		return nil
	}
	for _, q := range t.words.undirected {
		t.ask(q)
	}
	if t.totals.all.in > 0 && !t.words.hasDirection {
		t.warn(Place{Sheet: t.sheet}, allMoneyIn)
	}
	return t.words.undirectedBy
}

// statusOfKind returns the status that a kind gives to an amount, and asks if the two do not fit.
func (t *table) statusOfKind(kind rowKind, amount money.Amount) Status {
	switch meaning := kind.other.meaning; {
	case meaning == reversal, meaning == undoesDebit && amount > 0, meaning == undoesCredit && amount < 0:
		return Reversal
	case meaning == undoesDebit, meaning == undoesCredit:
		t.askAboutWord(&t.questions, TopicKind, kind.other)
	}
	return Booked
}
