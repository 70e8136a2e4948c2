package io.github.wonjang.client

import io.github.wonjang.client.write.StepUp
import io.github.wonjang.client.write.WriteApi
import kotlinx.coroutines.CancellationException
import okio.ByteString.Companion.encodeUtf8
import java.util.Collections
import kotlin.time.Clock

/** Makes a payment once. Nothing is sent that has not been saved, and nothing is forgotten until the bank has answered it. */
internal class Sender(private val config: Config, private val write: WriteApi) {
    /** The keys that are being sent. With two at once, a customer could say no to a payment that then goes. */
    private val underWay = Collections.synchronizedSet(mutableSetOf<String>())

    suspend fun unresolved(): List<Pending> = saved().filter { it.key !in underWay }.sortedBy { it.savedAt }

    suspend fun send(payment: Payment, key: String): Accepted {
        require(key.isNotEmpty() && key.all { it in ' '..'~' }) { "A key is printable ASCII." }
        val fresh = Pending(payment, key, config.device.id, Clock.System.now())
        if (!underWay.add(key)) throw UnresolvedException(fresh, IllegalStateException("This key is being sent already."))
        try {
            return settle(remember(fresh))
        } finally {
            underWay.remove(key)
        }
    }

    /** Saves a payment, unless an earlier try did, which may have left a signature too. */
    private suspend fun remember(fresh: Pending): Pending {
        val pending = orElse({ throw UnresolvedException(fresh, it) }) { saved().find { it.key == fresh.key } ?: fresh.also { save(it) } }
        require(pending.payment == fresh.payment) { "The key belongs to another payment, which has no result yet." }
        return pending
    }

    /** If this is cancelled, the payment stays saved. */
    private suspend fun settle(pending: Pending): Accepted {
        val result = runCatching { postOrStepUp(pending) }
        val failure = result.exceptionOrNull()
        if (failure == null || failure is ProblemException || failure is NotSignedException) {
            // A record that is left behind can only repeat this payment, or ask about it again.
            orElse({}) { config.storage.remove(nameOf(pending)) }
        }
        return result.getOrThrow()
    }

    private suspend fun postOrStepUp(pending: Pending): Accepted = try {
        post(pending)
    } catch (e: ProblemException) {
        post(stepUp(pending, e.read(StepUp.serializer())?.toSign ?: throw e, config.confirm ?: throw e))
    }

    private suspend fun post(pending: Pending): Accepted = orElse({ throw if (it.isVerdict()) it else UnresolvedException(pending, it) }) {
        when (val payment = pending.payment) {
            is Payment.OfTransfer -> Accepted.Sent(write.createTransfer(pending.key, payment.request, pending.signature))
            is Payment.OfStandingOrder -> Accepted.Placed(write.createStandingOrder(pending.key, payment.request, pending.signature))
        }
    }

    /** A refusal to sign in says nothing of an earlier try. */
    private fun Exception.isVerdict() = this is ProblemException && !passing && status != 401 && !atSignIn

    private suspend fun stepUp(pending: Pending, toSign: String, confirm: suspend (Payment) -> Boolean): Pending {
        if (!pending.payment.isDescribedBy(toSign)) throw NotSignedException("The text to sign is not of this payment.")
        return orElse({ throw NotSignedException("The signature could not be made and saved, so it was not sent.", it) }) {
            if (confirm(pending.payment)) pending.copy(signature = config.device.stepUpSigner.signText(toSign)).also { save(it) } else null
        } ?: throw NotSignedException("The customer did not approve the payment.")
    }

    private suspend fun saved() = config.storage.all().map { json.decodeFromString(Pending.serializer(), it) }.filter { it.deviceId == config.device.id }

    private suspend fun save(pending: Pending) = config.storage.save(nameOf(pending), json.encodeToString(Pending.serializer(), pending))

    private fun nameOf(pending: Pending) = "${pending.deviceId} ${pending.key}".encodeUtf8().sha256().hex()
}

/** Handles any failure of some work, but for the cancellation of its coroutine. */
private inline fun <T> orElse(handle: (Exception) -> T, work: () -> T): T = try {
    work()
} catch (e: CancellationException) {
    throw e
} catch (e: Exception) {
    handle(e)
}
