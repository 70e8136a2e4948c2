package io.github.wonjang.client

import io.github.wonjang.client.write.Destination
import io.github.wonjang.client.write.StandingOrder
import io.github.wonjang.client.write.StandingOrderRequest
import io.github.wonjang.client.write.Transfer
import io.github.wonjang.client.write.TransferRequest
import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import java.util.UUID
import kotlin.time.Instant

/** What a customer has asked for. */
@Serializable
sealed interface Payment {
    @Serializable
    @SerialName("transfer")
    data class OfTransfer(val request: TransferRequest) : Payment

    @Serializable
    @SerialName("standing_order")
    data class OfStandingOrder(val request: StandingOrderRequest) : Payment
}

/** A payment that has no result yet, as [Storage] keeps it. */
@Serializable
data class Pending(val payment: Payment, val key: String, val deviceId: String, val savedAt: Instant, val signature: String? = null)

/** What the bank made of a payment. */
sealed interface Accepted {
    data class Sent(val transfer: Transfer) : Accepted

    data class Placed(val order: StandingOrder) : Accepted
}

/** Returns an idempotency key. */
fun newKey(): String = UUID.randomUUID().toString()

/** Whether a text to sign has this payment's amount and recipient. */
internal fun Payment.isDescribedBy(toSign: String): Boolean = toSign.startsWith(
    when (this) {
        is Payment.OfTransfer -> "transfer.${request.amount}.${request.currency}.${request.destination.asSigned()}."
        is Payment.OfStandingOrder -> "standing_order.${request.amount}.${request.currency}.${request.destination.asSigned()}."
    },
)

/** The bank reads an account number without its hyphens and spaces, and in plain digits. */
private fun Destination.asSigned(): String = "$bankCode." + accountNumber.mapNotNull { it.digitToIntOrNull() }.joinToString("")
