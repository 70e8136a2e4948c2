package io.github.wonjang.client

import io.github.wonjang.client.read.Account
import io.github.wonjang.client.read.AccountSet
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

private class Event(val type: String?, val data: String)

/** Gives the customer's accounts after each change, and connects again whenever the stream ends. */
internal fun Session.watchAccounts(): Flow<List<Account>> = flow {
    // The bank writes to a stream every 15 s at least, so a silent one is dead.
    val patient = http.newBuilder().callTimeout(0, TimeUnit.SECONDS).readTimeout(45, TimeUnit.SECONDS).build()
    val stream = request("GET", config.readUrl, listOf("v1", "accounts", "stream"))
    val connection = channelFlow { signedIn(stream) { signed -> patient.events(signed).collect { send(it) } } }
    val accounts = mutableMapOf<String, Account>()
    var failures = 0
    while (true) {
        var failure: IOException? = null
        connection.catch { if (it is IOException && it.isPassing()) failure = it else throw it }.collect { event ->
            failures = 0
            if (event.applyTo(accounts)) emit(accounts.values.toList())
        }
        delay(pauseAfter(failure, failures++))
    }
}

/** Says whether this changed anything. An `end` needs nothing, since the next connection finds out whether the token still counts. */
private fun Event.applyTo(accounts: MutableMap<String, Account>): Boolean {
    if (type == "accounts") return accounts.keys.retainAll(json.decodeFromString(AccountSet.serializer(), data).accountIds.toSet())
    if (type != "account") return false
    val account = json.decodeFromString(Account.serializer(), data)
    val held = accounts[account.accountId]
    // A new connection begins with every account, and may reach a server that is behind.
    val newer = held == null || account.version > held.version || (account.version == held.version && account.access != held.access)
    if (newer) accounts[account.accountId] = account
    return newer
}

/** Gives the events of one connection. */
private fun OkHttpClient.events(request: Request): Flow<Event> = callbackFlow {
    val listener = object : EventSourceListener() {
        override fun onEvent(eventSource: EventSource, id: String?, type: String?, data: String) {
            trySendBlocking(Event(type, data))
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
