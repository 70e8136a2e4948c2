package io.github.wonjang.client

import io.github.wonjang.client.write.Decline
import io.github.wonjang.client.write.Problem
import io.github.wonjang.client.write.Transfer
import kotlinx.serialization.DeserializationStrategy
import java.io.IOException
import kotlin.time.Duration

/** A reply that is not what was asked for. Branch on [code]. */
class ProblemException internal constructor(val status: Int, val retryAfter: Duration?, private val body: String) : IOException() {
    /** The bank's problem document. It is null for a proxy's own page, which knows nothing of earlier tries. */
    val problem: Problem? = read(Problem.serializer())

    internal var atSignIn = false

    val code: String? get() = problem?.code

    /** The FAILED transfer of a decline. Its `message` is for the screen. */
    val transfer: Transfer? get() = read(Decline.serializer())?.transfer

    /** Whether the same request may fare better later. */
    val passing: Boolean get() = problem == null || status >= 500 || status == 429 || status == 408

    override val message: String get() = problem?.let { "$status ${it.code}: ${it.detail}" } ?: "$status, from something other than the bank"

    /** Returns the document as one that has more members, such as `StepUp.serializer()`, or null if it is not one. */
    fun <T> read(form: DeserializationStrategy<T>): T? = decodeOrNull(form, body)
}

/** A payment may or may not have been made. It is still saved: resume it, now or much later. */
class UnresolvedException internal constructor(val pending: Pending, cause: Throwable) : Exception("The payment's result is not known yet.", cause)

/** A step-up was not signed, so no money has moved. */
class NotSignedException internal constructor(message: String, cause: Throwable? = null) : Exception(message, cause)
