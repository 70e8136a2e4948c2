package io.github.wonjang.client

import io.github.wonjang.client.read.Balance
import kotlinx.coroutines.channels.awaitClose
import kotlinx.coroutines.channels.trySendBlocking
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.callbackFlow
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.channelFlow
import kotlinx.coroutines.flow.flow
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.Response
import okhttp3.sse.EventSource
import okhttp3.sse.EventSourceListener
import okhttp3.sse.EventSources
import java.io.IOException
import java.util.concurrent.TimeUnit

/** Gives each account's balance and then its changes, and connects again whenever the stream drops. */
internal fun Session.balances(): Flow<Balance> = flow {
    // The bank writes to a stream much more often than once a minute, so a silent one is dead.
    val patient = http.newBuilder().readTimeout(1, TimeUnit.MINUTES).build()
    val stream = request("GET", config.readUrl, listOf("v1", "accounts", "stream"))
    val connection = channelFlow { signedIn(stream) { signed -> patient.events(signed).collect { send(it) } } }
    val versions = mutableMapOf<String, Long>()
    var failures = 0
    while (true) {
        var failure: IOException? = null
        connection.catch { if (it is IOException && it.isPassing()) failure = it else throw it }.collect { data ->
            val balance = decodeOrNull(Balance.serializer(), data) ?: return@collect
            failures = 0
            // A new connection begins with every balance, and may reach a server that is behind.
            if (balance.version > (versions[balance.accountId] ?: -1)) {
                versions[balance.accountId] = balance.version
                emit(balance)
            }
        }
        delay(pauseAfter(failure, failures++))
    }
}

/** Gives the data of one connection's events. */
private fun OkHttpClient.events(request: Request): Flow<String> = callbackFlow {
    val listener = object : EventSourceListener() {
        override fun onEvent(eventSource: EventSource, id: String?, type: String?, data: String) {
            trySendBlocking(data)
        }

        override fun onClosed(eventSource: EventSource) {
            close()
        }

        override fun onFailure(eventSource: EventSource, t: Throwable?, response: Response?) {
            val refusal = runCatching { response?.takeUnless { it.isSuccessful }?.whole()?.problem() }.getOrNull()
            close(refusal ?: IOException("The stream was cut.", t))
        }
    }
    val source = EventSources.createFactory(this@events).newEventSource(request, listener)
    awaitClose(source::cancel)
}
