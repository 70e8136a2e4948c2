# Closing a day: its figures, its statements and its jobs, as [Korean, English].
status.once: ["꺼짐, 한 번 실행 중", "Off, running once"]
do.run_job_once: [한 번 실행, Run once]
ask.run_job_once: [작업을 한 번만 실행합니다. 실패해도 다시 시도하지 않으며 작업은 꺼진 채로 남습니다., "The job runs once, and stays off. If it fails, it is not tried again."]
done.run_job_once: [작업이 곧 한 번 실행되며 꺼진 채로 남습니다., "The job will run once shortly, and stays off."]

figure.sent: [송금, Sent]
figure.received: [입금, Received]
figure.returned: [반환, Returned]
figure.net: [차액, Net]
figure.held: [지급 보류액, Held money]
parts.settlement: [이 금액을 이루는 기장을 시간순으로 보여 드립니다., "The postings that make up this figure, oldest first."]
parts.net: [차액을 이루는 기장을 시간순으로 보여 드립니다. 송금은 음수입니다., "The postings that make up the net, oldest first. What was sent is negative."]
parts.account: [시산표의 잔액을 이루는 기장을 최신순으로 보여 드립니다. 대변은 양수이고 차변은 음수입니다., "The postings that make up the balance, newest first. Credits are positive, and debits negative."]
balance_parts.held: [지금 금액을 묶어 두고 있는 이체와 지급 보류입니다., The transfers and the back ends' holds that hold money now.]
balance_parts.customers: [지금 잔액이 있는 고객 계좌입니다. 계좌를 누르면 이체 내역이 나옵니다., The customers' accounts that have a balance now. Each leads to its transfers.]
parts.back: [보고서로 돌아가기, Back to the report]
empty.parts: [해당하는 내역이 없습니다., Nothing makes up this figure.]

title.missing-statements: [명세서 누락, Missing statements]
about.missing-statements:
  - 기한이 지나도록 명세서가 없는 날입니다. 명세서가 들어올 때까지 그날의 이체는 금융망과 대사되지 않습니다.
  - Days whose statement is overdue. Until it comes, their transfers are not compared with the network.
empty.missing-statements: [빠진 명세서가 없습니다., No statement is overdue.]
missing.notice: ["{1} 경로의 {2} 명세서가 없습니다.", "The route {1} has no statement for {2}."]
missing.upload: [명세서 올리기, Upload]
column.overdue: [기한 경과, Overdue by]
