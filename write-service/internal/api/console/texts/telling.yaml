# Whose words a transfer's page is showing, as [Korean, English]. The words are in backoffice/telling.
tell.sender: [보낸 고객에게 안내할 내용, What to tell the sender]
tell.owner: [예금주에게 안내할 내용, What to tell the account's owner]
tell.delegate: [이체한 대리인에게 안내할 내용, What to tell the delegate who sent it]
tell.recipient: [받는 고객에게 안내할 내용, What to tell the recipient]
tell.holder: [예금주에게 안내할 내용, What to tell the account's holder]
tell.nobody: [안내할 고객 없음, No customer is involved]

title.refused-credits: [거절된 입금, Refused credits]
empty.refused-credits: [거절된 입금이 없습니다., No credit has been refused.]
column.tell: [안내할 내용, What to say]
