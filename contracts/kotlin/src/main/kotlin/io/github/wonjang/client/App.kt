package io.github.wonjang.client

import io.github.wonjang.client.read.Account
import io.github.wonjang.client.read.ReadApi
import io.github.wonjang.client.write.StandingOrder
import io.github.wonjang.client.write.StandingOrderRequest
import io.github.wonjang.client.write.Transfer
import io.github.wonjang.client.write.TransferRequest
import io.github.wonjang.client.write.WriteApi
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlin.time.Duration.Companion.seconds

/** One customer's way into the bank. It signs in on its first request. Make one, and use it from any coroutine. */
class App(private val config: Config) {
    private val session = Session(config)

    /**
     * [write] and [read] are the whole APIs. They sign in and renew the token, and repeat a GET or a request with an idempotency key,
     * waiting as Retry-After says. A refusal is a [ProblemException], and no reply is any other `IOException`.
     */
    val write = WriteApi(config.writeUrl, session)
    val read = ReadApi(config.readUrl, session)

    private val sender = Sender(config, write)

    /**
     * Makes a transfer, once. It returns one that is POSTED, since REVERSED, or still open, for [follow].
     * If it is cancelled, the transfer may have been made, and is among the [unresolved].
     *
     * @throws UnresolvedException It may have been made, and stays saved for [resume].
     * @throws ProblemException No money has moved. A decline has its FAILED `transfer`.
     * @throws NotSignedException No money has moved.
     */
    suspend fun send(request: TransferRequest, key: String = newKey()): Transfer = (sender.send(Payment.OfTransfer(request), key) as Accepted.Sent).transfer

    /** Places a standing order, once. It throws as [send] does. */
    suspend fun placeOrder(request: StandingOrderRequest, key: String = newKey()): StandingOrder =
        (sender.send(Payment.OfStandingOrder(request), key) as Accepted.Placed).order

    /** Lists the payments that have no result and are not being sent, oldest first. Call it when the app starts. */
    suspend fun unresolved(): List<Pending> = sender.unresolved()

    /** Sends a saved payment again, with its key and any signature. It throws as [send] does. */
    suspend fun resume(pending: Pending): Accepted = sender.send(pending.payment, pending.key)

    /** Asks after an open transfer until it has a result, which may be FAILED. The bank finishes it whether or not anyone waits. */
    suspend fun follow(transfer: Transfer): Transfer {
        val ask = request("GET", config.writeUrl, listOf("v1", "transfers", transfer.transferId))
        var latest = transfer
        var pause = 1.seconds
        while (latest.pendingReason != null) {
            delay(pause)
            latest = session.exchange(ask) { reply ->
                pause = reply.retryAfter ?: 1.seconds
                reply.decode(Transfer.serializer())
            }
        }
        return latest
    }

    /**
     * Gives the customer's accounts with their balances, and again after each change, for as long as it is collected.
     * It connects again after a drop, and throws a [ProblemException] if the device can no longer sign in.
     */
    fun watchAccounts(): Flow<List<Account>> = session.watchAccounts()
}
