# Closing and erasing a customer, as [Korean, English].
customer_status.active: [정상, Active]
customer_status.closed: [해지, Closed]
customer_status.erasing: [파기 중, Being erased]
customer_status.erased: [파기됨, Erased]
customer.nameless: [개인정보가 파기된 고객, An erased customer]
customer.closed_about: ["{1}에 해지된 고객입니다. 계좌와 기기를 모두 쓸 수 없습니다.", "This customer was closed at {1}. None of their accounts or devices can be used."]
customer.erased_about:
  - "{1}에 파기가 승인되었습니다. 이름, 메모와 키는 지워지고 계좌번호와 금액은 원장에 남습니다."
  - "Their erasure was approved at {1}. Their name, memos and keys go, and the ledger keeps account numbers and amounts."

do.close_customer: [고객 해지, Close customer]
ask.close_customer: ["모든 계좌를 해지하고, 모든 기기와 위임을 끝냅니다. 계좌는 다시 열 수 없습니다.", "This closes every account for good, revokes every device, and ends every delegation."]
done.close_customer: [고객을 해지했습니다., The customer is closed.]
do.reopen_customer: [거래 재개, Reopen]
ask.reopen_customer: ["새 계좌와 새 기기를 등록할 수 있게 됩니다. 이전 계좌와 기기는 그대로 해지 상태입니다.", "They can then be given a new account and a new device. Their old ones stay closed."]
done.reopen_customer: [거래를 재개했습니다., The customer is active again.]
do.erase_customer: [개인정보 파기, Erase]
ask.erase_customer: ["다른 담당자가 승인하면 이름, 메모와 키를 지웁니다. 다른 사람이 쓴 메모에는 이름이 남을 수 있습니다. 되돌릴 수 없습니다.", "Once a second person approves, their name, memos and keys are removed. A name may stay in a memo that someone else wrote. This cannot be undone."]
done.erase_customer: [파기를 요청했습니다. 다른 담당자가 승인해야 합니다., The erasure is requested. A second person has to approve it.]

approval.erasure: [개인정보 파기, Erase a customer]
approval.for_good: [되돌릴 수 없습니다., This cannot be undone.]
action.customer.close: [고객 해지, Close a customer]
action.customer.reopen: [고객 거래 재개, Reopen a customer]
action.erasure.request: [개인정보 파기 요청, Request to erase a customer]
action.customer.erase: [개인정보 파기 시작, Begin to erase a customer]
action.customer.erased: [개인정보 파기 완료, Finish erasing a customer]
job.erase: [개인정보 파기, Erase customers]
check.customers: [해지·파기된 고객, Closed and erased customers]

problem.customer_closed: [해지된 고객입니다. 먼저 거래를 재개해야 합니다., The customer has left the bank. Reopen them first.]
problem.customer_not_closed: [해지된 고객만 파기할 수 있습니다., Only a customer who has been closed can be erased.]
problem.customer_erased: [이미 개인정보가 파기된 고객입니다., The customer has been erased.]
problem.unfinished_work: ["진행 중인 이체, 착오송금 신청 또는 미결 항목을 먼저 끝내야 합니다.", "A transfer, a claim or an open item of theirs has to be finished first."]
obsolete.customer_not_closed: [고객이 거래를 재개함, The customer was reopened]
obsolete.customer_erased: [고객의 개인정보가 파기됨, The customer was erased]
