package io.github.wonjang.client

import kotlinx.coroutines.suspendCancellableCoroutine
import kotlinx.serialization.DeserializationStrategy
import kotlinx.serialization.SerializationStrategy
import kotlinx.serialization.json.Json
import okhttp3.Callback
import okhttp3.HttpUrl.Companion.toHttpUrl
import okhttp3.MediaType.Companion.toMediaType
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.RequestBody
import okhttp3.RequestBody.Companion.toRequestBody
import okhttp3.Response
import okio.Buffer
import okio.BufferedSink
import java.io.IOException
import kotlin.coroutines.resumeWithException
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds

/** Replies may gain members, and the bank refuses a member that is null. */
internal val json = Json {
    ignoreUnknownKeys = true
    explicitNulls = false
}

internal fun <T> decodeOrNull(form: DeserializationStrategy<T>, text: String): T? = try {
    json.decodeFromString(form, text)
} catch (_: IllegalArgumentException) {
    null
}

internal fun <T> jsonBody(form: SerializationStrategy<T>, value: T): RequestBody =
    json.encodeToString(form, value).encodeToByteArray().toRequestBody("application/json".toMediaType())

/** A reply whose body has arrived whole. */
internal class Reply(val status: Int, val retryAfter: Duration?, private val type: String?, val body: ByteArray) {
    fun problem() = ProblemException(status, retryAfter, body.decodeToString())

    /** A success that has another form is not the bank's. */
    fun <T> decode(form: DeserializationStrategy<T>): T = decodeOrNull(form, body.decodeToString()) ?: throw problem()

    fun file(wanted: String): ByteArray = if (type?.startsWith(wanted) == true) body else throw problem()
}

internal fun Response.whole(): Reply = use {
    Reply(code, header("Retry-After")?.toUShortOrNull()?.toInt()?.takeIf { it > 0 }?.seconds, header("Content-Type"), body?.bytes() ?: ByteArray(0))
}

/** Builds a request. Parameters that are null are left out. */
internal fun request(
    method: String,
    server: String,
    path: List<String>,
    query: Map<String, Any?> = emptyMap(),
    headers: Map<String, String?> = emptyMap(),
    body: RequestBody? = null,
): Request {
    val url = server.toHttpUrl().newBuilder()
    path.forEach(url::addPathSegment)
    for ((name, value) in query) value?.let { url.addQueryParameter(name, it.toString()) }
    val request = Request.Builder().url(url.build())
    for ((name, value) in headers) value?.let { request.header(name, it) }
    return request.method(method, if (method == "GET") null else SentOnce(body)).build()
}

/** OkHttp would send any other body again by itself when a connection dies, even if that could do a thing twice. */
private class SentOnce(body: RequestBody?) : RequestBody() {
    private val type = body?.contentType()
    private val bytes = Buffer().also { body?.writeTo(it) }.readByteString()

    override fun contentType() = type

    override fun contentLength() = bytes.size.toLong()

    override fun isOneShot() = true

    override fun writeTo(sink: BufferedSink) {
        sink.write(bytes)
    }
}

/** Makes one try, and throws unless it is a success. */
internal suspend fun OkHttpClient.tryOnce(request: Request): Reply {
    val reply = suspendCancellableCoroutine<Reply> { waiting ->
        val call = newCall(request)
        waiting.invokeOnCancellation { call.cancel() }
        call.enqueue(
            object : Callback {
                override fun onFailure(call: okhttp3.Call, e: IOException) = waiting.resumeWithException(e)

                override fun onResponse(call: okhttp3.Call, response: Response) = waiting.resumeWith(runCatching { response.whole() })
            },
        )
    }
    return if (reply.status in 200..299) reply else throw reply.problem()
}
