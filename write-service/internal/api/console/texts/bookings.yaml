# The ways out of a break, as [Korean, English]. Each step has a label, next.STEP, and advice, advice.STEP.
column.next: [다음 조치, Next]
break.next: [다음 조치, What to do next]
break.pending: [승인 대기, Awaits approval]
break.pending_requests: [승인을 기다리는 요청, Requests that wait for a second operator]
break.booked: [계정 처리, Booked]
break.to_statements: [거래명세서로 가기, Go to the statements]
break.in_upload: ["올린 파일의 내역입니다. 파일이 잘못되었다면 철회하세요:", "It rests on an upload. If that file is wrong, withdraw it:"]
break.still_differ: ["원인은 확정되었으나 장부가 아직 맞지 않는 불일치 {1}건: {2}", "Confirmed breaks whose books still differ: {1}, for {2}"]

next.await_recheck: [재확인 대기, Wait for the recheck]
advice.await_recheck:
  - 방금 한쪽 기록이 바뀌었습니다. 몇 초 뒤 다시 대사하면 해소되거나 새 불일치로 대체됩니다.
  - One side has just changed. In a few seconds the break is compared again, which clears or replaces it.
next.await_transfer: [이체 결과 대기, Wait for the transfer]
advice.await_transfer:
  - 이체가 아직 진행 중이며 고객의 돈이 묶여 있습니다. 결과가 나오거나 결과 불명이 될 때까지 기다리세요.
  - The transfer is still on its way, and its customer's money is held. Wait until it has a result, or becomes unknown.
next.get_statement: [명세서 확보, Get the statement]
advice.get_statement:
  - 이 거래가 실려 있을 명세서가 아직 오지 않았습니다. 명세서를 수집하거나, 기간을 적어 직접 올리세요.
  - The statement that may list this payment has not come. Fetch it, or upload it with the period that it covers.
next.withdraw_statement: [파일 철회, Withdraw the upload]
advice.withdraw_statement:
  - 올린 파일에만 있고, 금융망이 직접 준 같은 기간의 명세서에는 없는 내역입니다. 올린 파일을 철회하세요.
  - Only an uploaded file has this, and the network's own statement of that time does not. Withdraw the upload.
next.check_reversal: [취소 여부 확인, Check the reversal]
advice.check_reversal:
  - 올린 파일에 따르면 이 금액은 돌아왔습니다. 올린 사람이 아닌 담당자가 금융망 기록과 대조한 뒤 이 원인으로 확정하면 해소됩니다.
  - An uploaded file says that this money came back. Someone other than its uploader checks that with the network, and confirming this cause then clears it.
next.ask_network: [금융망에 취소 요청, Ask the network]
advice.ask_network:
  - 통화가 다르거나 내역이 너무 많아 계정 처리할 수 없습니다. 금융망에 취소를 요청하거나, 이 내역이 담긴 업로드를 철회하세요.
  - "These lines cannot be booked: they are in another currency, or are too many. Have the network reverse them, or withdraw the upload that has them."
next.resolve_unknown: [결과 확정, Find out the result]
advice.resolve_unknown:
  - 결과를 알 수 없는 이체이며 고객의 돈이 묶여 있습니다. 금융망에 확인한 뒤 지급 또는 실패로 확정을 요청하세요.
  - The transfer's result is unknown, and its customer's money is held. Ask the network what it did, and request that result.
next.resolve_as_posted: [지급으로 정정, Correct it to paid]
advice.resolve_as_posted:
  - 고객 계좌에서 출금하지 않은 이체를 금융망은 지급했습니다. 고객이 다시 보내기 전에 지급으로 정정을 요청하세요.
  - The network paid a transfer that its customer was not debited for. Request the correction before the customer sends it again.
next.apply_return: [반환 반영, Apply the return]
advice.apply_return:
  - 금융망은 이 이체를 반환했으나 고객은 아직 돈을 돌려받지 못했습니다. 반환으로 정정을 요청하세요.
  - The network sent this payment back, and its customer is still without the money. Request that it be treated as returned.
next.refund_sender: [확인 후 환급, "Check, then refund"]
advice.refund_sender:
  - 고객 계좌에서는 출금되었으나 어느 명세서에도 없는 이체입니다. 금융망이 지급하지 않았음을 확인하면 반환으로 정정을 요청하세요.
  - The customer was debited, and no statement has the payment. If the network confirms that it never paid, request that it be treated as returned.
next.book_fee: [수수료 처리, Book the fee]
advice.book_fee: [금융망 요율표와 대조한 뒤 지급수수료로 처리하세요., "Check the charge against the network's tariff, and book it to fees."]
next.book_interest: [이자 처리, Book the interest]
advice.book_interest: [금융망의 이자 통지와 대조한 뒤 이자수익으로 처리하세요., "Check the interest against the network's advice, and book it to interest."]
next.book_difference: [차액 처리, Book the difference]
advice.book_difference:
  - 어느 금액이 맞는지 금융망에 확인하세요. 금융망이 정정하면 해소됩니다. 그렇지 않으면 차액을 계정 처리하되, 고객의 돈일 수 있으면 가계정에 두세요.
  - Ask the network which figure is right. If it corrects its own, the break clears. Otherwise book the difference, to suspense if it may be a customer's.
next.reverse_duplicate: [중복분 취소 요청, Have it reversed]
advice.reverse_duplicate:
  - 금융망에 중복분의 취소를 요청하세요. 취소되면 해소됩니다. 시간이 걸리면 가계정으로, 취소되지 않으면 상각 손익으로 처리하세요.
  - Ask the network to reverse the extra booking, which clears the break. Book it to suspense while that takes time, or to losses if it never will.
next.trace_credit: [입금 출처 확인, Trace the credit]
advice.trace_credit:
  - 당행에 기록이 없는 입금입니다. 금융망에 재전송을 요청하거나 돈을 돌려보내세요. 이자처럼 당행의 돈이면 해당 계정으로, 주인을 찾는 중이면 가계정으로 처리하세요.
  - Money came in that the bank has no payment for. Have the network deliver the payment again, or send the money back. Book it if it is the bank's own, as interest is, or to suspense until its owner is known.
next.hold_in_suspense: [가계정 보관, Hold it in suspense]
advice.hold_in_suspense:
  - 당행의 돈이 아니며 이체 정정으로는 처리할 수 없습니다. 금융망에 재전송을 요청하거나, 가계정으로 처리한 뒤 미결 항목에서 고객 계좌로 입금하세요.
  - This money is not the bank's own, and no correction of the transfer fits it. Have the network deliver its message again, or book it to suspense and pay it to the customer from the open items.
next.claim_from_network: [금융망에 청구, Claim it]
advice.claim_from_network:
  - 고객은 이 돈을 받았으나 당행은 받지 못했습니다. 금융망에 청구하세요. 청구 중에는 가계정으로, 받지 못하게 되면 상각 손익으로 처리하세요.
  - A customer has had this money, and the bank is out of pocket. Claim it from the network. Book it to suspense while the claim is open, or to losses if it has failed.
next.book_back: [계정 처리 환입, Book it back]
advice.book_back:
  - 이 참조번호로 계정 처리한 금액이 지금의 명세서가 뒷받침하는 금액보다 큽니다. 그 금액이 들어 있는 계정으로 다시 처리해 되돌리세요.
  - More was booked under this reference than the statements now bear out. Book it back, to the account that has it.

cause.interest: [이자, Interest]
cause.overbooked: [과다 계정 처리, Booked too much]
cleared.booked: [계정 처리, it was booked]
do.correct_cause: [원인 정정, Correct the cause]
ask.correct_cause: [원인과 내용을 바꾸며 돈은 움직이지 않습니다. 이전 원인은 감사 기록에 남습니다., "This replaces the cause and the note, and moves no money. The audit trail keeps the earlier cause."]
done.correct_cause: [원인을 정정했습니다., The cause is corrected.]
problem.not_confirmed: [아직 확정된 원인이 없습니다. 먼저 원인을 확정하세요., The break has no cause to correct. Confirm one first.]

do.book_break: [계정 처리, Book]
ask.book_break:
  - 다른 운영자가 승인하면 결제 계정과 선택한 계정 사이에 기장합니다. 일부만 처리하면 나머지는 새 불일치가 됩니다.
  - Once another operator approves, it is posted between the settlement account and the one that you choose. Any rest becomes a new break.
done.book_break: [요청을 등록했습니다. 다른 운영자가 승인할 때까지 기장되지 않습니다., The request is made. Nothing is booked until another operator approves it.]
field.book_to: [계정, Account]
field.booked_part: [금액 (최소 통화 단위이며 비우면 차액 전부), "Amount in minor units, if not the whole difference"]
book_to.fees: [지급수수료 (비용), Fees (expense)]
book_to.interest: [이자수익 (수익), Interest (income)]
book_to.losses: [상각 손익 (비용), Losses (expense)]
book_to.suspense: [가계정 (미결 항목), Suspense (an open item)]
side.debit: [차변, debit]
side.credit: [대변, credit]
problem.not_bookable: [이 불일치는 그렇게 계정 처리할 수 없습니다. 불일치 화면의 다음 조치를 따르세요., The break cannot be booked in that way. Its page says what to do next.]
problem.break_changed: [그 사이 불일치가 처리되었거나 차액이 바뀌었습니다. 차이가 남았다면 새 불일치로 올라 있습니다., "The break has been booked or cleared, or has changed. If the books still differ, a new break says by how much."]
problem.more_than_the_difference: [차액보다 큰 금액입니다., That is more than the difference.]

approval.booking: [계정 처리, Booking]
rail.booking: [불일치 계정 처리, Booking of a break]
ledger.fees: [지급수수료, Fees]
ledger.interest: [이자수익, Interest]
action.break.book: [불일치 계정 처리, Book the break]
detail.book_to: [계정, account]

item.suspense_debit: [가지급금, Debit in suspense]
item.booked: [불일치를 가계정으로 처리함, A break that was booked to suspense]
field.customer_account: [고객 계좌 ID, The customer's account id]
do.collect_booked: [회수 요청, Collect]
ask.collect_booked: [다른 운영자가 승인하면 고객 계좌에서 출금하고 고객에게 알립니다., "Once another operator approves, the customer is debited and told."]
done.collect_booked: &requested [요청을 등록했습니다. 다른 운영자가 승인할 때까지 돈은 움직이지 않습니다., The request is made. No money moves until another operator approves it.]
do.place_booked: [입금 요청, Place]
ask.place_booked: [다른 운영자가 승인하면 가계정에서 고객 계좌로 입금합니다., "Once another operator approves, the money goes from suspense into the customer's account."]
done.place_booked: *requested
do.write_off_booked: [손익 처리, Write off]
ask.write_off_booked: [다른 운영자가 승인하면 가계정에서 선택한 계정으로 옮깁니다., "Once another operator approves, it moves from suspense to the account that you choose."]
done.write_off_booked: *requested
