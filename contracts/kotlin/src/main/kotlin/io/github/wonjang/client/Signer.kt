package io.github.wonjang.client

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext
import okio.ByteString.Companion.toByteString
import java.security.PrivateKey
import java.security.PublicKey
import java.security.Signature

/** Signs with ECDSA P-256 and SHA-256. It may suspend, as while the customer unlocks the key. */
fun interface Signer {
    /** Returns the signature as ASN.1 DER, which is what `java.security.Signature` gives, or as raw r||s. */
    suspend fun sign(message: ByteArray): ByteArray
}

/** Returns a text's signature in the form that the API takes. */
suspend fun Signer.signText(text: String): String = sign(text.encodeToByteArray()).toByteString().base64()

/** Signs with a key that needs no prompt. It may be one that the Android Keystore will not export. */
fun PrivateKey.asSigner(): Signer = Signer { message ->
    withContext(Dispatchers.IO) {
        val signature = Signature.getInstance("SHA256withECDSA")
        signature.initSign(this@asSigner)
        signature.update(message)
        signature.sign()
    }
}

/** Returns the key in the form in which a device is enrolled. */
fun PublicKey.toPem(): String = "-----BEGIN PUBLIC KEY-----\n${encoded.toByteString().base64()}\n-----END PUBLIC KEY-----\n"
