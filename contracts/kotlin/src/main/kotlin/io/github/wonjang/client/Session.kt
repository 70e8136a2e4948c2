package io.github.wonjang.client

import io.github.wonjang.client.write.CreateChallengeRequest
import io.github.wonjang.client.write.CreateSessionRequest
import io.github.wonjang.client.write.WriteApi
import kotlinx.coroutines.delay
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import okhttp3.OkHttpClient
import okhttp3.Request
import java.io.IOException
import kotlin.math.pow
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeSource

/** How the generated APIs reach the bank. */
internal interface Transport {
    suspend fun <T> exchange(request: Request, read: (Reply) -> T): T
}

/** Keeps a device signed in, and repeats a request whenever that cannot do a thing twice. */
internal class Session(val config: Config) : Transport {
    /** The bank never redirects, so whatever does is not followed. */
    val http: OkHttpClient = config.http.newBuilder().followRedirects(false).build()

    /** It is kept in memory alone, since the key can always get another. */
    private var token: String? = null
    private val signingIn = Mutex()

    private val signedOut = WriteApi(
        config.writeUrl,
        object : Transport {
            override suspend fun <T> exchange(request: Request, read: (Reply) -> T): T = try {
                read(http.tryOnce(request))
            } catch (e: ProblemException) {
                throw e.apply { atSignIn = true }
            }
        },
    )

    /** Sends a request until it has an answer that waiting would not change. */
    override suspend fun <T> exchange(request: Request, read: (Reply) -> T): T {
        val repeatable = request.method == "GET" || !request.header("Idempotency-Key").isNullOrEmpty()
        val began = TimeSource.Monotonic.markNow()
        var failures = 0
        while (true) {
            try {
                return signedIn(request) { read(http.tryOnce(it)) }
            } catch (e: IOException) {
                val pause = pauseAfter(e, failures++)
                if (!repeatable || !e.isPassing() || began.elapsedNow() + pause > config.patience) throw e
                delay(pause)
            }
        }
    }

    /** Makes a try, and another with a new token if the first is refused. Only the bank's clock can say that a token has expired. */
    suspend fun <T> signedIn(request: Request, attempt: suspend (Request) -> T): T {
        fun with(token: String) = request.newBuilder().header("Authorization", "Bearer $token").header("Accept-Language", config.language).build()
        val used = tokenOtherThan(null)
        return try {
            attempt(with(used))
        } catch (e: ProblemException) {
            if (e.status == 401) attempt(with(tokenOtherThan(used))) else throw e
        }
    }

    /** Signs in unless another request has just done so. */
    private suspend fun tokenOtherThan(refused: String?): String = signingIn.withLock {
        if (token == refused) token = null
        token ?: signIn().also { token = it }
    }

    private suspend fun signIn(): String {
        val device = config.device
        val challenge = signedOut.createChallenge(CreateChallengeRequest(device.id)).challenge
        val signature = device.signer.signText(challenge)
        return signedOut.createSession(CreateSessionRequest(device.id, challenge, signature, config.riskSignals.ifEmpty { null })).token
    }
}

internal fun IOException.isPassing(): Boolean = this !is ProblemException || passing

/** Unless the bank has said how long, the pause is random, so that apps which failed together do not come back together. */
internal fun pauseAfter(failure: IOException?, failures: Int): Duration =
    (failure as? ProblemException)?.retryAfter ?: (minOf(0.5 * 1.5.pow(failures), 10.0) * Random.nextDouble(0.5, 1.5)).seconds
