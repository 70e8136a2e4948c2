package io.github.wonjang.client

import okhttp3.OkHttpClient
import java.util.concurrent.TimeUnit
import kotlin.time.Duration
import kotlin.time.Duration.Companion.minutes

/** An enrolled device. Its keys stay wherever the phone keeps them. */
class Device(
    val id: String,
    val signer: Signer,
    /** If the device has a step-up key, this signs step-ups in place of [signer], which then only signs in. */
    val stepUpSigner: Signer = signer,
)

/** Says which bank an app talks to, and as whom. */
class Config(
    val writeUrl: String,
    val readUrl: String,
    val device: Device,
    val storage: Storage,
    /**
     * Asks the customer to approve a payment that the bank has challenged. If it returns true, the device signs.
     * Without it, the challenge is thrown as a [ProblemException].
     */
    val confirm: (suspend (Payment) -> Boolean)? = null,
    /** The language of the bank's messages: "ko" or "en". */
    val language: String = "ko",
    /** What the app has noticed about the device, such as "rooted". They are sent at each sign-in. */
    val riskSignals: List<String> = emptyList(),
    /** How long one request is tried again. */
    val patience: Duration = 1.minutes,
    val http: OkHttpClient = OkHttpClient.Builder().callTimeout(15, TimeUnit.SECONDS).readTimeout(15, TimeUnit.SECONDS).build(),
)
