reason.missed: [예정된 때를 놓침, Missed its time]
action.standing_order.pause: [자동이체 일시 정지, Pause the standing order]
action.standing_order.cancel: [자동이체 해지, Cancel the standing order]
