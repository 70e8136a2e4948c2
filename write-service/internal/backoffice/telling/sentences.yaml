# What a customer is told, as [Korean, English]. The places are {amount}, {other} for the other party's
# account, {time}, {why} it failed, and the two phrases below, which depend on who is listening.
transfer.owner: ["{other} 계좌로 요청하신 {amount} 이체", "your transfer of {amount} to {other}"]
transfer.owner_of_delegated: ["대리인이 {other} 계좌로 요청한 {amount} 이체", "your delegate's transfer of {amount} to {other}"]
transfer.delegate: ["대리인으로서 {other} 계좌로 요청하신 {amount} 이체", "the transfer of {amount} to {other} that you made as a delegate"]
transfer.standing: ["{other} 계좌로 보내는 {amount} 자동이체", "your standing order's payment of {amount} to {other}"]
account.owner: &yours [고객님 계좌, your account]
account.owner_of_delegated: *yours
account.standing: *yours
account.delegate: [예금주 계좌, the owner's account]

# To whoever pays.
payer.RECEIVED:
  - "{transfer}는 안전을 위해 은행에서 확인하고 있습니다. 아직 출금되지 않았으니 다시 보내지 말고 기다려 주세요."
  - "The bank is checking {transfer} for safety. No money has left {account} yet. Please do not send it again."
payer.VALIDATED: ["{transfer}를 처리하고 있습니다.", "{transfer} is being processed."]
payer.RESERVED:
  - "{transfer}는 상대 은행으로 보내는 중입니다. 다시 보내지 말고 잠시 기다려 주세요."
  - "{transfer} is on its way to the other bank. Please do not send it again."
payer.delayed:
  - "{transfer}는 {time}에 실행됩니다. 그때까지 금액은 따로 묶여 있으며 취소하실 수 있습니다."
  - "{transfer} will go at {time}. Until then the money is set aside, and you can cancel it."
payer.escrow:
  - "{transfer}는 안전거래로 보관 중이며 {time}에 전달됩니다. 원하시면 그 전에 지급하실 수 있습니다."
  - "{transfer} is held in escrow until {time}. You can release it sooner."
payer.UNKNOWN:
  - "{transfer}는 상대 은행의 처리 결과를 확인하고 있습니다. 결과가 나올 때까지 금액은 안전하게 묶여 있으니 다시 보내지 마세요."
  - "We sent {transfer}, and are waiting for the other bank to confirm it. The money is set aside until we have the result. Please do not send it again."
payer.POSTED: ["{transfer}는 {time}에 완료되었습니다.", "{transfer} was completed at {time}."]
payer.FAILED:
  - "{transfer}는 처리되지 않았습니다. {why} {account}에서 출금된 돈은 없습니다."
  - "{transfer} did not go through. {why} No money left {account}."
payer.REVERSED:
  - "{transfer}는 {time}에 반환되어 {account}로 다시 입금되었습니다."
  - "{transfer} was returned at {time}, and the money is back in {account}."
payer.suspended:
  - "{transfer}는 {time}에 반환되었으나 {account}로는 입금할 수 없었습니다."
  - "{transfer} was returned at {time}, when {account} could not take it."
payer.disputed:
  - "{transfer}는 상대 은행과 기록이 달라 담당자가 확인하고 있습니다. 안내를 받으실 때까지 다시 보내지 마세요."
  - "Our record of {transfer} differs from the other bank's, and we are looking into it. Please do not send it again until you hear from us."
payer.withheld:
  - "{transfer}는 은행 시스템을 복구하기 전에 이미 보내졌을 수 있어 다시 보내지 않았습니다. 은행에서 확인해 드릴 때까지 직접 보내지 마세요."
  - "We did not send {transfer}, because it may already have gone before the bank's records were restored. Please do not send it yourself until we have checked."
payer.paid_late:
  - "{transfer}는 처음에 실패로 안내되었으나 실제로는 입금된 것이 확인되어 {time}에 {account}에서 출금 처리되었습니다."
  - "{transfer} was first reported as failed, but it did reach the other bank. It was taken from {account} at {time}."
payer.paid_by_bank:
  - "{transfer}는 처음에 실패로 안내되었으나 실제로는 입금된 것이 확인되었습니다. {account}가 해지되어 있어 {time}에 은행이 대신 지급했습니다."
  - "{transfer} was first reported as failed, but it did reach the other bank. The bank paid it at {time}, because {account} was closed."
payer.recall.requested: [상대 은행에 반환을 요청했으며 돈은 아직 돌아오지 않았습니다., We have asked the other bank to send it back. The money has not come back yet.]
payer.recall.unknown: [상대 은행에 반환을 요청했으나 아직 답을 받지 못했고 돈도 돌아오지 않았습니다., "We have asked the other bank to send it back, and have had no answer. The money has not come back yet."]
payer.recall.refused: [상대 은행에 반환을 요청했으나 거절되어 돈은 돌아오지 않았습니다., "We asked the other bank to send it back, and it refused. The money has not come back."]
payer.claim.open: [착오송금 반환 신청이 접수되어 확인하고 있습니다., We are looking into your claim that it was sent by mistake.]
payer.claim.awaiting_verdict: [착오송금 반환 신청은 받는 분 또는 그 은행의 답을 기다리고 있습니다., Your claim is waiting for an answer from the recipient or their bank.]
payer.claim.won: [착오송금 반환 신청은 동의를 받았으나 돈은 아직 돌아오지 않았습니다., Your claim was agreed to. The money has not come back yet.]
payer.claim.unrecovered: [착오송금 반환 신청은 동의를 받았으나 돈을 돌려받지 못한 채 종결되었습니다., "Your claim was agreed to, but we could not get the money back, and have closed it."]
payer.claim.lost: [착오송금 반환 신청은 받아들여지지 않았습니다., Your claim that it was sent by mistake was turned down.]
payer.claim.obsolete: [해지된 계좌가 있어 이체를 되돌릴 수 없으므로 착오송금 반환 신청은 종결되었습니다., "Your claim has ended, because one of the accounts is closed and the transfer cannot be undone."]
fee.RESERVED: &fee_held ["수수료 {amount}도 함께 묶여 있으며 이체되지 않으면 부과되지 않습니다.", "A fee of {amount} is set aside with it, and is not taken unless it goes through."]
fee.UNKNOWN: *fee_held
fee.POSTED: ["수수료 {amount}도 함께 출금되었습니다.", "A fee of {amount} was taken with it."]
fee.REVERSED: ["수수료 {amount}도 함께 반환되었습니다.", "Its fee of {amount} was given back with it."]
order.will_retry:
  - "{time}에 잔액을 다시 확인하며 오늘 안에 입금하시면 자동으로 이체됩니다. 직접 보내지 마세요."
  - "We will look at the balance again at {time}, and it will be paid if the money comes in today. Please do not send it yourself."
order.paid_on_retry: [그 뒤 다시 시도하여 별도의 이체로 보냈으니 직접 보내지 마세요., "It was tried again later, and went as another transfer. Please do not send it yourself."]
order.given_up: [이번 회차는 다시 시도하지 않으니 보내셔야 할 돈이면 직접 이체해 주세요., "This payment will not be tried again, so please send it yourself if it is still owed."]
lent: ["잔액이 부족했던 {amount}만큼은 은행이 대신 지급했습니다.", "The bank paid the {amount} that your balance did not cover."]
repaid: ["그중 은행이 대신 지급했던 {amount}만큼은 회수되었습니다.", "Of that, {amount} repaid what the bank had covered for you."]
owed: ["아직 갚으실 금액은 {amount}입니다.", "You still owe {amount}."]
unplaced: ["반환된 금액 중 {amount}은 계좌에 입금되지 않았으며 은행이 보관하고 있습니다.", "Of what came back, {amount} is not in your account yet. The bank is keeping it for you."]

# To whoever is paid.
recipient.nothing: [이 이체로 고객님 계좌에 입금된 돈은 없습니다. 자세한 내용은 보내는 분께 확인해 주세요., Nothing from this transfer has reached your account. Please ask the sender about it.]
recipient.escrow:
  - "{other} 계좌에서 보낸 {amount} 이체는 안전거래로 보관 중이며 아직 입금되지 않았습니다. 늦어도 {time}에 입금될 예정입니다."
  - "{amount} from {other} is held in escrow for you, and is not in your account yet. It is due by {time}."
recipient.escrow_failed:
  - "{other} 계좌에서 보낸 {amount} 안전거래는 {time}에 종료되었으며 입금된 돈은 없습니다."
  - "The escrow of {amount} from {other} ended at {time}, and nothing was paid into your account."
recipient.POSTED: ["{other} 계좌에서 보낸 {amount} 이체가 {time}에 입금되었습니다.", "{amount} from {other} arrived in your account at {time}."]
recipient.REVERSED:
  - "{other} 계좌에서 들어왔던 {amount} 이체는 {time}에 취소되어 고객님 계좌에서 출금되었고 보낸 분께 돌아갔습니다."
  - "The transfer of {amount} from {other} was reversed at {time}. The money was taken from your account, and went back to the sender."
recipient.refused.incoming:
  - "{other} 계좌에서 보낸 {amount} 이체는 {time}에 입금이 거절되었고 보낸 은행에 그 사실을 알렸습니다. {why} 보낸 분께 확인해 주세요."
  - "We could not accept {amount} from {other} at {time}, and have told the sending bank. {why} Please ask the sender about it."
recipient.refused.internal:
  - "{other} 계좌에서 보낸 {amount} 이체는 {time}에 입금되지 못했습니다. {why} 돈은 보낸 분의 계좌에서 출금되지 않았습니다."
  - "We could not pay {amount} from {other} into your account at {time}. {why} The money did not leave the sender's account."
recipient.sent_back.RESERVED: &going [이 돈은 보낸 은행으로 반송 중이며 결과가 나올 때까지 출금하실 수 없습니다., "It is on its way back to the bank that sent it, and you cannot spend it."]
recipient.sent_back.UNKNOWN: *going
recipient.sent_back.POSTED: [이 돈은 그 뒤 고객님 계좌에서 출금되어 보낸 은행으로 반송되었습니다., "It has since been sent back, and is no longer in your account."]
recipient.claim.awaiting_verdict: [보낸 분이 착오송금이라고 신고했습니다. 반환에 동의하시는지 앱에서 답해 주세요., The sender says that it was sent by mistake. Please answer in the app whether you agree to give it back.]
recipient.claim.won: [착오송금으로 반환하기로 했으며 아직 고객님 계좌에서 출금되지는 않았습니다., "It was agreed that it goes back, as it was sent by mistake. It has not been taken from your account yet."]
recipient.claim.unrecovered: [착오송금으로 반환하기로 했으나 고객님 계좌에서 출금되지는 않았습니다., "It was agreed that it goes back, as it was sent by mistake, but it was not taken from your account."]
recipient.claim.lost: [보낸 분의 착오송금 반환 신청은 받아들여지지 않았습니다., The sender's claim that it was sent by mistake was turned down.]

# To the holder of an account that the bank itself has credited or debited.
credit.POSTED: ["{time}에 은행이 고객님 계좌로 {amount} 입금 처리했습니다.", "The bank credited {amount} to your account at {time}."]
credit.REVERSED: ["은행이 입금했던 {amount} 조정은 {time}에 취소되어 고객님 계좌에서 출금되었습니다.", "The bank undid its credit of {amount} at {time}, and the money was taken from your account."]
debit.POSTED: ["{time}에 은행이 고객님 계좌에서 {amount} 정정 출금했습니다.", "The bank took {amount} from your account at {time}, as a correction."]
debit.REVERSED: ["은행이 출금했던 {amount} 조정은 {time}에 취소되어 고객님 계좌로 다시 입금되었습니다.", "The bank undid its debit of {amount} at {time}, and the money is back in your account."]
collection: ["은행이 대신 지급했던 금액 중 {amount}이 {time}에 고객님 계좌에서 회수되었습니다.", "At {time}, {amount} was taken from your account, towards a payment that the bank had covered for you."]
placement: ["은행이 보관하고 있던 {amount}이 {time}에 고객님 계좌에 입금되었습니다.", "At {time}, {amount} that the bank had been keeping was paid into your account."]
send_back.RESERVED: &held
  - "{other} 계좌에서 들어온 {amount}을 보낸 은행으로 돌려보내는 중입니다. 결과가 나올 때까지 그 금액은 출금하실 수 없습니다."
  - "We are sending {amount} from {other} back to the bank that sent it. Until we have the result, you cannot spend that money."
send_back.UNKNOWN: *held
send_back.POSTED: ["{other} 계좌에서 들어온 {amount}은 {time}에 고객님 계좌에서 출금되어 보낸 은행으로 돌아갔습니다.", "At {time}, {amount} from {other} was taken from your account and sent back."]
send_back.FAILED: ["{other} 계좌에서 들어온 {amount}은 반송되지 않았으며 고객님 계좌에서 출금된 돈은 없습니다.", "{amount} from {other} was not sent back. No money left your account."]
send_back.REVERSED: ["{other} 계좌로 반송했던 {amount}이 {time}에 되돌아와 고객님 계좌로 다시 입금되었습니다.", "{amount} that we had sent back to {other} came to us again at {time}, and the money is back in your account."]
send_back.suspended: ["{other} 계좌로 반송했던 {amount}이 {time}에 되돌아왔으나 고객님 계좌로는 입금할 수 없었습니다.", "{amount} that we had sent back to {other} came to us again at {time}, when your account could not take it."]
also_disputed: [다만 상대 은행과 기록이 달라 담당자가 확인하고 있습니다., "The other bank's record differs from ours, and we are looking into it."]
own: ["{amount} 은행 내부 거래이며 고객 계좌와는 관계가 없습니다.", "This is the bank's own posting of {amount}. It touches no customer's account."]

# Why a transfer failed. The codes in capitals are for money from another bank.
why.other: ["사유 코드는 {code}입니다.", "The reason's code is {code}."]
why.insufficient_funds: [출금 가능 금액이 부족했습니다., The available balance was too low.]
why.limit_exceeded: [이체 한도를 넘었습니다., It would have passed a transfer limit.]
why.limit.per_transfer: [1회 이체 한도를 넘었습니다., It was over the limit for one transfer.]
why.limit.daily: [1일 이체 한도를 넘었습니다., It would have passed the daily limit.]
why.limit.per_recipient: [받는 분별 1일 한도를 넘었습니다., It would have passed the daily limit for this recipient.]
why.limit.daily_cap: [예금주가 정한 대리인의 1일 한도를 넘었습니다., It would have passed the daily cap that the owner has set for the delegate.]
why.fee_exceeds_max: [수수료가 동의하신 금액보다 높았습니다., Its fee was higher than had been agreed.]
why.missed: [은행 사정으로 예정된 때에 보내지 못했습니다., "The bank could not send it on time, and does not send it late."]
why.risk_blocked: [안전을 위해 은행이 이체를 중단했습니다., The bank stopped it for safety.]
why.review_rejected: [은행이 확인한 뒤 이체를 중단했습니다., The bank reviewed it and stopped it.]
why.review_expired: [은행의 확인이 제때 끝나지 않았으며 다시 보내셔도 됩니다., "The bank did not review it in time, and you may send it again."]
why.recipient_not_found: [받는 계좌를 찾을 수 없었습니다., There is no account with that number.]
why.same_account: [보내는 계좌와 받는 계좌가 같았습니다., It was to the account that it came from.]
why.currency_mismatch: [계좌의 통화가 이체 통화와 달랐습니다., An account is in another currency.]
why.account_inactive: [지급정지되었거나 해지된 계좌가 있었습니다., One of the accounts was frozen or closed.]
why.balance_overflow: [받는 계좌의 최대 잔액을 넘는 금액이었습니다., The receiving account cannot hold that much.]
why.delegation_revoked: [예금주가 이체 권한을 해지했습니다., The account's owner withdrew the permission to send.]
why.cancelled: [실행 전에 취소되었습니다., It was cancelled before it went.]
why.rail_rejected: [상대 은행이 입금을 거절했으니 계좌번호를 확인해 주세요., "The other bank refused it, so please check the account number."]
why.rail_unavailable: [상대 은행에 연결할 수 없었으며 잠시 후 다시 보내셔도 됩니다., "The other bank could not be reached, and you may send it again later."]
why.not_processed: [금융망에서 처리되지 않은 것이 확인되었으며 다시 보내셔도 됩니다., "The network never processed it, and you may send it again."]
why.AC01: [해당 번호의 계좌가 없었습니다., There is no account with that number.]
why.AC04: [해지된 계좌였습니다., The account was closed.]
why.AC06: [지급정지된 계좌였습니다., The account was frozen.]
why.AM02: [계좌의 최대 잔액을 넘는 금액이었습니다., The account cannot hold that much.]
why.AM03: [계좌의 통화가 이체 통화와 달랐습니다., The account is in another currency.]
why.RC01: [다른 은행으로 가야 할 이체였습니다., It was meant for another bank.]
why.AM05: [이미 받은 적이 있는 이체와 구별할 수 없었습니다., It could not be told from a payment that we had already received.]
