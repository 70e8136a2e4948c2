# What a customer is told, as [Korean, English]. The places are {1} the amount,
# {2} the other party's account, {3} the time and {4} why it failed.
tell.RECEIVED:
  - "{2} 계좌로 요청하신 {1} 이체는 안전을 위해 은행에서 확인하고 있습니다. 아직 출금되지 않았으니 다시 보내지 말고 기다려 주세요."
  - "The bank is checking your transfer of {1} to {2} for your safety. No money has left your account yet. Please do not send it again."
tell.VALIDATED:
  - "{1} 이체를 처리하고 있습니다."
  - "The transfer of {1} is being processed."
tell.RESERVED:
  - "{2} 계좌로 요청하신 {1} 이체는 상대 은행으로 보내는 중입니다. 다시 보내지 말고 잠시 기다려 주세요."
  - "Your transfer of {1} to {2} is on its way to the other bank. Please do not send it again."
tell.delayed:
  - "{2} 계좌로 요청하신 {1} 이체는 {3}에 실행됩니다. 그때까지 금액은 따로 묶여 있으며 취소하실 수 있습니다."
  - "Your transfer of {1} to {2} will go at {3}. Until then the money is set aside, and you can cancel it."
tell.escrow:
  - "{2} 계좌로 요청하신 {1} 이체는 안전거래로 보관 중이며 {3}에 전달됩니다. 원하시면 그 전에 지급하실 수 있습니다."
  - "Your transfer of {1} to {2} is held in escrow until {3}. You can release it sooner."
tell.UNKNOWN:
  - "{2} 계좌로 보내신 {1} 이체는 상대 은행의 처리 결과를 확인하고 있습니다. 금액은 안전하게 묶여 있고 결과가 나오면 알려 드리니, 다시 보내지 마세요."
  - "We sent your transfer of {1} to {2}, and are waiting for the other bank to confirm it. The money is set aside, and we will tell you the result. Please do not send it again."
tell.POSTED:
  - "{2} 계좌로 보내신 {1} 이체는 {3}에 완료되었습니다."
  - "Your transfer of {1} to {2} was completed at {3}."
tell.FAILED:
  - "{2} 계좌로 요청하신 {1} 이체는 처리되지 않았습니다. {4} 계좌에서 출금된 돈은 없습니다."
  - "Your transfer of {1} to {2} did not go through. {4} No money left your account."
tell.REVERSED:
  - "{2} 계좌로 보내신 {1} 이체는 {3}에 반환되어 고객님 계좌로 다시 입금되었습니다."
  - "Your transfer of {1} to {2} was returned at {3}, and the money is back in your account."
tell.disputed:
  - "{2} 계좌로 요청하신 {1} 이체는 상대 은행과 기록이 달라 담당자가 확인하고 있습니다. 안내를 받으실 때까지 다시 보내지 마세요."
  - "Our record of your transfer of {1} to {2} differs from the other bank's, and we are looking into it. Please do not send it again until you hear from us."
tell.incoming.POSTED:
  - "{2} 계좌에서 보낸 {1} 이체가 {3}에 입금되었습니다."
  - "{1} from {2} arrived in your account at {3}."
tell.incoming.FAILED:
  - "{2} 계좌에서 보낸 {1} 이체는 입금되지 않았고 보낸 은행에 그 사실을 알렸습니다. {4}"
  - "We could not accept {1} from {2}, and have told the sending bank. {4}"
tell.incoming.REVERSED:
  - "{2} 계좌에서 보낸 {1} 이체는 {3}에 반환되었습니다."
  - "{1} from {2} was sent back at {3}."
tell.adjustment.credit:
  - "{3}에 은행이 고객님 계좌로 {1} 입금 처리했습니다."
  - "The bank credited {1} to your account at {3}."
tell.adjustment.debit:
  - "{3}에 은행이 고객님 계좌에서 {1} 정정 출금했습니다."
  - "The bank took {1} from your account at {3}, as a correction."
tell.own.POSTED:
  - "{3}에 기록된 {1} 은행 내부 거래이며 고객 계좌와는 관계가 없습니다."
  - "This is the bank's own posting of {1} at {3}. It touches no customer's account."
tell.own.REVERSED:
  - "은행이 처리했던 {1} 조정 거래는 {3}에 취소되었습니다."
  - "The bank's adjustment of {1} was undone at {3}."

why.other: ["사유 코드는 {1}입니다.", "The reason's code is {1}."]
why.insufficient_funds: [출금 가능 금액이 부족했습니다., The available balance was too low.]
why.limit_exceeded: [이체 한도를 넘었습니다., It would have passed a transfer limit.]
why.risk_blocked: [안전을 위해 은행이 이체를 중단했습니다., The bank stopped it for your safety.]
why.review_rejected: [은행이 확인한 뒤 이체를 중단했습니다., The bank reviewed it and stopped it.]
why.review_expired: [은행의 확인이 제때 끝나지 않았으며 다시 보내셔도 됩니다., "The bank did not review it in time, and you may send it again."]
why.recipient_not_found: [받는 계좌를 찾을 수 없었습니다., There is no account with that number.]
why.same_account: [보내는 계좌와 받는 계좌가 같았습니다., It was to the account that it came from.]
why.currency_mismatch: [계좌의 통화가 이체 통화와 달랐습니다., An account is in another currency.]
why.account_inactive: [지급정지되었거나 해지된 계좌가 있었습니다., One of the accounts is frozen or closed.]
why.balance_overflow: [받는 계좌의 최대 잔액을 넘는 금액이었습니다., The receiving account cannot hold that much.]
why.delegation_revoked: [예금주가 이체 권한을 해지했습니다., The account's owner withdrew the permission to send.]
why.cancelled: [실행 전에 취소되었습니다., It was cancelled before it went.]
why.rail_rejected: [상대 은행이 입금을 거절했으니 계좌번호를 확인해 주세요., "The other bank refused it, so please check the account number."]
why.rail_unavailable: [상대 은행에 연결할 수 없었으며 잠시 후 다시 보내셔도 됩니다., "The other bank could not be reached, and you may send it again later."]
why.not_processed: [금융망에서 처리되지 않은 것이 확인되었으며 다시 보내셔도 됩니다., "The network never processed it, and you may send it again."]
why.AC01: [해당 번호의 계좌가 없었습니다., There is no account with that number.]
why.AC04: [해지된 계좌였습니다., The account is closed.]
why.AC06: [지급정지된 계좌였습니다., The account is frozen.]
why.AM02: [계좌의 최대 잔액을 넘는 금액이었습니다., The account cannot hold that much.]
why.AM03: [계좌의 통화가 이체 통화와 달랐습니다., The account is in another currency.]
why.RC01: [다른 은행으로 가야 할 이체였습니다., It was meant for another bank.]

tell.paid_late:
  - "{2} 계좌로 보내신 {1} 이체는 처음에 실패로 안내되었으나 실제로는 입금된 것이 확인되어 {3}에 출금 처리되었습니다."
  - "Your transfer of {1} to {2} was first reported as failed, but it did reach the other bank. It was taken from your account at {3}."
tell.lent: ["잔액이 부족했던 {1}만큼은 은행이 대신 지급했습니다.", "The bank paid the {1} that your balance did not cover."]
tell.repaid: ["그중 은행이 대신 지급했던 {1}만큼은 회수되었습니다.", "Of that, {1} repaid what the bank had covered for you."]
tell.recall.requested: [상대 은행에 반환을 요청했으며 돈은 아직 돌아오지 않았습니다., We have asked the other bank to send it back. The money has not come back yet.]
tell.recall.unknown: [상대 은행에 반환을 요청했으나 아직 답을 받지 못했고 돈도 돌아오지 않았습니다., "We have asked the other bank to send it back, and have had no answer. The money has not come back yet."]
tell.recall.refused: [상대 은행에 반환을 요청했으나 거절되었습니다., "We asked the other bank to send it back, and it refused."]
tell.claim.open: [착오송금 반환 신청이 접수되어 확인하고 있습니다., We are looking into your claim that it was sent by mistake.]
tell.claim.awaiting_verdict: [착오송금 반환 신청은 받는 분 또는 그 은행의 답을 기다리고 있습니다., Your claim is waiting for an answer from the recipient or their bank.]
tell.claim.won: [착오송금 반환 신청은 동의를 받았으나 돈은 아직 돌아오지 않았습니다., Your claim was agreed to. The money has not come back yet.]
tell.claim.lost: [착오송금 반환 신청은 받아들여지지 않았습니다., Your claim that it was sent by mistake was turned down.]
